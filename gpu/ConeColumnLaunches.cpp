#include "gpu/ConeColumnLaunches.h"

#include "core/compute/BlockPlan.h"
#include "gpu/kernels/projection/ConeColumns.h"

#include <algorithm>
#include <numbers>

namespace raysum::gpu {
namespace {

// Fewer views do not pay for the copy of the volume, and views that drift further share too little of a tile.
constexpr std::int64_t leastViewCount = 16;
constexpr double widestDrift = 26;
constexpr double widestDriftOfLargeBlocks = 4.5;

bool hasColumnsAlongZ(const DetectorField<double>& field) {
    return field.perRow.x == 0 && field.perRow.y == 0 && field.perColumn.z == 0;
}

/// In voxels, from the middle of a slice to its corner.
double radiusOf(const VectorRays& rays) {
    return std::hypot(rays.volumeSize().x, rays.volumeSize().y) / 2;
}

/// All rays of the detector have a say, whichever rows are asked for, so that a part has the bits of the whole.
bool suitsKernel(const VectorRays& rays, const VectorView& view, std::int64_t rowCount) {
    const DetectorField<double>& direction = view.perDepthMm;
    if (view.limitsDepth || direction.perRow.z == 0 || !hasColumnsAlongZ(direction) || !hasColumnsAlongZ(view.point)) {
        return false;
    }
    // The columns spread at right angles to some direction, along which all advance equally fast.
    const double advance = std::abs(cross(direction.first, normalized(direction.perColumn)).z);
    const double rise =
        std::max(std::abs(direction.first.z), std::abs(direction.at(0, static_cast<double>(rowCount - 1)).z));
    const double deepestMm = (radiusOf(rays) + 2) / advance; // Voxels fade to 0 a little outside the volume.
    const auto pitchSuits = [&](const Vec3& atCenter, const Vec3& perMm) {
        const double change = deepestMm * length(perMm);
        return change < length(atCenter) && length(atCenter) + change <= ConeColumnsJob::widestPitch;
    };
    return rise * std::numbers::sqrt2 < advance && pitchSuits(view.point.perRow, direction.perRow) &&
           pitchSuits(view.point.perColumn, direction.perColumn);
}

/// How many voxels a ray moves from one view to the next, on average and at the volume's edge.
double driftOf(const VectorRays& rays, std::span<const VectorView> views) {
    double turned = 0;
    for (std::size_t view = 1; view < views.size(); ++view) {
        turned +=
            length(normalized(views[view].perDepthMm.perColumn) - normalized(views[view - 1].perDepthMm.perColumn));
    }
    return turned / static_cast<double>(views.size()) * radiusOf(rays);
}

/// The ranges of views in which some rays may step along `axis`.
std::vector<IndexRange> viewsAlong(Axis axis, std::span<const VectorView> views, std::int64_t columnCount) {
    const Axis other = axis == Axis::X ? Axis::Y : Axis::X;
    const auto avoids = [&](const Vec3& direction) {
        return std::abs(direction[other]) > 1.001 * std::abs(direction[axis]);
    };
    std::vector<IndexRange> ranges;
    for (std::int64_t index = 0; index < std::ssize(views); ++index) {
        const Vec3 first = views[index].perDepthMm.first;
        const Vec3 last = views[index].perDepthMm.at(static_cast<double>(columnCount - 1), 0);
        if (avoids(first) && avoids(last) && first[other] * last[other] > 0) {
            continue;
        }
        if (ranges.empty() || ranges.back().end < index) {
            ranges.push_back({index, index});
        }
        ++ranges.back().end;
    }
    return ranges;
}

/// About how many samples a ray has, given that some columns miss the volume.
std::int64_t meanSampleCount(const ConeColumnsJob& job, const VectorView& view) {
    const Vec3& size = job.rays.volumeSize();
    const double width = length(view.point.perColumn) * static_cast<double>(job.columnCount);
    return static_cast<std::int64_t>(std::ceil(std::min(std::max(size.x, size.y), size.x * size.y / width)));
}

} // namespace

bool computeConeColumns(const RayProjectionRequest& request, const LaunchContext& run) {
    if (request.layout != RayLayout::SinogramStack || !isAdditive(request.reduction.mode) ||
        request.viewCount() < leastViewCount) {
        return false;
    }
    const Size3& size = run.voxels.size;
    const ProjectionGeometry geometry = request.vectors({.size = size, .spacingMm = run.plan.spacingMm});
    const VectorRays rays(size, run.plan.spacingMm, geometry, request);
    const std::vector<VectorView> views = rays.viewsOf(geometry.views);
    const std::int64_t valueCount =
        std::max(PaddedPlanes(size, Axis::X).valueCount(), PaddedPlanes(size, Axis::Y).valueCount());
    const double drift = driftOf(rays, views);
    if (!std::ranges::all_of(views,
                             [&](const VectorView& view) { return suitsKernel(rays, view, geometry.rowCount); }) ||
        drift > widestDrift || valueCount > run.workingBytes / std::int64_t{sizeof(float)}) {
        return false;
    }

    const auto values = run.pool.acquire<float>({valueCount}, "a sinogram's slices");
    const auto viewsOnDevice = run.pool.acquire<VectorView>({std::ssize(views)}, "the views");
    run.upload(views, viewsOnDevice.get());
    ConeColumnsJob job{.rays = rays,
                       .viewsPerBlock = drift <= widestDriftOfLargeBlocks ? 16 : 8,
                       .columnCount = geometry.columnCount,
                       .rows = request.rows,
                       .strides = request.resultStrides()};
    for (const Axis axis : {Axis::X, Axis::Y}) {
        const std::vector<IndexRange> ranges = viewsAlong(axis, views, geometry.columnCount);
        if (ranges.empty()) {
            continue;
        }
        job.planes = PaddedPlanes(size, axis);
        job.planes.values = values.get();
        launchPaddedPlanes(run.voxels, run.plan.transform, job.planes, run.stream.get());
        for (const IndexRange& range : ranges) {
            job.views = viewsOnDevice.get() + range.begin;
            job.viewCount = static_cast<int>(range.count());
            job.result = static_cast<float*>(run.result) + range.begin * job.strides.view;
            const auto [blockCount, raysInEach] = blocksOf(job);
            const std::int64_t launchCount =
                ceilDivide(blockCount * raysInEach * meanSampleCount(job, views[range.begin]), samplesPerChunk);
            for (const IndexRange& blocks : splitRange({0, blockCount}, ceilDivide(blockCount, launchCount))) {
                launchConeColumns(job, blocks, run.stream.get());
                const std::int64_t done = range.begin + range.count() * blocks.end / blockCount;
                run.finishChunk((axis == Axis::X ? 0 : std::ssize(views)) + done, 2 * std::ssize(views));
            }
        }
    }
    run.stream.finish(LaunchContext::doing);
    return true;
}

} // namespace raysum::gpu
