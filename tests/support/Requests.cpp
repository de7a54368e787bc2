#include "tests/support/Requests.h"

#include "core/Format.h"
#include "core/geometry/rays/Rays.h"

namespace raysum::test {

Detector spanningDetector(const Volume& volume, Axis rotationAxis, double pitchFactor) {
    const SliceGrid plane = sliceGrid(volume, rotationAxis);
    const double pitchMm = std::min(plane.suMm, plane.svMm) * pitchFactor;
    return {spanningColumnCount(plane, pitchMm), pitchMm};
}

std::vector<double> evenAngles(int count, double endDeg) {
    std::vector<double> angles(count);
    for (int index = 0; index < count; ++index) {
        angles[index] = index * endDeg / count;
    }
    return angles;
}

AxisProjectionRequest wholeAxis(const Volume& volume, Axis axis, const Reduction& reduction) {
    return {axis, {0, volume.size()[axis]}, reduction};
}

ViewRequest wholeView(const Volume& volume, Axis rotationAxis, double angleDeg, const Reduction& reduction) {
    return {rotationAxis, angleDeg, spanningDetector(volume, rotationAxis), reduction};
}

SinogramRequest wholeSinogram(const Volume& volume, Axis rotationAxis, std::vector<double> anglesDeg,
                              const Reduction& reduction) {
    return {rotationAxis,         {0, volume.size()[rotationAxis]},       false,
            std::move(anglesDeg), spanningDetector(volume, rotationAxis), reduction};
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
        requests.insert(requests.end(),
                        {ViewRequest{axis, 152, detector, reduction, depthMm},
                         ViewRequest{axis, 68, detector, reduction, depthMm},
                         ViewRequest{axis, 11, detector, reduction}, ViewRequest{axis, 257, detector, reduction},
                         SinogramRequest{axis, last, false, angles, detector, reduction},
                         SinogramRequest{axis, slab, false, angles, detector, reduction},
                         SinogramRequest{axis, slab, true, {150, 70}, detector, reduction}});
    }
    return requests;
}

std::string describe(const ProjectionRequest& request) {
    if (const auto* axis = std::get_if<AxisProjectionRequest>(&request)) {
        return formatted("slices {}:{} along {}", axis->slab.begin, axis->slab.end, axisLetter(axis->axis));
    }
    if (const auto* view = std::get_if<ViewRequest>(&request)) {
        const auto depth = view->depthMm ? formatted(", depth {}:{}", view->depthMm->low, view->depthMm->high) : "";
        return formatted("view about {} at {} degrees{}", axisLetter(view->rotationAxis), view->angleDeg, depth);
    }
    const auto& sinogram = std::get<SinogramRequest>(request);
    return formatted("sinogram about {} of {} {}:{}", axisLetter(sinogram.rotationAxis),
                     sinogram.eachSlice ? "each slice in" : "the slab", sinogram.slices.begin, sinogram.slices.end);
}

} // namespace raysum::test
