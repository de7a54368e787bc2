#pragma once

#include "app/bench/StatisticsBenchmark.h"
#include "core/reconstruction/ScanGeometry.h"

namespace raysum {

/// Uniform noise, the same on every run. Real data would time the same, and zeros would hide wrong indices.
struct NoiseVolume {
    Size3 size;
    ScalarType type = ScalarType::Float32; ///< Or UInt16, or Int16 with the values of a CT.
    bool isFlat = false;                   ///< All voxels are 1, which is the worst case for counting.

    [[nodiscard]] Volume make() const;
    bool operator==(const NoiseVolume&) const = default;
};

enum class WorkloadKind : std::uint8_t {
    Read,
    Upload,
    Projection,
    Statistics,
    BackProjection, ///< Of a sinogram onto the volume's one slice.
    Fbp,            ///< Of a scan that has the volume's size, with the filter.
    Sirt,
    Binning ///< Of points into a grid of the volume's size.
};

struct Workload {
    std::string name;
    NoiseVolume volume;
    WorkloadKind kind = WorkloadKind::Projection;
    std::vector<ProjectionRequest> requests; ///< For Projection. The slowest one counts.
    StatisticsWorkload statistics;           ///< For Statistics.
    ScanGeometry scan;                       ///< For Fbp and Sirt.
};

/// Those whose name starts with `only`, with workloads on one volume side by side. Throws UsageError for none.
std::vector<Workload> selectWorkloads(std::string_view only, const std::optional<Size3>& size);

} // namespace raysum
