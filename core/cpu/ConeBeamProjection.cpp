// A task owns a block of columns and rows at one angle. It goes through the volume a tile at a time, and traces each
// column's rows together in SIMD lanes. Rays that do not suit that, such as the steep ones, are traced one by one.

#include "core/cpu/ConeBeamProjection.h"

#include "core/cpu/ParallelChunks.h"
#include "core/cpu/SingleRay.h"
#include "core/cpu/simd/ConeBeamRows.h"

#include <tbb/enumerable_thread_specific.h>

namespace raysum {
namespace {

constexpr std::int64_t columnsPerTask = 64;
constexpr std::int64_t rowsPerTask = 12 * widestRayGroup;

struct Task {
    const RayJob* job = nullptr;
    const BeamRays* rays = nullptr;
    std::int64_t angle = 0;
    IndexRange columns;
    IndexRange rows;

    [[nodiscard]] std::int64_t ray(std::int64_t column, std::int64_t row) const {
        return (column - columns.begin) * ceilDivide(rows.count(), widestRayGroup) * widestRayGroup + row - rows.begin;
    }

    [[nodiscard]] std::int64_t rayCount() const { return ray(columns.end, rows.begin); }

    /// Sizes, strides or the like, in the frame of the rays that step along `stepAxis`.
    template <typename T>
    [[nodiscard]] PerAxis<T> along(Axis stepAxis, const PerAxis<T>& stored) const {
        return inRayFrame(inBeamFrame(stored, job->request.circular().rotationAxis), stepAxis);
    }
};

/// Widens to any other range.
constexpr IndexRange emptyRange{std::numeric_limits<std::int32_t>::max(), 0};

IndexRange hull(IndexRange a, IndexRange b) {
    return {std::min(a.begin, b.begin), std::max(a.end, b.end)};
}

IndexRange overlap(IndexRange a, IndexRange b) {
    return {std::max(a.begin, b.begin), std::min(a.end, b.end)};
}

/// The rays of one column that are traced together.
struct RayGroup {
    Axis stepAxis = Axis::Y;
    IndexRange steps = emptyRange; ///< Holds those of all its rays.
    ConeBeamRows rays;
};

/// What a thread keeps from task to task.
struct Workspace {
    Tile tile;
    std::vector<float> blankLine;
    std::vector<RayGroup> groups;
    std::vector<std::int32_t> firstSteps;
    std::vector<std::int32_t> endSteps;
    std::vector<double> weights;
    std::any totals;
};

bool fitsGroup(const RayGroup& group, const RayPath& path) {
    const auto isDense = [&](std::int64_t step) {
        const double gap = group.rays.rowGap.at(step);
        return gap >= 0 && gap <= widestRowGap;
    };
    return path.stepAxis == group.stepAxis && isDense(path.steps.begin) && isDense(path.steps.end - 1);
}

/// Notes the weight of each of a column's rays, and either its steps or, where it is traced alone, its total.
template <Reducer Total>
RayGroup prepareGroup(const Task& task, const BeamColumn& beamColumn, std::int64_t firstRay, Workspace& workspace) {
    const BeamRays& rays = *task.rays;
    const Axis rotationAxis = task.job->request.circular().rotationAxis;
    const RayPath level = rays.path(beamColumn, rays.levelRow());
    const LinearRamp gap = rays.rowGap(level.depthMm);
    const auto firstRow = static_cast<double>(task.rows.begin);
    Total* totals = &totalsIn<Total>(workspace.totals)[firstRay];
    RayGroup group{.stepAxis = level.stepAxis,
                   .rays = {.across = level.across,
                            .firstUp = {rays.height(firstRow, gap.start), (firstRow - rays.levelRow()) * gap.perStep},
                            .rowGap = gap,
                            .rowCount = task.rows.count(),
                            .firstSteps = &workspace.firstSteps[firstRay],
                            .endSteps = &workspace.endSteps[firstRay],
                            .totals = {task.job->request.reduction.mode, totals}}};
    for (std::int64_t row = 0; row < task.rows.count(); ++row) {
        const RayPath path = rays.path(beamColumn, firstRow + static_cast<double>(row));
        workspace.weights[firstRay + row] = path.weight;
        totals[row] = slabEndsOf<Total>(*task.job, rotationAxis, path);
        if (path.steps.count() <= 0) {
            continue;
        }
        // Tiles would not pay for the one row of a single sinogram.
        if (task.job->request.layout != RayLayout::Sinogram && fitsGroup(group, path)) {
            workspace.firstSteps[firstRay + row] = static_cast<std::int32_t>(path.steps.begin);
            workspace.endSteps[firstRay + row] = static_cast<std::int32_t>(path.steps.end);
            group.steps = hull(group.steps, path.steps);
        } else {
            totals[row].merge(traceAlone<Total>(*task.job, rotationAxis, path));
        }
    }
    return group;
}

/// Of `count` voxels, those that samples at and about a position read.
IndexRange voxelsAround(double position, std::int64_t count) {
    const auto clamped = [count](double index) {
        return static_cast<std::int64_t>(std::clamp(index, 0.0, static_cast<double>(count)));
    };
    return {clamped(position - 0.01), clamped(position + 2.01)};
}

/// The box that the groups read in the course of `steps`, in the rays' frame.
Box reach(std::span<const RayGroup> groups, IndexRange steps, const Size3& size) {
    Box box{steps, emptyRange, emptyRange};
    for (const auto& [stepAxis, allSteps, rays] : groups) {
        const IndexRange taken = overlap(allSteps, steps);
        if (taken.count() <= 0) {
            continue;
        }
        for (const std::int64_t step : {taken.begin, taken.end - 1}) {
            const double lowest = rays.firstUp.at(step);
            const double highest = lowest + static_cast<double>(rays.rowCount - 1) * rays.rowGap.at(step);
            box.y = hull(box.y, voxelsAround(rays.across.at(step), size.y));
            box.z = hull(box.z, hull(voxelsAround(lowest, size.z), voxelsAround(highest, size.z)));
        }
    }
    return box;
}

/// The groups all step along the same axis.
void traceGroups(const Task& task, std::span<const RayGroup> groups, Workspace& workspace) {
    const RayJob& job = *task.job;
    const Axis stepAxis = groups.front().stepAxis;
    const PerAxis<Axis> axes = task.along(stepAxis, PerAxis<Axis>{Axis::X, Axis::Y, Axis::Z});
    const TileSource source{.volume = job.volume,
                            .transform = job.transform,
                            .sliceAxis = axes.y,
                            .stepAxis = axes.x,
                            .acrossAxis = axes.z};
    const Size3 size = task.along(stepAxis, job.volume->size());
    for (std::int64_t block = 0; block < ceilDivide(size.x, Tile::maxSteps); ++block) {
        const Box box = reach(groups, blockOf({0, size.x}, Tile::maxSteps, block), size);
        if (box.y.count() < 0) {
            continue;
        }
        workspace.tile.load(source, box.y, box.x, box.z);
        workspace.blankLine.assign(workspace.tile.lineStride() + Tile::slack,
                                   job.transform.keepsMissing ? missingValue<float> : 0);
        for (const RayGroup& group : groups) {
            if (overlap(group.steps, box.x).count() > 0) {
                reduceConeBeamRows({&workspace.tile, box.y, workspace.blankLine.data()}, group.rays);
            }
        }
    }
}

template <Reducer Total>
void runTask(const Task& task, Workspace& workspace, float* result) {
    const RayProjectionRequest& request = task.job->request;
    auto& totals = totalsIn<Total>(workspace.totals);
    totals.assign(task.rayCount(), Total());
    workspace.firstSteps.assign(task.rayCount(), emptyRange.begin);
    workspace.endSteps.assign(task.rayCount(), emptyRange.end);
    workspace.weights.resize(task.rayCount());

    std::vector<RayGroup>& groups = workspace.groups;
    groups.clear();
    const Rotation rotated = rotation(request.circular().anglesDeg[task.angle]);
    for (std::int64_t column = task.columns.begin; column < task.columns.end; ++column) {
        const RayGroup group =
            prepareGroup<Total>(task, task.rays->column(rotated, column), task.ray(column, task.rows.begin), workspace);
        if (group.steps.count() <= 0) {
            continue;
        }
        if (!groups.empty() && groups.back().stepAxis != group.stepAxis) {
            traceGroups(task, groups, workspace);
            groups.clear();
        }
        groups.push_back(group);
    }
    if (!groups.empty()) {
        traceGroups(task, groups, workspace);
    }

    for (std::int64_t row = task.rows.begin; row < task.rows.end; ++row) {
        float* line = result + ((row - request.rows.begin) * request.viewCount() + task.angle) * request.columnCount();
        for (std::int64_t column = task.columns.begin; column < task.columns.end; ++column) {
            const std::int64_t ray = task.ray(column, row);
            line[column] = static_cast<float>(totals[ray].result(workspace.weights[ray]));
        }
    }
}

} // namespace

void projectConeBeam(const RayJob& job, Array& result, const Progress& progress) {
    const RayProjectionRequest& request = job.request;
    const BeamRays rays(job.volume->size(), job.volume->spacingMm(), request);
    const IndexRange columns{0, request.columnCount()};
    const std::int64_t columnBlocks = ceilDivide(columns.count(), columnsPerTask);
    const std::int64_t tasksPerAngle = columnBlocks * ceilDivide(request.rows.count(), rowsPerTask);

    // A ray that is traced alone costs about as much as a full vector of them.
    const SliceGrid plane = sliceGrid(job.volume->geometry, request.circular().rotationAxis);
    const auto samplesPerTask = static_cast<double>(
        columnsPerTask * std::clamp(request.rows.count(), widestRayGroup, rowsPerTask) * std::max(plane.nu, plane.nv));

    tbb::enumerable_thread_specific<Workspace> workspaces;
    runInChunks(tasksPerAngle * request.viewCount(), samplesPerTask, progress, [&](std::int64_t index) {
        const Task task{.job = &job,
                        .rays = &rays,
                        .angle = index / tasksPerAngle,
                        .columns = blockOf(columns, columnsPerTask, index % columnBlocks),
                        .rows = blockOf(request.rows, rowsPerTask, index % tasksPerAngle / columnBlocks)};
        visitReducer(request.reduction.mode, [&]<Reducer Total>(Total) {
            runTask<Total>(task, workspaces.local(), result.as<float>().data());
        });
    });
}

} // namespace raysum
