#include "tests/support/Requests.h"

#include "core/Format.h"
#include "core/geometry/rays/Rays.h"

namespace raysum::test {

Detector spanningDetector(const Volume& volume, Axis rotationAxis, double pitchFactor) {
    const SliceGrid plane = sliceGrid(volume.geometry, rotationAxis);
    const double pitchMm = std::min(plane.suMm, plane.svMm) * pitchFactor;
    return {spanningColumnCount(plane, pitchMm), pitchMm};
}

std::vector<double> evenAngles(int count, double endDeg) {
    return evenAnglesDeg(count, {0, endDeg});
}

RayProjectionRequest projectionRequest(const Volume& volume, CircularGeometry geometry, const Reduction& reduction,
                                       std::optional<Interval> depthMm) {
    const IndexRange rows{0, geometry.rowCount(volume.size())};
    return {std::move(geometry), RayLayout::Projection, rows, reduction, depthMm};
}

RayProjectionRequest sinogramRequest(CircularGeometry geometry, IndexRange rows, const Reduction& reduction) {
    return {std::move(geometry), RayLayout::Sinogram, rows, reduction};
}

RayProjectionRequest stackRequest(CircularGeometry geometry, IndexRange rows, const Reduction& reduction) {
    return {std::move(geometry), RayLayout::SinogramStack, rows, reduction};
}

AxisProjectionRequest wholeAxis(const Volume& volume, Axis axis, const Reduction& reduction) {
    return {axis, {0, volume.size()[axis]}, reduction};
}

RayProjectionRequest wholeProjection(const Volume& volume, Axis rotationAxis, double angleDeg,
                                     const Reduction& reduction) {
    return projectionRequest(volume, {rotationAxis, {angleDeg}, spanningDetector(volume, rotationAxis)}, reduction);
}

RayProjectionRequest wholeSinogram(const Volume& volume, Axis rotationAxis, std::vector<double> anglesDeg,
                                   const Reduction& reduction) {
    return sinogramRequest({rotationAxis, std::move(anglesDeg), spanningDetector(volume, rotationAxis)},
                           {0, volume.size()[rotationAxis]}, reduction);
}

RayProjectionRequest wholeStack(const Volume& volume, Axis rotationAxis, std::vector<double> anglesDeg,
                                const Reduction& reduction) {
    RayProjectionRequest request = wholeSinogram(volume, rotationAxis, std::move(anglesDeg), reduction);
    request.layout = RayLayout::SinogramStack;
    return request;
}

RayProjectionRequest withVectors(const Volume& volume, RayProjectionRequest request) {
    request.geometry = request.circular().vectors(volume.geometry);
    return request;
}

std::vector<ProjectionRequest> everyKindOfRequest(const Volume& volume, const Reduction& reduction, double pitchFactor,
                                                  double centerOffset) {
    const std::vector<double> angles{0, 44.9, 90, 131, 200, -85};
    std::vector<ProjectionRequest> requests;
    for (const Axis axis : allAxes) {
        const std::int64_t count = volume.size()[axis];
        const IndexRange slab{count / 3, count - count / 4};
        const IndexRange last{count - 1, count};
        Detector detector = spanningDetector(volume, axis, pitchFactor);
        detector.centerOffset = centerOffset;
        requests.insert(requests.end(),
                        {wholeAxis(volume, axis, reduction), AxisProjectionRequest{axis, slab, reduction},
                         AxisProjectionRequest{axis, last, reduction}});
        if (reduction.mode == ProjectionMode::Median) {
            continue;
        }
        const double spanMm = static_cast<double>(detector.columnCount) * detector.pitchMm;
        const Interval depthMm{-0.213 * spanMm, 0.087 * spanMm};
        requests.insert(requests.end(), {projectionRequest(volume, {axis, {152}, detector}, reduction, depthMm),
                                         projectionRequest(volume, {axis, {68}, detector}, reduction, depthMm),
                                         projectionRequest(volume, {axis, {11}, detector}, reduction),
                                         projectionRequest(volume, {axis, {257}, detector}, reduction),
                                         sinogramRequest({axis, angles, detector}, last, reduction),
                                         sinogramRequest({axis, angles, detector}, slab, reduction),
                                         stackRequest({axis, {150, 70}, detector}, slab, reduction)});
    }
    return requests;
}

std::string describe(const ProjectionRequest& request) {
    if (const auto* axis = std::get_if<AxisProjectionRequest>(&request)) {
        return formatted("slices {}:{} along {}", axis->slab.begin, axis->slab.end, axisLetter(axis->axis));
    }
    const auto& rays = std::get<RayProjectionRequest>(request);
    constexpr std::array layouts{"projection", "sinogram", "sinogram stack", "projection stack"};
    const std::string geometry = rays.isCircular()
                                     ? formatted("about {} at {} degrees", axisLetter(rays.circular().rotationAxis),
                                                 rays.circular().anglesDeg.front())
                                     : "from vectors";
    const std::string depth = rays.depthMm ? formatted(", depth {}:{}", rays.depthMm->low, rays.depthMm->high) : "";
    return formatted("{} {}, rows {}:{}{}", layouts.at(static_cast<std::size_t>(rays.layout)), geometry,
                     rays.rows.begin, rays.rows.end, depth);
}

} // namespace raysum::test
