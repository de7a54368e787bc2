#include "operations/Reconstruct.h"

#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"
#include "core/Format.h"

namespace raysum {

void runReconstruct(const ReconstructSettings& settings) {
    CommandRun run(settings.runtime);
    const WrittenReconstruction written = writeReconstruction(settings, run.job());
    const Detector& detector = written.detector;
    if (settings.output.json) {
        QJsonObject json = run.jsonOf(written.image, settings.output.path);
        json["centre"] = detector.centerOffset;
        json["axis_column"] = detector.axisColumn();
        if (written.residual) {
            json["residual"] = *written.residual;
        }
        run.printJson(json);
        return;
    }
    if (written.foundAxis) {
        run.print(written.isScan || settings.measured.asksForSearch
                      ? formatted("axis column: {:.2f}", detector.axisColumn())
                      : formatted("centre: {:.2f} bins", detector.centerOffset));
    }
    if (written.residual) {
        run.print(formatted("residual: {:.3g}", *written.residual));
    }
}

} // namespace raysum
