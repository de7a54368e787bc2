#include "app/Backends.h"
#include "app/GuiApplication.h"
#include "app/WindowBench.h"
#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"
#include "core/Format.h"

namespace raysum {

void runBench(const BenchSettings& settings) {
    CommandRun run(settings.runtime);
    // The CPU must not take over: its time would pass for the GPU's.
    ComputeContext context(run.job().backend, run.job().warn);
    Backend& backend = context.backend();
    const auto printRow = [&](const BenchRow& row) {
        if (!settings.output.json) {
            const std::string error = row.error ? formatted("error {:.1e}", *row.error) : "";
            run.print(formatted("{:22}{:11.3f} ms  {:15}{}", row.name, row.ms, error, row.note));
        }
    };
    const BenchOptions selection{settings.only, settings.size};
    const bool onlyWindow = selectsOnlyWindow(selection.only);
    BenchReport report =
        onlyWindow ? BenchReport() : runBenchmark(selection, backend, run.job().step("Timing"), printRow);
    if (onlyWindow || (selection.only.empty() && namesDisplay())) {
        const BackendChoice choice{backend.kind() == BackendKind::Cuda ? run.job().backend.gpu : nullptr, false};
        runWindowBench(selection, choice, report, run.job().step("Timing the window"), printRow);
    }
    if (!settings.output.json) {
        run.print(formatted("on {} ({})", backendName(report.backend), report.device));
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
    run.printJson({{"backend", backendName(report.backend)},
                   {"device", QString::fromStdString(report.device)},
                   {"results", results}});
}

} // namespace raysum
