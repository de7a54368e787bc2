#pragma once

#include "core/compute/Backend.h"

namespace raysum {

struct BenchOptions {
    std::string only;          ///< A workload's name, or the start of some, such as "axis". Empty for all.
    std::optional<Size3> size; ///< Replaces each workload's own size. A single slice takes its x and y.

    /// Sends that many bytes to the GPU as fast as the bus allows. Without it, or a GPU, no upload is timed.
    std::function<void(std::size_t byteCount)> sendPinned;

    BinnerFactory makeBinner = makeCpuBinner;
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

using ProjectorFactory = std::function<std::unique_ptr<Projector>(const Volume&)>;

/// Times Projector::project on volumes of noise, and calls `onRow` as each workload ends.
/// Throws UsageError for an unknown name, and Error, after its row, for a result that is wrong.
BenchReport runBenchmark(const BenchOptions& options, const ProjectorFactory& makeProjector,
                         const std::function<void(const BenchRow&)>& onRow);

} // namespace raysum
