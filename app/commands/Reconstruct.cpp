#include "operations/Reconstruct.h"

#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"
#include "core/Format.h"

namespace raysum {

void runReconstruct(const ReconstructSettings& settings) {
    CommandRun run(settings.runtime);
    const auto [image, centerOffset] = writeReconstruction(settings, run.job());
    if (settings.output.json) {
        QJsonObject json = run.jsonOf(image, settings.output.path);
        json["centre"] = centerOffset;
        run.printJson(json);
    } else if (settings.fbp.center && !settings.fbp.center->offset) {
        run.print(formatted("centre: {:.2f} bins", centerOffset));
    }
}

} // namespace raysum
