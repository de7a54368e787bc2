#include "core/cpu/SearchProjection.h"

#include "core/cpu/ParallelChunks.h"
#include "core/cpu/VectorProjection.h"
#include "core/geometry/rays/VectorSearch.h"
#include "core/projection/AxisSearch.h"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

namespace raysum {
namespace {

constexpr std::int64_t searchedRaysPerTask = 1024;

/// Takes a step of all rays at a time, which lie side by side. The compiler vectorises that for a constant target.
template <AxisTarget target, typename Voxel>
void searchSideBySide(const AxisSearch<Voxel>& search, IndexRange rays, double* result) {
    std::array<Voxel, searchedRaysPerTask> found{};
    std::array<int, searchedRaysPerTask> foundSteps{};
    foundSteps.fill(-1);
    const std::int64_t rayCount = rays.count();
    for (int step = 0; step < search.size.x; ++step) {
        const Voxel* values = search.startOf(rays.begin) + step * search.strides.x;
        for (std::int64_t ray = 0; ray < rayCount; ++ray) {
            const Voxel value = values[ray];
            const Voxel held = found[ray];
            const int heldStep = foundSteps[ray];
            const bool replaces = replacesFound(target, value, held, heldStep >= 0);
            found[ray] = replaces ? value : held;
            foundSteps[ray] = replaces ? step : heldStep;
        }
    }
    for (std::int64_t ray = 0; ray < rayCount; ++ray) {
        result[rays.begin + ray] = search.resultOf(found[ray], foundSteps[ray]);
    }
}

template <typename Voxel>
void searchRow(const AxisSearch<Voxel>& search, IndexRange rays, double* result) {
    using enum AxisTarget;
    if (search.strides.y != 1 || search.size.x > std::numeric_limits<int>::max()) {
        for (std::int64_t ray = rays.begin; ray < rays.end; ++ray) {
            result[ray] = search.trace(ray);
        }
        return;
    }
    constexpr std::array forTarget{&searchSideBySide<Largest, Voxel>, &searchSideBySide<Smallest, Voxel>,
                                   &searchSideBySide<FirstLabel, Voxel>, &searchSideBySide<LastLabel, Voxel>};
    forTarget.at(static_cast<std::size_t>(search.target))(search, rays, result);
}

template <typename Voxel>
void searchAlongAxis(const AxisSearch<Voxel>& search, double* result, const Progress& progress) {
    const std::int64_t rowLength = search.size.y;
    const std::int64_t tasksPerRow = ceilDivide(rowLength, searchedRaysPerTask);
    const auto samplesPerTask = static_cast<double>(std::min(rowLength, searchedRaysPerTask) * search.size.x);
    runInChunks(search.size.z * tasksPerRow, samplesPerTask, progress, [&](std::int64_t task) {
        const std::int64_t first = task / tasksPerRow * rowLength;
        searchRow(search, blockOf({first, first + rowLength}, searchedRaysPerTask, task % tasksPerRow), result);
    });
}

/// The voxel indices between which a sample can be nearest to a label, with a margin for rounding. Labels often fill
/// little of their volume, and finding this takes a small share of the time that rays would spend outside it.
template <typename Voxel>
PerAxis<Interval> labelledPart(const Voxel* voxels, const Size3& size, IndexRange slices) {
    using Part = PerAxis<Interval>;
    const auto hull = [](Part a, const Part& b) {
        for (const Axis axis : allAxes) {
            a[axis] = {std::min(a[axis].low, b[axis].low), std::max(a[axis].high, b[axis].high)};
        }
        return a;
    };
    const auto around = [](std::int64_t index) {
        return Interval{static_cast<double>(index) - 0.75, static_cast<double>(index) + 0.75};
    };
    const auto widen = [&](const tbb::blocked_range<std::int64_t>& zs, Part part) {
        std::vector<std::uint8_t> inColumn(size.x);
        for (std::int64_t row = zs.begin() * size.y; row < zs.end() * size.y; ++row) {
            const Voxel* labels = voxels + row * size.x;
            std::uint8_t inRow = 0;
            for (std::uint8_t& seen : inColumn) {
                const std::uint8_t isLabel = *labels++ != 0 ? 1 : 0;
                seen |= isLabel;
                inRow |= isLabel;
            }
            if (inRow != 0) {
                part = hull(part, {part.x, around(row % size.y), around(row / size.y)});
            }
        }
        for (std::int64_t x = 0; x < size.x; ++x) {
            if (inColumn[x] != 0) {
                part = hull(part, {around(x), part.y, part.z});
            }
        }
        return part;
    };
    constexpr Interval empty{HUGE_VAL, -HUGE_VAL};
    return tbb::parallel_reduce(tbb::blocked_range(slices.begin, slices.end), Part{empty, empty, empty}, widen, hull);
}

/// `request` has vectors, whose rays stay in `slices` along z.
template <typename Voxel>
void searchLabels(RaySearch target, const Volume& volume, const RayProjectionRequest& request, IndexRange slices,
                  std::span<float> result, const Progress& progress) {
    const auto& geometry = std::get<ProjectionGeometry>(request.geometry);
    const Size3 size = volume.size();
    const RayVoxels<Voxel> voxels{volume.voxels.as<Voxel>().data(), size, volume.strides()};
    VectorSearch search{.search = target,
                        .rays = VectorRays(size, volume.spacingMm(), geometry, request),
                        .columnCount = geometry.columnCount,
                        .rows = request.rows,
                        .strides = request.resultStrides(),
                        .result = result.data(),
                        .part = labelledPart(voxels.first, size, slices)};
    const std::vector<VectorView> views = search.rays.viewsOf(geometry.views);
    search.views = views.data();

    const IndexRange all{0, search.raysPerView() * std::ssize(views)};
    const auto samplesPerTask = static_cast<double>(4 * searchedRaysPerTask * std::max({size.x, size.y, size.z}));
    runInChunks(ceilDivide(all.end, searchedRaysPerTask), samplesPerTask, progress, [&](std::int64_t task) {
        const IndexRange rays = blockOf(all, searchedRaysPerTask, task);
        for (std::int64_t ray = rays.begin; ray < rays.end; ++ray) {
            search.trace(ray, voxels, voxels);
        }
    });
}

} // namespace

Array searchRays(const ProjectionPlan& plan, const Volume& volume, const Progress& progress) {
    Array result(resultShape(volume.size(), plan.request), plan.resultType);
    if (std::holds_alternative<AxisProjectionRequest>(plan.request)) {
        visitVoxelType(volume.type, [&]<typename Voxel>(Voxel) {
            searchAlongAxis(AxisSearch<Voxel>(plan, volume.voxels.bytes(), volume.size(), volume.strides()),
                            result.as<double>().data(), progress);
        });
        return result;
    }
    RayProjectionRequest request = std::get<RayProjectionRequest>(plan.request);
    const bool staysInSlices = request.rowsAreSlices() && request.circular().rotationAxis == Axis::Z;
    const IndexRange slices = staysInSlices ? request.rows : IndexRange{0, volume.size().z};
    request.geometry = request.vectors(volume.geometry);
    if (plan.search == RaySearch::Maximum) {
        projectVectors({&volume, plan.transform, request}, result, progress);
    } else {
        visitVoxelType(volume.type, [&]<typename Voxel>(Voxel) {
            searchLabels<Voxel>(plan.search, volume, request, slices, result.as<float>(), progress);
        });
    }
    return result;
}

} // namespace raysum
