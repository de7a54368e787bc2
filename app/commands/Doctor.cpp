#include "app/Console.h"
#include "app/Display.h"
#include "app/commands/Commands.h"
#include "ui/system/Diagnosis.h"

#include <QJsonArray>

namespace raysum {
namespace {

void print(const Diagnosis& found, bool json) {
    if (!json) {
        for (const QString& row : found.text().split('\n')) {
            printLine(row.toStdString());
        }
        return;
    }
    printJson({{"driver", found.driver},
               {"gpu", found.gpu},
               {"window_system", found.windowSystem},
               {"opengl", found.openGl},
               {"backend", found.backend},
               {"display", found.path.isEmpty() ? QJsonValue() : QJsonValue(found.path)},
               {"reasons", QJsonArray::fromStringList(found.reasons)},
               {"advice", QJsonArray::fromStringList(found.advice)}});
}

} // namespace

void runDoctor(const Options& options) {
    SystemFacts facts = computingFacts();
    const auto report = [&] {
        print(diagnose(facts), options.json);
        return 0;
    };
    const auto application = namesDisplay() ? connectToDisplay(report) : nullptr;
    if (application) {
        facts.graphics = graphicsFacts(!facts.cuda.obstacle);
    }
    report();
}

} // namespace raysum
