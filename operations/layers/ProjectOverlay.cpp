#include "operations/layers/ProjectOverlay.h"

#include "core/Error.h"
#include "core/compute/HostImage.h"
#include "core/geometry/WorldViews.h"
#include "core/geometry/rays/VectorRays.h"
#include "core/projection/Project.h"

#include <algorithm>

namespace raysum {
namespace {

/// To within the rounding of a file's header.
bool coincide(const ImageGeometry& one, const ImageGeometry& other) {
    const auto agreeAt = [&](const Vec3& index) {
        return length(other.worldToIndex(one.indexToWorld(index)) - index) < 1e-3;
    };
    return one.size == other.size && agreeAt({}) && std::ranges::all_of(allAxes, [&](Axis axis) {
               return agreeAt(static_cast<double>(one.size[axis]) * unitVector(axis));
           });
}

/// The rays through the voxel centres, as a view with a depth range.
RayProjectionRequest asVectors(const AxisProjectionRequest& request, const ImageGeometry& base) {
    const auto [axis, slab, reduction] = request;
    const auto [u, v] = planeAxes(axis);
    const ViewGeometry view{.sourceOrDirection = unitVector(axis),
                            .u = base.spacingMm[u] * unitVector(u),
                            .v = base.spacingMm[v] * unitVector(v)};
    RayProjectionRequest rays{ProjectionGeometry{base.size[u], base.size[v], {view}, {u, axis, v}},
                              RayLayout::Projection,
                              {0, base.size[v]},
                              reduction};
    if (slab.count() < base.size[axis] || slab.count() == 1) {
        const auto faceMm = [&](std::int64_t index) {
            return (static_cast<double>(index) - static_cast<double>(base.size[request.axis]) / 2) *
                   base.spacingMm[request.axis];
        };
        rays.depthMm = {faceMm(slab.begin), faceMm(slab.end)};
    }
    return rays;
}

/// For each of the base's axes in `order`, the overlay's nearest one.
PerAxis<Axis> nearestAxes(const PerAxis<Axis>& order, const ImageGeometry& base, const ImageGeometry& overlay) {
    std::vector<Axis> left(allAxes.begin(), allAxes.end());
    PerAxis<Axis> nearest;
    for (const Axis place : allAxes) {
        const auto found = std::ranges::max_element(
            left, {}, [&](Axis axis) { return std::abs(dot(overlay.direction[axis], base.direction[order[place]])); });
        nearest[place] = *found;
        left.erase(found);
    }
    return nearest;
}

/// As CircularGeometry::sumStepMm(), in the overlay's own voxels.
double overlaySumStepMm(const CircularGeometry& circle, const ImageGeometry& base, const ImageGeometry& overlay) {
    CircularGeometry own = circle;
    own.rotationAxis = nearestAxes(circle.axisOrder(base), base, overlay).z;
    return own.sumStepMm(overlay);
}

/// The same rays in the overlay's volume coordinates. Only a request of one view may have a depth range.
RayProjectionRequest carriedToOverlay(RayProjectionRequest rays, const ImageGeometry& base,
                                      const ImageGeometry& overlay) {
    ProjectionGeometry vectors = rays.vectors(base);
    vectors.axisOrder = nearestAxes(vectors.axisOrder, base, overlay);
    vectors.sumStepMm =
        rays.isCircular() ? std::optional(overlaySumStepMm(rays.circular(), base, overlay)) : std::nullopt;
    for (ViewGeometry& view : vectors.views) {
        view = viewInVolume(viewInWorld(view, base), overlay);
    }
    if (rays.depthMm) {
        const Vec3 baseCenterMm =
            overlay.indexToVolume(overlay.worldToIndex(base.indexToWorld(base.volumeToIndex({}))));
        const double shiftMm = dot(baseCenterMm, vectors.views.front().centralRay());
        rays.depthMm = {rays.depthMm->low + shiftMm, rays.depthMm->high + shiftMm};
    }
    rays.geometry = std::move(vectors);
    return rays;
}

/// The most depth that lies between two samples of a ray.
double longestStepMm(const ViewGeometry& view, const Vec3& spacingMm) {
    const Vec3 ray = view.centralRay();
    double acrossVoxelMm = 0;
    double mostVoxelsPerMm = 0;
    for (const Axis axis : allAxes) {
        acrossVoxelMm += std::abs(ray[axis]) * spacingMm[axis];
        mostVoxelsPerMm = std::max(mostVoxelsPerMm, std::abs(ray[axis]) / spacingMm[axis]);
    }
    return view.diverges() ? acrossVoxelMm : 1 / mostVoxelsPerMm;
}

/// The values where parallel rays cross the plane at a depth, interpolated linearly between the samples on each side.
ImagePtr sampleAtDepth(Backend& backend, const UploadedVolume& overlay, RayProjectionRequest rays, double depthMm,
                       const Progress& progress) {
    const auto& vectors = std::get<ProjectionGeometry>(rays.geometry);
    const double stepMm = longestStepMm(vectors.views.front(), overlay.spacingMm());
    const double splitMm = depthMm + 1e-6 * stepMm; // A sample right in the plane would lie in both ranges.
    rays.reduction = {ProjectionMode::Max};
    const auto sampleWithin = [&](const Interval& rangeMm, const Interval& share) {
        rays.depthMm = rangeMm;
        return project(backend, overlay, rays, partOf(progress, share))->values();
    };
    const Array before = sampleWithin({splitMm - stepMm, splitMm}, {0, 0.5});
    Array values = sampleWithin({splitMm, splitMm + stepMm}, {0.5, 1});

    const VectorRays tracer(overlay.size(), overlay.spacingMm(), vectors, rays);
    const VectorView view = tracer.viewOf(vectors.views.front());
    const Axis stepAxis = tracer.path(view, 0, 0).stepAxis;
    const double stepsPerMm = view.perDepthMm.first[stepAxis];
    const double forwards = std::copysign(1.0, stepsPerMm);
    const float* first = before.as<float>().data();
    float* second = values.as<float>().data();
    for (std::int64_t row = rays.rows.begin; row < rays.rows.end; ++row) {
        for (std::int64_t column = 0; column < vectors.columnCount; ++column, ++first, ++second) {
            const double atZero = view.point.at(static_cast<double>(column), static_cast<double>(row))[stepAxis];
            const double fraction = std::max(0.0, forwards * (atZero + depthMm * stepsPerMm) -
                                                      std::floor(forwards * (atZero + splitMm * stepsPerMm)));
            // Beside a missing sample the nearer one counts, so the overlay ends at its voxels' faces.
            const bool isEnd = std::isnan(*first) || std::isnan(*second);
            *second = isEnd ? (fraction < 0.5 ? *first : *second)
                            : static_cast<float>(*first + fraction * (*second - *first));
        }
    }
    return std::make_shared<HostImage>(values);
}

/// `isSlice` asks for the values in the middle of the depth range, however thick that is.
ImagePtr traceOverlay(Backend& backend, const UploadedVolume& overlay, const ImageGeometry& base,
                      const RayProjectionRequest& baseRays, bool isSlice, const Progress& progress) {
    RayProjectionRequest rays = carriedToOverlay(baseRays, base, overlay.geometry);
    const ProjectionMode mode = rays.reduction.mode;
    if (!rays.depthMm || isAdditive(mode)) {
        return project(backend, overlay, rays, progress);
    }
    // These modes take whole samples, and a slab thinner than a step may hold none.
    const ViewGeometry& view = std::get<ProjectionGeometry>(rays.geometry).views.front();
    const double stepMm = longestStepMm(view, overlay.spacingMm());
    const double middleMm = rays.depthMm->middle();
    const bool isThin = rays.depthMm->width() < stepMm;
    if ((isThin || isSlice) && !view.diverges() && traitsOf(mode).quantity == Quantity::VoxelValue) {
        return sampleAtDepth(backend, overlay, rays, middleMm, progress);
    }
    if (isThin) {
        rays.depthMm = {middleMm - stepMm / 2, middleMm + stepMm / 2};
    }
    return project(backend, overlay, rays, progress);
}

/// A depth counts from the base's centre, which lies at another depth of the overlay in each view.
ImagePtr traceEachView(Backend& backend, const UploadedVolume& overlay, const ImageGeometry& base,
                       const RayProjectionRequest& rays, const Progress& progress) {
    Array stack(resultShape(base.size, rays), ScalarType::Float32);
    RayProjectionRequest single = rays;
    std::byte* next = stack.bytes();
    for (std::int64_t done = 0; const ViewGeometry& view : std::get<ProjectionGeometry>(rays.geometry).views) {
        std::get<ProjectionGeometry>(single.geometry).views = {view};
        const Progress ofView = partOf(progress, done++, rays.viewCount());
        const Array values = traceOverlay(backend, overlay, base, single, false, ofView)->values();
        next = std::copy_n(values.bytes(), values.byteCount(), next);
    }
    return std::make_shared<HostImage>(stack);
}

/// Like the base, but across `axis` as wide as the overlay, and about as fine.
ImageGeometry widenedToOverlay(const ImageGeometry& base, Axis axis, const ImageGeometry& overlay) {
    constexpr double mostPixels = 2048;
    ImageGeometry grid = base;
    Vec3 firstIndex;
    const Vec3 center = base.worldToIndex(overlay.indexToWorld(overlay.volumeToIndex({})));
    for (const Axis side : {planeAxes(axis).u, planeAxes(axis).v}) {
        double widthMm = 0;
        double voxelMm = 0;
        for (const Axis own : allAxes) {
            const double stepMm = std::abs(dot(overlay.direction[own], base.direction[side])) * overlay.spacingMm[own];
            widthMm += static_cast<double>(overlay.size[own]) * stepMm;
            voxelMm = std::max(voxelMm, stepMm);
        }
        // Where the axes are parallel, these are the overlay's own columns.
        grid.size[side] = std::llround(std::min(widthMm / voxelMm, mostPixels));
        grid.spacingMm[side] = widthMm / static_cast<double>(grid.size[side]);
        firstIndex[side] = center[side] - (widthMm - grid.spacingMm[side]) / 2 / base.spacingMm[side];
    }
    grid.originMm = base.indexToWorld(firstIndex);
    return grid;
}

/// The sinogram of the sum of several slices. As for the base, they are added once, before any ray is reduced.
ImagePtr traceSlabSum(Backend& backend, const UploadedVolume& overlay, const ImageGeometry& base,
                      RayProjectionRequest sinogram, const Progress& progress) {
    const CircularGeometry& circle = sinogram.circular();
    const Axis axis = circle.rotationAxis;
    const ImageGeometry grid = widenedToOverlay(base, axis, overlay.geometry);
    const auto alongAxis = [&](const Reduction& reduction, const Interval& share) {
        RayProjectionRequest rays = asVectors({axis, sinogram.rows, reduction}, grid);
        const double halfMm = static_cast<double>(grid.size[axis]) * grid.spacingMm[axis] / 2;
        rays.depthMm = rays.depthMm.value_or(Interval{-halfMm, halfMm});
        return traceOverlay(backend, overlay, grid, rays, false, partOf(progress, share))->values();
    };
    Reduction integral = slabSumRequest(sinogram).reduction;
    integral.mode = ProjectionMode::Integral;
    Array sum = alongAxis(integral, {0, 0.1});
    if (!isAdditive(sinogram.reduction.mode)) {
        const Array maxima = alongAxis({ProjectionMode::Max}, {0.1, 0.2});
        std::ranges::transform(sum.as<float>(), maxima.as<float>(), sum.as<float>().begin(),
                               [](float total, float largest) { return std::isnan(largest) ? largest : total; });
    }

    Box firstSlice = wholeBox(grid.size);
    firstSlice[axis] = sinogram.rows = {sinogram.rows.begin, sinogram.rows.begin + 1};
    VolumeInfo slice{.geometry = grid.cropped(firstSlice), .rescale = {1 / base.spacingMm[axis]}};
    if (traitsOf(sinogram.reduction.mode).quantity == Quantity::Total) {
        // A sum counts the overlay's voxels, and not those of this slice.
        const auto voxelMm3 = [](const Vec3& spacingMm) { return spacingMm.x * spacingMm.y * spacingMm.z; };
        slice.rescale.slope *= circle.beam.kind == BeamKind::Parallel
                                   ? voxelMm3(grid.spacingMm) / voxelMm3(overlay.spacingMm())
                                   : circle.sumStepMm(grid) / overlaySumStepMm(circle, base, overlay.geometry);
    }
    sinogram.reduction.background.reset();
    sinogram.reduction.boneGain = 1;
    const Volume summed(sum.reshaped(shapeOf(slice.size())), slice);
    return traceOverlay(backend, uploadVolume(backend, summed, ignoreProgress), base, sinogram, false,
                        partOf(progress, {0.2, 1}));
}

} // namespace

ProjectionRequest withReduction(ProjectionRequest request, const Reduction& reduction) {
    std::visit([&](auto& each) { each.reduction = reduction; }, request);
    return request;
}

ImagePtr projectOverlay(Backend& backend, const UploadedVolume& overlay, const VolumeInfo& base,
                        const ProjectionRequest& baseRequest, const Reduction& reduction, const Progress& progress) {
    const ProjectionRequest request = withReduction(baseRequest, reduction);
    const auto* along = std::get_if<AxisProjectionRequest>(&request);
    const bool sharesGrid = coincide(base.geometry, overlay.geometry);
    if (reduction.mode == ProjectionMode::Median && (!sharesGrid || along == nullptr)) {
        throw UsageError("an overlay has a median only along an axis, and on the grid of the volume");
    }
    if (sharesGrid) {
        return project(backend, overlay, request, progress);
    }
    if (along != nullptr) {
        return traceOverlay(backend, overlay, base.geometry, asVectors(*along, base.geometry), along->slab.count() == 1,
                            progress);
    }
    const auto& rays = std::get<RayProjectionRequest>(request);
    if (rays.layout == RayLayout::Sinogram && rays.rows.count() > 1) {
        return traceSlabSum(backend, overlay, base.geometry, rays, progress);
    }
    if (rays.depthMm && rays.layout == RayLayout::ProjectionStack) {
        return traceEachView(backend, overlay, base.geometry, rays, progress);
    }
    return traceOverlay(backend, overlay, base.geometry, rays, false, progress);
}

} // namespace raysum
