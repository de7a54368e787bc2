#pragma once

#include "core/compute/Backend.h"

namespace raysum {

struct BenchOptions {
    std::string only;          ///< A workload's name, or the start of some, such as "axis". Empty for all.
    std::optional<Size3> size; ///< Replaces each workload's own size. A single slice takes its x and y.
};

struct BenchRow {
    std::string name;
    double ms = 0;
    std::optional<double> error;   ///< The largest, as a fraction of the result's peak. None where nothing is computed.
    std::string note;              ///< Such as "97% of read".
    std::optional<double> stallMs; ///< In the window: the longest time for which it handled no event.
};

struct BenchReport {
    BackendKind backend = BackendKind::Cpu;
    std::string device;
    std::vector<BenchRow> rows;
};

/// Times the back end on volumes of noise, and calls `onRow` as each workload ends.
/// Throws UsageError for an unknown name, and Error, after its row, for a result that is wrong.
BenchReport runBenchmark(const BenchOptions& options, Backend& backend, const Progress& progress,
                         const std::function<void(const BenchRow&)>& onRow);

} // namespace raysum
