#pragma once

#include "app/bench/StatisticsBenchmark.h"

namespace raysum {

/// Uniform noise, the same on every run. Real data would time the same, and zeros would hide wrong indices.
struct NoiseVolume {
    Size3 size;
    ScalarType type = ScalarType::Float32; ///< Or UInt16.
    bool isFlat = false;                   ///< All voxels are 1, which is the worst case for counting.

    [[nodiscard]] Volume make() const;
    bool operator==(const NoiseVolume&) const = default;
};

struct Workload {
    std::string name;
    NoiseVolume volume;
    std::vector<ProjectionRequest> requests; ///< The slowest one counts. With none, the volume is only read.
    bool backProjects = false; ///< Times the back-projection of a sinogram onto the volume's one slice instead.
    bool uploads = false;      ///< Times the making of a projector instead.
    bool scatters = false;     ///< Times the summing of values into a grid of the volume's size instead.
    std::optional<StatisticsWorkload> measuring;
};

/// Those whose name starts with `only`, with workloads on one volume side by side. Throws UsageError for none.
std::vector<Workload> selectWorkloads(std::string_view only, const std::optional<Size3>& size);

} // namespace raysum
