// A task owns a block of slices, angles and bins. It walks through the slices a tile at a time, and traces all of its
// angles through each tile. The blocks do not depend on the number of threads, and so neither do the results.

#include "core/cpu/AngleProjection.h"

#include "core/cpu/Chunks.h"
#include "core/cpu/simd/TileRays.h"

#include <tbb/enumerable_thread_specific.h>

#include <cmath>

namespace raysum {
namespace {

constexpr std::int64_t binsPerTask = 768;

/// Neighbouring angles whose rays step along the same axis, and so can share tiles.
struct AngleGroup {
    std::int64_t firstAngle = 0;
    std::vector<ParallelRays> rays;
};

struct Task {
    IndexRange slices;
    const AngleGroup* angles = nullptr;
    IndexRange bins;

    [[nodiscard]] std::int64_t angleCount() const { return std::ssize(angles->rays); }

    /// Where the totals of a slice and an angle start, both counted from the task's first.
    [[nodiscard]] std::int64_t rowStart(std::int64_t slice, std::int64_t angle) const {
        return (slice * angleCount() + angle) * (bins.count() + widestRayGroup);
    }
};

struct Workspace {
    Tile tile;
    std::vector<double> totals;
};

std::vector<AngleGroup> groupAngles(const SlicePlane& plane, const SinogramRequest& request, std::int64_t groupSize) {
    std::vector<AngleGroup> groups;
    for (std::int64_t angle = 0; angle < std::ssize(request.anglesDeg); ++angle) {
        const auto rays = parallelRays(plane, request.detector, request.anglesDeg[angle], request.reduction.mode);
        if (groups.empty() || std::ssize(groups.back().rays) == groupSize ||
            groups.back().rays.front().stepsThroughRows != rays.stepsThroughRows) {
            groups.push_back({.firstAngle = angle});
        }
        groups.back().rays.push_back(rays);
    }
    return groups;
}

/// The positions across the lines that a ray passes in the course of `steps`.
Interval passage(const ParallelRays& rays, std::int64_t bin, IndexRange steps) {
    const double first = rays.across(static_cast<double>(bin), static_cast<double>(steps.begin));
    const double last = rays.across(static_cast<double>(bin), static_cast<double>(steps.end - 1));
    return {std::min(first, last), std::max(first, last)};
}

/// Those of `bins` whose rays touch the slice in the course of `steps`.
IndexRange binsThatHit(const ParallelRays& rays, IndexRange bins, IndexRange steps) {
    const Interval ofBinZero = passage(rays, 0, steps);
    const double entering = (-1 - ofBinZero.high) / rays.perBin;
    const double leaving = (static_cast<double>(rays.acrossCount) - ofBinZero.low) / rays.perBin;
    const auto clamped = [bins](double bin) {
        return static_cast<std::int64_t>(
            std::fmin(std::fmax(bin, static_cast<double>(bins.begin)), static_cast<double>(bins.end)));
    };
    return {clamped(std::ceil(std::min(entering, leaving))), clamped(std::floor(std::max(entering, leaving)) + 1)};
}

/// The part of each line that the task's rays read in the course of `steps`, if any.
std::optional<IndexRange> reach(const Task& task, IndexRange steps) {
    Interval passed{HUGE_VAL, -HUGE_VAL};
    for (const ParallelRays& rays : task.angles->rays) {
        if (const IndexRange bins = binsThatHit(rays, task.bins, steps); bins.count() > 0) {
            const Interval first = passage(rays, bins.begin, steps);
            const Interval last = passage(rays, bins.end - 1, steps);
            passed = {std::min({passed.low, first.low, last.low}), std::max({passed.high, first.high, last.high})};
        }
    }
    if (passed.low > passed.high) {
        return std::nullopt;
    }
    return IndexRange{std::llround(passed.low) - tileMargin, std::llround(passed.high) + tileMargin + 1};
}

void traceTile(const Task& task, Workspace& workspace) {
    for (std::int64_t angle = 0; angle < task.angleCount(); ++angle) {
        const ParallelRays& rays = task.angles->rays[angle];
        const IndexRange bins = binsThatHit(rays, task.bins, workspace.tile.steps());
        for (std::int64_t slice = 0; slice < task.slices.count(); ++slice) {
            double* totals = &workspace.totals[task.rowStart(slice, angle) + bins.begin - task.bins.begin];
            sumTileRays(workspace.tile, slice, rays, bins, totals);
        }
    }
}

void traceTask(const Volume& volume, const SinogramRequest& request, const Task& task, Workspace& workspace) {
    const ParallelRays& rays = task.angles->rays.front();
    const auto [u, v] = planeAxes(request.about);
    const TileSource source{.volume = &volume,
                            .background = request.reduction.background,
                            .sliceAxis = request.about,
                            .stepAxis = rays.stepsThroughRows ? v : u,
                            .acrossAxis = rays.stepsThroughRows ? u : v};
    workspace.totals.assign(task.rowStart(task.slices.count(), 0), 0);
    for (std::int64_t block = 0; block < ceilDivide(rays.stepCount, Tile::maxSteps); ++block) {
        const IndexRange steps = blockOf({0, rays.stepCount}, Tile::maxSteps, block);
        if (const auto across = reach(task, steps)) {
            workspace.tile.load(source, task.slices, steps, *across);
            traceTile(task, workspace);
        }
    }
}

void storeTask(const SinogramRequest& request, const Task& task, std::span<const double> totals, float* result) {
    for (std::int64_t slice = 0; slice < task.slices.count(); ++slice) {
        for (std::int64_t angle = 0; angle < task.angleCount(); ++angle) {
            const std::int64_t row =
                (task.slices.begin + slice - request.slices.begin) * std::ssize(request.anglesDeg) +
                task.angles->firstAngle + angle;
            const double weight = task.angles->rays[angle].weight;
            std::ranges::transform(totals.subspan(task.rowStart(slice, angle), task.bins.count()),
                                   result + row * request.detector.binCount + task.bins.begin,
                                   [weight](double total) { return static_cast<float>(total * weight); });
        }
    }
}

} // namespace

void projectAtAngles(const Volume& volume, const SinogramRequest& request, Array& result, const Progress& progress) {
    const SlicePlane plane = slicePlane(volume, request.about);
    const IndexRange bins{0, request.detector.binCount};

    // Slices across x are interleaved in memory, so a task takes a cache line of them, and fewer angles in return.
    const bool interleaved = request.about == Axis::X;
    const std::int64_t slicesPerCacheLine = bytesPerValue(volume.voxels.type()) <= 2 ? 32 : 16;
    const std::int64_t slicesPerTask = interleaved ? slicesPerCacheLine : 1;
    const std::vector<AngleGroup> groups = groupAngles(plane, request, interleaved ? 4 : 16);
    const std::int64_t binBlocks = ceilDivide(bins.count(), binsPerTask);
    const std::int64_t tasksPerSlices = binBlocks * std::ssize(groups);
    const std::int64_t taskCount = ceilDivide(request.slices.count(), slicesPerTask) * tasksPerSlices;
    const double sampleCount = static_cast<double>(result.count()) * static_cast<double>(std::max(plane.nu, plane.nv));

    tbb::enumerable_thread_specific<Workspace> workspaces;
    runInChunks(taskCount, sampleCount / static_cast<double>(taskCount), progress, [&](std::int64_t index) {
        const Task task{.slices = blockOf(request.slices, slicesPerTask, index / tasksPerSlices),
                        .angles = &groups[index % tasksPerSlices / binBlocks],
                        .bins = blockOf(bins, binsPerTask, index % binBlocks)};
        Workspace& workspace = workspaces.local();
        traceTask(volume, request, task, workspace);
        storeTask(request, task, workspace.totals, result.as<float>().data());
    });
}

} // namespace raysum
