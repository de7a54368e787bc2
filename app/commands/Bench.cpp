#include "app/Backends.h"
#include "app/Console.h"
#include "app/bench/Benchmark.h"
#include "app/commands/Commands.h"

#include <format>

namespace raysum {

void runBench(const Options& options) {
    // No Engine here: a time that the CPU had taken over would pass for the GPU's.
    const BackendChoice choice = chooseBackend(options.backend);
    const auto makeProjector = [&](const Volume& volume) { return choice.makeProjector(volume, ignoreProgress); };
    const auto printRow = [&](const BenchRow& row) {
        if (!options.json) {
            const std::string error = row.error ? std::format("error {:.1e}", *row.error) : "";
            printLine(std::format("{:16}{:11.3f} ms  {:15}{}", row.name, row.ms, error, row.note));
        }
    };
    const BenchReport report = runBenchmark({options.benchOnly, options.benchSize}, makeProjector, printRow);
    if (!options.json) {
        printLine(std::format("on {} ({})", backendName(report.backend), report.device));
        return;
    }
    QJsonObject results;
    for (const BenchRow& row : report.rows) {
        results.insert(QString::fromStdString(row.name),
                       QJsonObject{{"ms", row.ms}, {"error", row.error ? QJsonValue(*row.error) : QJsonValue()}});
    }
    printJson({{"backend", backendName(report.backend)},
               {"device", QString::fromStdString(report.device)},
               {"results", results}});
}

} // namespace raysum
