#include "app/bench/Workloads.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/geometry/rays/Rays.h"
#include "core/projection/AttenuationModel.h"

#include <tbb/parallel_for.h>

#include <cmath>
#include <numbers>
#include <random>

namespace raysum {
namespace {

template <typename Voxel, typename FromBits>
void fillWithNoise(std::span<Voxel> voxels, const FromBits& fromBits) {
    constexpr std::int64_t voxelsPerSeed = 1 << 20;
    tbb::parallel_for(std::int64_t{0}, ceilDivide(std::ssize(voxels), voxelsPerSeed), [&](std::int64_t seed) {
        std::mt19937 bits(static_cast<std::uint32_t>(seed));
        const std::int64_t first = seed * voxelsPerSeed;
        for (Voxel& voxel : voxels.subspan(first, std::min(voxelsPerSeed, std::ssize(voxels) - first))) {
            voxel = fromBits(bits());
        }
    });
}

Detector diagonalDetector(const Size3& size, Axis rotationAxis) {
    const auto [u, v] = planeAxes(rotationAxis);
    return {.columnCount = static_cast<std::int64_t>(std::ceil(std::hypot(size[u], size[v])))};
}

void addReadAndAxes(std::vector<Workload>& workloads, std::string_view suffix, const NoiseVolume& volume) {
    workloads.push_back({formatted("read-{}", suffix), volume, WorkloadKind::Read});
    const std::array<std::pair<ProjectionMode, std::string_view>, 4> modes{{{ProjectionMode::Sum, ""},
                                                                            {ProjectionMode::Max, "-max"},
                                                                            {ProjectionMode::Min, "-min"},
                                                                            {ProjectionMode::Mean, "-mean"}}};
    for (const auto& [mode, ending] : modes) {
        for (const Axis axis : allAxes) {
            workloads.push_back({formatted("axis-{}-{}{}", axisLetter(axis), suffix, ending),
                                 volume,
                                 WorkloadKind::Projection,
                                 {AxisProjectionRequest{axis, {0, volume.size[axis]}, {mode}}}});
        }
    }
}

// The statistics of noise keep about half of it, at random.
void addStatistics(std::vector<Workload>& workloads, std::string_view suffix, NoiseVolume volume, double top) {
    const auto add = [&](std::string name, StatisticsWorkload statistics) {
        workloads.push_back({.name = std::move(name),
                             .volume = volume,
                             .kind = WorkloadKind::Statistics,
                             .statistics = std::move(statistics)});
    };
    add(formatted("stats-{}", suffix), {.selection = {.above = top / 2}});
    add(formatted("histogram-{}", suffix), {.histogramRange = Interval{0, top}});
    volume.isFlat = true;
    add(formatted("stats-{}-equal", suffix), {});
    add(formatted("histogram-{}-equal", suffix), {.histogramRange = Interval{1, 1}});
}

// At one angle the rays step through rows, and at the other through columns.
Workload view(Axis rotationAxis, const NoiseVolume& volume) {
    const auto at = [&](double radians) {
        const CircularGeometry geometry{
            rotationAxis, {radians * 180 / std::numbers::pi}, diagonalDetector(volume.size, rotationAxis)};
        return RayProjectionRequest{geometry, RayLayout::Projection, {0, volume.size[rotationAxis]}};
    };
    return {formatted("view-{}", axisLetter(rotationAxis)), volume, WorkloadKind::Projection, {at(0.5), at(1.2)}};
}

// The detector shows the middle of the volume at twice its size, with a column for each voxel.
Workload coneView(std::string name, const NoiseVolume& volume, const std::optional<FreeView>& freeView) {
    const std::int64_t width = std::max(volume.size.x, volume.size.y);
    const double distanceMm = 2 * static_cast<double>(width);
    Workload workload = view(Axis::Z, volume);
    workload.name = std::move(name);
    for (ProjectionRequest& request : workload.requests) {
        auto& rays = std::get<RayProjectionRequest>(request);
        CircularGeometry& cone = rays.circular();
        cone.detector = {ceilDivide(3 * width, 2), 2};
        cone.beam = {BeamKind::Cone, distanceMm, distanceMm, {}, ceilDivide(3 * volume.size.z, 2)};
        cone.freeView = freeView;
        rays.rows = {0, cone.beam.rowCount};
    }
    return workload;
}

// The directions follow a Fibonacci spiral, which covers the sphere evenly.
Workload freeView(const NoiseVolume& volume) {
    constexpr int directionCount = 24;
    constexpr double goldenAngleDeg = 360 * (2 - std::numbers::phi);
    const auto side = static_cast<std::int64_t>(std::ceil(length(toVec3(volume.size))));
    Workload workload{"free-view", volume};
    for (int index = 0; index < directionCount; ++index) {
        const double elevationDeg = std::asin(1 - (2.0 * index + 1) / directionCount) * 180 / std::numbers::pi;
        const CircularGeometry geometry{
            Axis::Z, {index * goldenAngleDeg}, {side}, {.rowCount = side}, FreeView{elevationDeg}};
        workload.requests.emplace_back(RayProjectionRequest{geometry, RayLayout::Projection, {0, side}});
    }
    return workload;
}

// Its detector is twice as wide as the volume appears on it.
Workload coneScan(const Size3& size) {
    const std::int64_t width = std::max(size.x, size.y);
    const double distanceMm = 2 * static_cast<double>(width);
    const CircularGeometry geometry{Axis::Z,
                                    evenAnglesDeg(720, {0, 360}),
                                    {2 * width, 2},
                                    {BeamKind::Cone, distanceMm, distanceMm, {}, 2 * size.z}};
    return {"cone-sweep-512",
            {size},
            WorkloadKind::Projection,
            {RayProjectionRequest{geometry, RayLayout::SinogramStack, {0, 2 * size.z}}}};
}

// What `project` makes of a CT with its default detectors. The X-rays are hard enough to get through the noise.
void addCt(std::vector<Workload>& workloads, const Size3& size) {
    const auto add = [&](std::string_view name, const ProjectionRequest& request) {
        workloads.push_back({formatted("ct-{}", name), {size, ScalarType::Int16}, WorkloadKind::Projection, {request}});
    };
    const auto view = [&](const CircularGeometry& geometry, const Reduction& reduction) {
        return RayProjectionRequest{geometry, RayLayout::Projection, {0, geometry.rowCount(size)}, reduction};
    };
    const Reduction xray{ProjectionMode::Xray, airHounsfield, 1 / (2000 * static_cast<double>(size.y))};
    add("axis-std", AxisProjectionRequest{Axis::Z, {0, size.z}, {ProjectionMode::Std}});
    add("axis-xray", AxisProjectionRequest{Axis::Y, {0, size.y}, xray});
    const CircularGeometry parallel{Axis::Z, {30}, {spanningColumnCount({size.x, size.y}, 1)}};
    add("view-sum", view(parallel, {ProjectionMode::Sum, airHounsfield}));
    add("view-max", view(parallel, {ProjectionMode::Max}));
    add("view-std", view(parallel, {ProjectionMode::Std}));
    const double radiusMm = std::hypot(size.x, size.y) / 2;
    const Detector detector{2 * static_cast<std::int64_t>(std::ceil(4.5 * radiusMm / std::sqrt(8.0)))};
    add("cone-xray",
        view({Axis::Z, {30}, detector, {BeamKind::Cone, 3 * radiusMm, 1.5 * radiusMm, {}, ceilDivide(9 * size.z, 4)}},
             xray));
}

Workload sinograms(std::string name, const Size3& size, int angleCount) {
    const RayProjectionRequest request{
        CircularGeometry{Axis::Z, evenAnglesDeg(angleCount, {0, 180}), diagonalDetector(size, Axis::Z)},
        size.z > 1 ? RayLayout::SinogramStack : RayLayout::Sinogram,
        {0, size.z}};
    return {std::move(name), {size}, WorkloadKind::Projection, {request}};
}

// The views of the two sweeps, and a tilt series.
void addReconstructions(std::vector<Workload>& workloads, const Size3& size) {
    const auto add = [&](std::string name, WorkloadKind kind, const CircularGeometry& views) {
        const std::int64_t rowCount = views.rowCount(size);
        const std::int64_t first = (rowCount - size.z) / 2;
        workloads.push_back({.name = std::move(name),
                             .volume = {size},
                             .kind = kind,
                             .scan = {views.anglesDeg,
                                      views.detector,
                                      {size.x, size.y},
                                      views.beam,
                                      rowCount,
                                      views.detector.pitchMm,
                                      {first, first + size.z}}});
    };
    const Detector diagonal = diagonalDetector(size, Axis::Z);
    add("fbp-512", WorkloadKind::Fbp, {Axis::Z, evenAnglesDeg(720, {0, 180}), diagonal});
    add("fdk-512", WorkloadKind::Fbp, std::get<RayProjectionRequest>(coneScan(size).requests.front()).circular());
    add("sirt-512", WorkloadKind::Sirt, {Axis::Z, evenAnglesDeg(121, {-60, 61}), diagonal});
}

std::vector<Workload> allWorkloads(const std::optional<Size3>& size) {
    const auto cube = [&](std::int64_t side) { return size.value_or(Size3{side, side, side}); };
    const auto slice = [&](std::int64_t side) { return Size3{cube(side).x, cube(side).y, 1}; };

    std::vector<Workload> workloads;
    addReadAndAxes(workloads, "u16", {cube(1024), ScalarType::UInt16});
    workloads.push_back({.name = "upload", .volume = workloads.back().volume, .kind = WorkloadKind::Upload});
    addStatistics(workloads, "u16", {cube(1024), ScalarType::UInt16}, 65535);
    addReadAndAxes(workloads, "f32", {cube(1024)});
    for (const Axis rotationAxis : allAxes) {
        workloads.push_back(view(rotationAxis, {cube(1024)}));
    }
    workloads.push_back(coneView("cone-view", {cube(1024)}, std::nullopt));
    workloads.push_back(coneView("free-cone", {cube(1024)}, FreeView{.elevationDeg = 20}));
    workloads.push_back(freeView({cube(1024)}));
    addStatistics(workloads, "f32", {cube(1024)}, 1);
    addCt(workloads, cube(1024));
    workloads.push_back(sinograms("sinogram-512", slice(512), 720));
    workloads.push_back(sinograms("sinogram-2048", slice(2048), 1800));
    workloads.push_back({.name = "backproject-2048", .volume = {slice(2048)}, .kind = WorkloadKind::BackProjection});
    workloads.push_back(sinograms("sweep-512", cube(512), 720));
    workloads.push_back(coneScan(cube(512)));
    addReconstructions(workloads, cube(512));
    workloads.push_back(
        {.name = "scatter-16m", .volume = {size.value_or(Size3{256, 128, 128})}, .kind = WorkloadKind::Binning});
    return workloads;
}

} // namespace

Volume NoiseVolume::make() const {
    Volume volume(Array(shapeOf(size), type));
    if (isFlat) {
        visitVoxelType(type, [&]<typename T>(T) { std::ranges::fill(volume.voxels.as<T>(), T{1}); });
    } else if (type == ScalarType::UInt16) {
        fillWithNoise(volume.voxels.as<std::uint16_t>(), [](auto bits) { return static_cast<std::uint16_t>(bits); });
    } else if (type == ScalarType::Int16) {
        fillWithNoise(volume.voxels.as<std::int16_t>(),
                      [](auto bits) { return static_cast<std::int16_t>(static_cast<int>(bits % 4096) - 1024); });
    } else {
        fillWithNoise(volume.voxels.as<float>(), [](auto bits) { return static_cast<float>(bits >> 8U) * 0x1p-24F; });
    }
    return volume;
}

std::vector<Workload> selectWorkloads(std::string_view only, const std::optional<Size3>& size) {
    std::vector<Workload> selected;
    std::string names;
    for (Workload& workload : allWorkloads(size)) {
        names += (names.empty() ? "" : ", ") + workload.name;
        if (workload.name.starts_with(only)) {
            selected.push_back(std::move(workload));
        }
    }
    if (selected.empty()) {
        throw UsageError(formatted("--only: no workload's name starts with \"{}\". The names are {}, and for the "
                                   "window drag-*, paint and play-*",
                                   only, names));
    }
    return selected;
}

} // namespace raysum
