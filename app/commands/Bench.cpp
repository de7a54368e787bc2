#include "app/Backends.h"
#include "app/Console.h"
#include "app/DragBench.h"
#include "app/GuiApplication.h"
#include "app/commands/Commands.h"
#include "core/Format.h"
#include "gpu/Cuda.h"

namespace raysum {

void runBench(const Options& options) {
    // No ComputeContext here: a time that the CPU had taken over would pass for the GPU's.
    const BackendChoice choice = chooseBackend(options);
    const auto makeProjector = [&](const Volume& volume) { return choice.makeProjector(volume, ignoreProgress); };
    const auto printRow = [&](const BenchRow& row) {
        if (!options.json) {
            const std::string error = row.error ? formatted("error {:.1e}", *row.error) : "";
            printLine(formatted("{:22}{:11.3f} ms  {:15}{}", row.name, row.ms, error, row.note));
        }
    };
    const auto sendPinned = [device = CudaDevice()](std::size_t byteCount) { device.sendPinnedBytes(byteCount); };
    const BenchOptions selection{options.benchOnly, options.benchSize, sendPinned, choice.makeBinner};
    const bool onlyDrags = selectsOnlyDrags(selection.only);
    BenchReport report = onlyDrags ? BenchReport() : runBenchmark(selection, makeProjector, printRow);
    if (onlyDrags || (selection.only.empty() && namesDisplay())) {
        runDragBench(selection, choice, report, printRow);
    }
    if (!options.json) {
        printLine(formatted("on {} ({})", backendName(report.backend), report.device));
        return;
    }
    QJsonObject results;
    for (const BenchRow& row : report.rows) {
        QJsonObject result{{"ms", row.ms}, {"error", row.error ? QJsonValue(*row.error) : QJsonValue()}};
        if (row.stallMs) {
            result["longest_stall_ms"] = *row.stallMs;
        }
        results.insert(QString::fromStdString(row.name), result);
    }
    printJson({{"backend", backendName(report.backend)},
               {"device", QString::fromStdString(report.device)},
               {"results", results}});
}

} // namespace raysum
