// A task owns a block of slices, angles and columns. It goes through the slices a tile at a time, and traces all of its
// angles through each tile. The blocks do not depend on the number of threads, and so neither do the results.

#include "core/cpu/ParallelBeamProjection.h"

#include "core/cpu/ParallelChunks.h"
#include "core/cpu/SingleRay.h"
#include "core/cpu/simd/ParallelBeamTile.h"
#include "core/geometry/rays/RayLimits.h"

#include <tbb/enumerable_thread_specific.h>

#include <cmath>

namespace raysum {
namespace {

/// The most that a task takes.
struct TaskSize {
    std::int64_t slices = 1;
    std::int64_t angles = 16;
    std::int64_t columns = 768;
};

/// Slices across x are interleaved in memory, so a task takes a cache line of them. It takes fewer angles and columns
/// in return, which keeps its tiles in the cache and leaves enough tasks for many cores.
TaskSize taskSize(const Volume& volume, Axis rotationAxis) {
    if (rotationAxis != Axis::X) {
        return {};
    }
    return {.slices = bytesPerValue(volume.voxels.type()) <= 2 ? 32 : 16, .angles = 4, .columns = 96};
}

/// Neighbouring angles whose rays step along the same axis, and so can share tiles.
struct AngleGroup {
    std::int64_t firstAngle = 0;
    std::vector<ParallelRays> rays;
    std::vector<RayLimits> limits; ///< Empty for whole sums, where the zeros outside do the same for less.
};

struct Task {
    IndexRange slices;
    const AngleGroup* angles = nullptr;
    IndexRange columns;

    [[nodiscard]] std::int64_t angleCount() const { return std::ssize(angles->rays); }

    /// Where the totals of a slice and an angle start, both counted from the task's first.
    [[nodiscard]] std::int64_t rowStart(std::int64_t slice, std::int64_t angle) const {
        return (slice * angleCount() + angle) * (columns.count() + widestRayGroup);
    }

    /// The place of a ray within one slice's totals.
    [[nodiscard]] std::int64_t ray(std::int64_t angle, std::int64_t column) const {
        return rowStart(0, angle) + column - columns.begin;
    }

    [[nodiscard]] bool isLimited() const { return !angles->limits.empty(); }
};

/// What a thread keeps from task to task. The arrays of steps are laid out like the totals of one slice.
struct Workspace {
    Tile tile;
    std::vector<std::int64_t> firstSteps;
    std::vector<std::int64_t> endSteps;
    std::vector<IndexRange> columnsInTile; ///< For each angle.
    std::any totals;
};

std::vector<AngleGroup> groupAngles(const SliceGrid& plane, const RayJob& job, std::int64_t groupSize) {
    const RayProjectionRequest& request = job.request;
    std::vector<AngleGroup> groups;
    for (std::int64_t angle = 0; angle < request.viewCount(); ++angle) {
        const double angleDeg = request.circular().anglesDeg[angle];
        const auto rays = parallelRays(plane, request.circular().detector, angleDeg, request.reduction.mode);
        if (groups.empty() || std::ssize(groups.back().rays) == groupSize ||
            groups.back().rays.front().stepsThroughRows != rays.stepsThroughRows) {
            groups.push_back({.firstAngle = angle});
        }
        groups.back().rays.push_back(rays);
        if (request.depthMm || !isAdditive(request.reduction.mode)) {
            groups.back().limits.push_back(rayLimits(plane, rays, request, angleDeg));
        }
    }
    return groups;
}

/// Notes the steps that count for each of the task's rays, and returns a range that holds them all.
IndexRange limitSteps(const Task& task, Workspace& workspace) {
    const std::int64_t stepCount = task.angles->rays.front().stepCount;
    if (!task.isLimited()) {
        return {0, stepCount};
    }
    workspace.firstSteps.assign(task.rowStart(1, 0), 0);
    workspace.endSteps.assign(task.rowStart(1, 0), 0);
    IndexRange all{stepCount, 0};
    for (std::int64_t angle = 0; angle < task.angleCount(); ++angle) {
        for (std::int64_t column = task.columns.begin; column < task.columns.end; ++column) {
            if (const IndexRange steps = task.angles->limits[angle].steps(static_cast<double>(column));
                steps.count() > 0) {
                workspace.firstSteps[task.ray(angle, column)] = steps.begin;
                workspace.endSteps[task.ray(angle, column)] = steps.end;
                all = {std::min(all.begin, steps.begin), std::max(all.end, steps.end)};
            }
        }
    }
    return all.count() > 0 ? all : IndexRange{};
}

/// The positions across the lines that a ray passes in the course of `steps`.
Interval passage(const ParallelRays& rays, std::int64_t column, IndexRange steps) {
    const double first = rays.across(static_cast<double>(column), static_cast<double>(steps.begin));
    const double last = rays.across(static_cast<double>(column), static_cast<double>(steps.end - 1));
    return {std::min(first, last), std::max(first, last)};
}

/// Those of `columns` whose rays touch the slice in the course of `steps`.
IndexRange columnsThatHit(const ParallelRays& rays, IndexRange columns, IndexRange steps) {
    const Interval ofColumnZero = passage(rays, 0, steps);
    const double entering = (-1 - ofColumnZero.high) / rays.perColumn;
    const double leaving = (static_cast<double>(rays.acrossCount) - ofColumnZero.low) / rays.perColumn;
    const auto clamped = [columns](double column) {
        return static_cast<std::int64_t>(
            std::fmin(std::fmax(column, static_cast<double>(columns.begin)), static_cast<double>(columns.end)));
    };
    return {clamped(std::ceil(std::min(entering, leaving))), clamped(std::floor(std::max(entering, leaving)) + 1)};
}

/// Notes the columns of each angle that have samples to take in the course of `steps`.
void findColumnsInTile(const Task& task, IndexRange steps, Workspace& workspace) {
    workspace.columnsInTile.clear();
    for (std::int64_t angle = 0; angle < task.angleCount(); ++angle) {
        IndexRange columns = columnsThatHit(task.angles->rays[angle], task.columns, steps);
        const auto isIdle = [&](std::int64_t column) {
            const std::int64_t ray = task.ray(angle, column);
            return task.isLimited() &&
                   (workspace.firstSteps[ray] >= steps.end || workspace.endSteps[ray] <= steps.begin);
        };
        while (columns.count() > 0 && isIdle(columns.begin)) {
            ++columns.begin;
        }
        while (columns.count() > 0 && isIdle(columns.end - 1)) {
            --columns.end;
        }
        workspace.columnsInTile.push_back(columns);
    }
}

/// The part of each line that the rays of those columns read in the course of `steps`, if any.
std::optional<IndexRange> reach(const Task& task, std::span<const IndexRange> columnsInTile, IndexRange steps) {
    Interval passed{HUGE_VAL, -HUGE_VAL};
    for (std::int64_t angle = 0; angle < task.angleCount(); ++angle) {
        const ParallelRays& rays = task.angles->rays[angle];
        if (const IndexRange columns = columnsInTile[angle]; columns.count() > 0) {
            const Interval first = passage(rays, columns.begin, steps);
            const Interval last = passage(rays, columns.end - 1, steps);
            passed = {std::min({passed.low, first.low, last.low}), std::max({passed.high, first.high, last.high})};
        }
    }
    if (passed.low > passed.high) {
        return std::nullopt;
    }
    return IndexRange{std::llround(passed.low) - 1, std::llround(passed.high) + 2};
}

template <Reducer Total>
void traceTile(ProjectionMode mode, const Task& task, const Workspace& workspace, std::span<Total> totals) {
    for (std::int64_t angle = 0; angle < task.angleCount(); ++angle) {
        ParallelBeamTile group{.rays = task.angles->rays[angle], .columns = workspace.columnsInTile[angle]};
        const std::int64_t firstRay = task.ray(angle, group.columns.begin);
        if (task.isLimited()) {
            group.firstSteps = &workspace.firstSteps[firstRay];
            group.endSteps = &workspace.endSteps[firstRay];
        }
        for (std::int64_t slice = 0; slice < task.slices.count(); ++slice) {
            group.totals = {mode, &totals[task.rowStart(slice, 0) + firstRay]};
            reduceParallelBeamTile(workspace.tile, slice, group);
        }
    }
}

template <Reducer Total>
void traceTask(const RayJob& job, const Task& task, Workspace& workspace, std::span<Total> totals) {
    const RayProjectionRequest& request = job.request;
    const ParallelRays& rays = task.angles->rays.front();
    const auto [u, v] = planeAxes(request.circular().rotationAxis);
    const TileSource source{.volume = job.volume,
                            .transform = job.transform,
                            .sliceAxis = request.circular().rotationAxis,
                            .stepAxis = rays.stepsThroughRows ? v : u,
                            .acrossAxis = rays.stepsThroughRows ? u : v};
    const IndexRange allSteps = limitSteps(task, workspace);
    for (std::int64_t block = 0; block < ceilDivide(allSteps.count(), Tile::maxSteps); ++block) {
        const IndexRange steps = blockOf(allSteps, Tile::maxSteps, block);
        findColumnsInTile(task, steps, workspace);
        if (const auto across = reach(task, workspace.columnsInTile, steps)) {
            workspace.tile.load(source, task.slices, steps, *across);
            traceTile(request.reduction.mode, task, workspace, totals);
        }
    }
}

/// A slab belongs to a single projection.
template <Reducer Total>
void addSlabEnds(const RayJob& job, const Task& task, std::span<Total> totals) {
    for (std::int64_t slice = 0; slice < task.slices.count(); ++slice) {
        for (std::int64_t column = task.columns.begin; column < task.columns.end; ++column) {
            const RayPath path =
                pathInSlice(task.angles->rays.front(), task.angles->limits.front(), static_cast<double>(column),
                            static_cast<double>(task.slices.begin + slice));
            totals[task.rowStart(slice, 0) + task.ray(0, column)].merge(
                slabEndsOf<Total>(job, job.request.circular().rotationAxis, path));
        }
    }
}

template <Reducer Total>
void storeTask(const RayProjectionRequest& request, const Task& task, std::span<const Total> totals, float* result) {
    for (std::int64_t slice = 0; slice < task.slices.count(); ++slice) {
        for (std::int64_t angle = 0; angle < task.angleCount(); ++angle) {
            const std::int64_t row = (task.slices.begin + slice - request.rows.begin) * request.viewCount() +
                                     task.angles->firstAngle + angle;
            const double weight = task.angles->rays[angle].weight;
            std::ranges::transform(totals.subspan(task.rowStart(slice, angle), task.columns.count()),
                                   result + row * request.columnCount() + task.columns.begin,
                                   [weight](const Total& total) { return static_cast<float>(total.result(weight)); });
        }
    }
}

} // namespace

void projectParallelBeam(const RayJob& job, Array& result, const Progress& progress) {
    const Volume& volume = *job.volume;
    const RayProjectionRequest& request = job.request;
    const SliceGrid plane = sliceGrid(volume.geometry, request.circular().rotationAxis);
    const IndexRange columns{0, request.columnCount()};

    const TaskSize size = taskSize(volume, request.circular().rotationAxis);
    const std::vector<AngleGroup> groups = groupAngles(plane, job, size.angles);
    const std::int64_t columnBlocks = ceilDivide(columns.count(), size.columns);
    const std::int64_t tasksPerSlices = columnBlocks * std::ssize(groups);
    const std::int64_t taskCount = ceilDivide(request.rows.count(), size.slices) * tasksPerSlices;

    constexpr std::int64_t anglesPerCopy = 3; // What filling a group's tiles costs, in angles traced through them.
    const std::int64_t passCount = request.viewCount() + anglesPerCopy * std::ssize(groups);
    const double sampleCount = static_cast<double>(passCount * request.rows.count() * columns.count()) *
                               static_cast<double>(std::max(plane.nu, plane.nv));

    tbb::enumerable_thread_specific<Workspace> workspaces;
    runInChunks(taskCount, sampleCount / static_cast<double>(taskCount), progress, [&](std::int64_t index) {
        const Task task{.slices = blockOf(request.rows, size.slices, index / tasksPerSlices),
                        .angles = &groups[index % tasksPerSlices / columnBlocks],
                        .columns = blockOf(columns, size.columns, index % columnBlocks)};
        Workspace& workspace = workspaces.local();
        visitReducer(request.reduction.mode, [&]<Reducer Total>(Total empty) {
            auto& totals = totalsIn<Total>(workspace.totals);
            totals.assign(task.rowStart(task.slices.count(), 0), empty);
            traceTask<Total>(job, task, workspace, totals);
            if (request.depthMm && !Total::skipsMissing) {
                addSlabEnds<Total>(job, task, totals);
            }
            storeTask<Total>(request, task, totals, result.as<float>().data());
        });
    });
}

} // namespace raysum
