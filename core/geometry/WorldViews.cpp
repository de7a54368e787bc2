#include "core/geometry/WorldViews.h"

#include "core/geometry/CircularGeometry.h"

namespace raysum {
namespace {

template <typename MapPoint, typename MapDirection>
ViewGeometry mapped(const ViewGeometry& view, const MapPoint& point, const MapDirection& direction) {
    return {view.beam, view.diverges() ? point(view.sourceOrDirection) : direction(view.sourceOrDirection),
            point(view.detectorCenter), direction(view.u), direction(view.v)};
}

} // namespace

ViewGeometry viewInWorld(const ViewGeometry& inVolume, const ImageGeometry& volume) {
    return mapped(
        inVolume, [&](const Vec3& mm) { return volume.indexToWorld(volume.volumeToIndex(mm)); },
        [&](const Vec3& direction) { return volume.directionToWorld(direction); });
}

ViewGeometry viewInVolume(const ViewGeometry& inWorld, const ImageGeometry& volume) {
    return mapped(
        inWorld, [&](const Vec3& mm) { return volume.indexToVolume(volume.worldToIndex(mm)); },
        [&](const Vec3& direction) { return volume.directionToVolume(direction); });
}

ProjectionGeometry geometryInVolume(ProjectionGeometry inWorld, const ImageGeometry& volume) {
    for (ViewGeometry& view : inWorld.views) {
        view = viewInVolume(view, volume);
    }
    inWorld.axisOrder = CircularGeometry{.freeView = FreeView{.isCArm = true}}.axisOrder(volume);
    return inWorld;
}

} // namespace raysum
