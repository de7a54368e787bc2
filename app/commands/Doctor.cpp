#include "app/Console.h"
#include "app/GuiApplication.h"
#include "app/commands/Commands.h"
#include "ui/system/SystemReport.h"

#include <QJsonArray>

namespace raysum {
namespace {

void printReport(const SystemReport& found, bool json) {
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

void runDoctor(const OutputSettings& output) {
    SystemInfo facts = computeInfo();
    const auto report = [&] {
        printReport(systemReport(facts), output.json);
        return 0;
    };
    const auto application = namesDisplay() ? connectToDisplay(report) : nullptr;
    if (application) {
        facts.graphics = graphicsInfo(!facts.cuda.unavailableReason);
    }
    report();
}

} // namespace raysum
