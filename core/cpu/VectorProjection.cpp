// A task owns a patch of one view's rays. It copies the box that they cross in the next few steps to a tile, and traces
// them through that in SIMD lanes. Rays that lie too far apart to share a tile are traced one by one.
// For the depth of a maximum, the tiles tell which of them holds it, and only that one's steps are searched.

#include "core/cpu/VectorProjection.h"

#include "core/cpu/ParallelChunks.h"
#include "core/cpu/SingleRay.h"
#include "core/cpu/simd/CopyVoxels.h"
#include "core/cpu/simd/PatchTile.h"
#include "core/geometry/rays/RayPatches.h"
#include "core/geometry/rays/VectorSearch.h"

#include <tbb/enumerable_thread_specific.h>

#include <utility>

namespace raysum {
namespace {

constexpr int floatsPerCacheLine = 16;

/// A tile and its rays stay in the second-level cache.
constexpr PatchLimits patchLimits{.rayCount = 3072,
                                  .stepsPerTile = PatchTile::stepCount,
                                  .cellsPerPlane = 6144,
                                  .cellAlignment = floatsPerCacheLine / 2};

/// The steps among which a ray first meets the maximum of those that it has taken so far.
struct MaximumSteps {
    double largest = Max<double>::none;
    IndexRange steps;
    bool rises = true; ///< Whether the depth rises with the step.
};

/// What a thread keeps from task to task.
struct Workspace {
    std::vector<FixedPointRay> rays;
    std::vector<double> weights;
    std::vector<std::int64_t> places; ///< In the result; negative beyond the detector.
    std::vector<MaximumSteps> maxima;
    std::vector<float> cells;
    PatchLanes lanes;
    std::any totals;
};

struct Task {
    const RayJob& job;
    const VectorRays& rays;
    const VectorView& view;
    const RayPatches& patches;
    std::int64_t viewIndex;
    std::int64_t patch;

    [[nodiscard]] PatchRay ray(int index) const {
        return patches.ray(static_cast<int>(patch % patches.countAlongWidth),
                           static_cast<int>(patch / patches.countAlongWidth), index);
    }

    [[nodiscard]] RayPath path(const PatchRay& ray) const {
        return rays.path(view, static_cast<double>(ray.column), static_cast<double>(ray.row));
    }
};

/// The bounds of some rays' positions, as straight lines from the first of `steps` to the last.
class RayBounds {
public:
    RayBounds(std::span<const FixedPointRay> rays, Axis stepAxis, FixedPointRamp FixedPointRay::* side,
              IndexRange steps)
        : m_steps(steps) {
        for (const FixedPointRay& ray : rays) {
            if (ray.stepsAlong(stepAxis)) {
                widen(m_atFirst, (ray.*side).at(static_cast<int>(steps.begin)));
                widen(m_atLast, (ray.*side).at(static_cast<int>(steps.end - 1)));
            }
        }
    }

    /// The voxels that the samples of one tile read.
    [[nodiscard]] IndexRange voxelsFrom(std::int64_t firstStep) const {
        constexpr double rounding = 0.001;
        const Interval first = at(firstStep);
        const Interval last = at(firstStep + PatchTile::stepCount - 1);
        return {static_cast<std::int64_t>(std::floor(std::min(first.low, last.low) - rounding)),
                static_cast<std::int64_t>(std::floor(std::max(first.high, last.high) + rounding)) + 2};
    }

    /// The bounds are widest at one end.
    [[nodiscard]] std::int64_t widest() const {
        return std::max(voxelsFrom(m_steps.begin).count(), voxelsFrom(m_steps.end - PatchTile::stepCount).count()) + 1;
    }

private:
    static void widen(Interval& bounds, std::int64_t position) {
        const double voxels = static_cast<double>(position) / (std::int64_t{1} << FixedPointRamp::fractionBits);
        bounds = {std::min(bounds.low, voxels), std::max(bounds.high, voxels)};
    }

    [[nodiscard]] Interval at(std::int64_t step) const {
        const double share = static_cast<double>(step - m_steps.begin) / static_cast<double>(m_steps.count() - 1);
        return {std::lerp(m_atFirst.low, m_atLast.low, share), std::lerp(m_atFirst.high, m_atLast.high, share)};
    }

    IndexRange m_steps;
    Interval m_atFirst{HUGE_VAL, -HUGE_VAL};
    Interval m_atLast{HUGE_VAL, -HUGE_VAL};
};

/// In whole tiles.
IndexRange stepsOf(std::span<const FixedPointRay> rays, Axis stepAxis) {
    IndexRange steps{FixedPointRamp::longestSide, 0};
    for (const FixedPointRay& ray : rays) {
        if (ray.stepsAlong(stepAxis)) {
            steps = {std::min<std::int64_t>(steps.begin, ray.firstStep),
                     std::max<std::int64_t>(steps.end, ray.endStep)};
        }
    }
    return {steps.begin / PatchTile::stepCount * PatchTile::stepCount,
            ceilDivide(steps.end, PatchTile::stepCount) * PatchTile::stepCount};
}

/// `box` is in the rays' frame, and may reach beyond the volume.
PatchTile loadTile(const RayJob& job, Axis stepAxis, const Box& box, std::vector<float>& cells) {
    const Size3 size = inRayFrame(job.volume->size(), stepAxis);
    // Planes an odd number of cache lines apart do not evict each other.
    const std::int64_t planeStride =
        (ceilDivide(box.y.count() * box.z.count(), floatsPerCacheLine) / 2 * 2 + 1) * floatsPerCacheLine;
    const Size3 cellStrides{planeStride, 1, box.y.count()};
    cells.resize(std::max<std::size_t>(cells.size(), planeStride * PatchTile::stepCount));

    const PerAxis<Axis> stored = inRayFrame(PerAxis<Axis>{Axis::X, Axis::Y, Axis::Z}, stepAxis);
    VoxelBox inside;
    std::int64_t firstCell = 0;
    bool isEmpty = false;
    for (const Axis axis : allAxes) {
        const IndexRange range{std::max<std::int64_t>(box[axis].begin, 0), std::min(box[axis].end, size[axis])};
        inside.range[stored[axis]] = range;
        inside.copyStrides[stored[axis]] = cellStrides[axis];
        firstCell += (range.begin - box[axis].begin) * cellStrides[axis];
        isEmpty = isEmpty || range.count() <= 0;
    }
    if (inside.range[stored.y] != box.y || inside.range[stored.z] != box.z) {
        std::fill_n(cells.begin(), planeStride * PatchTile::stepCount,
                    job.transform.keepsMissing ? missingValue<float> : 0);
    }
    if (!isEmpty) {
        copyVoxels(*job.volume, job.transform, inside, &cells[firstCell]);
    }
    return {.cells = cells.data(),
            .firstStep = static_cast<int>(box.x.begin),
            .firstAcross = static_cast<int>(box.y.begin),
            .firstUp = static_cast<int>(box.z.begin),
            .lineStride = static_cast<int>(cellStrides.z),
            .planeStride = planeStride};
}

/// Adds the samples of the rays that step along an axis to `totals`, and calls `afterTile` with the steps of each tile.
/// Returns false, having done nothing, if the rays lie too far apart.
bool traceInTiles(Axis stepAxis, const Task& task, Workspace& workspace, void* totals,
                  const std::function<void(IndexRange steps)>& afterTile = {}) {
    const IndexRange steps = stepsOf(workspace.rays, stepAxis);
    if (steps.count() <= 0) {
        return true;
    }
    const RayBounds across(workspace.rays, stepAxis, &FixedPointRay::across, steps);
    const RayBounds up(workspace.rays, stepAxis, &FixedPointRay::up, steps);
    if (!task.patches.sharesTiles || std::max(across.widest(), up.widest()) >= FixedPointRamp::shortIndexCount) {
        return false;
    }
    workspace.lanes.assign(workspace.rays, stepAxis);
    for (std::int64_t step = steps.begin; step < steps.end; step += PatchTile::stepCount) {
        const Box box{{step, step + PatchTile::stepCount}, across.voxelsFrom(step), up.voxelsFrom(step)};
        reducePatchTile(loadTile(task.job, stepAxis, box, workspace.cells), workspace.lanes,
                        task.rays.interpolatesUpFirst(stepAxis), {task.job.request.reduction.mode, totals});
        if (afterTile) {
            afterTile(box.x);
        }
    }
    return true;
}

/// In whole groups.
std::int64_t paddedRayCount(const Task& task) {
    return ceilDivide(task.patches.raysInEach(), widestRayGroup) * widestRayGroup;
}

/// Sets the rays and their places, and calls `start` with the number and the path of each ray on the detector.
template <typename Start>
void startRays(const Task& task, Workspace& workspace, const Start& start) {
    const RayProjectionRequest& request = task.job.request;
    const std::int64_t columnCount = request.columnCount();
    const auto [viewStride, rowStride] = request.resultStrides();
    const int rayCount = task.patches.raysInEach();
    workspace.rays.assign(paddedRayCount(task), {});
    workspace.places.assign(rayCount, -1);
    for (int index = 0; index < rayCount; ++index) {
        const PatchRay ray = task.ray(index);
        if (ray.column >= 0 && ray.column < columnCount && ray.row >= request.rows.begin &&
            ray.row < request.rows.end) {
            const RayPath path = task.path(ray);
            workspace.rays[index] = FixedPointRay(path);
            workspace.places[index] =
                task.viewIndex * viewStride + (ray.row - request.rows.begin) * rowStride + ray.column;
            start(index, path);
        }
    }
}

template <Reducer Total>
void runTask(const Task& task, Workspace& workspace, std::span<float> result) {
    const int rayCount = task.patches.raysInEach();
    auto& totals = totalsIn<Total>(workspace.totals);
    totals.assign(paddedRayCount(task), Total());
    workspace.weights.resize(rayCount);
    startRays(task, workspace, [&](int index, const RayPath& path) {
        workspace.weights[index] = path.weight;
        totals[index] = slabEndsOf<Total>(task.job, Axis::Z, path);
    });
    for (const Axis stepAxis : allAxes) {
        if (traceInTiles(stepAxis, task, workspace, totals.data())) {
            continue;
        }
        for (int index = 0; index < rayCount; ++index) {
            if (workspace.rays[index].stepsAlong(stepAxis)) {
                totals[index].merge(traceAlone<Total>(task.job, Axis::Z, task.path(task.ray(index)),
                                                      task.rays.interpolatesUpFirst(stepAxis)));
            }
        }
    }
    for (int index = 0; index < rayCount; ++index) {
        if (const std::int64_t place = workspace.places[index]; place >= 0) {
            result[place] = static_cast<float>(totals[index].result(workspace.weights[index]));
        }
    }
}

/// Searches each ray that steps along an axis: in the tile that holds its maximum, or else from end to end.
void writeDepths(Axis stepAxis, bool knowsTiles, const Task& task, const Workspace& workspace,
                 std::span<float> result) {
    withRayVoxels(task.job, Axis::Z, stepAxis, [&](const auto& voxels) {
        for (int index = 0; index < task.patches.raysInEach(); ++index) {
            if (const FixedPointRay& ray = workspace.rays[index]; ray.stepsAlong(stepAxis)) {
                const auto& [largest, ofTile, rises] = workspace.maxima[index];
                IndexRange steps{ray.firstStep, ray.endStep};
                if (knowsTiles) {
                    steps = {std::max(steps.begin, ofTile.begin), std::min(steps.end, ofTile.end)};
                }
                const RayHit hit = findMaximum(voxels, ray, {steps, rises}, task.rays.interpolatesUpFirst(stepAxis));
                result[workspace.places[index]] = depthMmOf(hit, task.path(task.ray(index)));
            }
        }
    });
}

void runDepthTask(const Task& task, Workspace& workspace, std::span<float> result) {
    auto& ofTile = totalsIn<Max<double>>(workspace.totals);
    ofTile.assign(paddedRayCount(task), {});
    workspace.maxima.assign(task.patches.raysInEach(), {});
    startRays(task, workspace, [&](int index, const RayPath& path) {
        workspace.maxima[index].rises = path.depthMm.perStep > 0;
        result[workspace.places[index]] = missingValue<float>;
    });
    const auto compareTile = [&](IndexRange steps) {
        for (std::size_t index = 0; MaximumSteps& maximum : workspace.maxima) {
            const double largest = std::exchange(ofTile[index++], {}).largest;
            if (largest > maximum.largest ||
                (largest == maximum.largest && !maximum.rises && largest > Max<double>::none)) {
                maximum = {largest, steps, maximum.rises};
            }
        }
    };
    for (const Axis stepAxis : allAxes) {
        writeDepths(stepAxis, traceInTiles(stepAxis, task, workspace, ofTile.data(), compareTile), task, workspace,
                    result);
    }
}

} // namespace

void projectVectors(const RayJob& job, Array& result, const Progress& progress) {
    const RayProjectionRequest& request = job.request;
    const auto& geometry = std::get<ProjectionGeometry>(request.geometry);
    const Size3 size = job.volume->size();
    const VectorRays rays(size, job.volume->spacingMm(), geometry, request);

    const std::vector<VectorView> views = rays.viewsOf(geometry.views);
    std::vector<RayPatches> patches;
    std::vector<std::int64_t> firstTasks{0};
    for (const VectorView& view : views) {
        patches.push_back(planPatches(rays, {&view, 1}, geometry.columnCount, request.rows, patchLimits));
        firstTasks.push_back(firstTasks.back() + patches.back().count());
    }

    // A sample costs about twice as much as one of rays that keep to their slices.
    const auto samplesPerTask =
        static_cast<double>(2 * std::int64_t{patchLimits.rayCount} * std::max({size.x, size.y, size.z}));
    tbb::enumerable_thread_specific<Workspace> workspaces;
    runInChunks(firstTasks.back(), samplesPerTask, progress, [&](std::int64_t index) {
        const std::int64_t view = std::ranges::upper_bound(firstTasks, index) - firstTasks.begin() - 1;
        const Task task{job, rays, views[view], patches[view], view, index - firstTasks[view]};
        if (request.reduction.mode == ProjectionMode::Depth) {
            runDepthTask(task, workspaces.local(), result.as<float>());
            return;
        }
        visitReducer(request.reduction.mode,
                     [&]<Reducer Total>(Total) { runTask<Total>(task, workspaces.local(), result.as<float>()); });
    });
}

} // namespace raysum
