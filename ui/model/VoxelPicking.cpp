#include "ui/model/VoxelPicking.h"

#include "core/geometry/ImagePlane.h"
#include "ui/model/ScanActions.h"
#include "ui/model/VoxelFilter.h"

#include <algorithm>
#include <cmath>

namespace raysum::edit {

void pickExtremeVoxel(Session& session, const AxisProjectionRequest& request, const Vec3& positionMm) {
    const Volume& volume = session.volume();
    const VoxelFilter isShown(volume, session.state().selection.tintOnly ? Selection() : session.selection());
    Vec3 voxel = volume.geometry.volumeToIndex(positionMm);
    std::int64_t start = 0;
    for (const Axis axis : {planeAxes(request.axis).u, planeAxes(request.axis).v}) {
        start +=
            std::clamp<std::int64_t>(std::llround(voxel[axis]), 0, volume.size()[axis] - 1) * volume.strides()[axis];
    }
    const double sign = signOf(request.reduction.mode) * volume.rescale.slope;
    std::optional<double> best;
    for (std::int64_t step = request.slab.begin; step < request.slab.end; ++step) {
        const std::int64_t index = start + step * volume.strides()[request.axis];
        if (const double value = sign * volume.voxels.valueAt(index); isShown(index) && value > best) {
            best = value;
            voxel[request.axis] = static_cast<double>(step);
        }
    }
    if (!best) { // The ray shows nothing, so the slice stays.
        voxel[request.axis] = static_cast<double>(session.scan().slice);
    }
    pickPoint(session, volume.geometry.indexToVolume(voxel));
}

void pickExtremeVoxel(Session& session, const RayProjectionRequest& request, const Vec3& offsetMm) {
    const Volume& volume = session.volume();
    const ViewGeometry view = request.circular().viewAt(request.circular().anglesDeg.front(), volume.geometry);
    const Vec3 throughMm = view.pointOnRay(offsetMm, 0);
    const Vec3 perDepth = view.pointOnRay(offsetMm, 1) - throughMm;
    const Interval chord = chordMm(volume.geometry, throughMm, perDepth).value_or(Interval());
    const Interval slab = request.depthMm.value_or(chord);
    const Interval depthMm{std::max(chord.low, slab.low), std::min(chord.high, slab.high)};
    const Vec3 voxels = volume.geometry.volumeToIndex(depthMm.width() * perDepth) - volume.geometry.volumeToIndex({});
    const std::int64_t count = depthMm.width() > 0 ? 1 + std::llround(2 * length(voxels)) : 0; // Two to a voxel.

    const VoxelFilter isShown(volume, session.state().selection.tintOnly ? Selection() : session.selection());
    const double sign = signOf(request.reduction.mode) * volume.rescale.slope;
    std::optional<double> best;
    Size3 bestVoxel;
    for (std::int64_t step = 0; step < count; ++step) {
        const double share = (static_cast<double>(step) + 0.5) / static_cast<double>(count);
        const Vec3 at = volume.geometry.volumeToIndex(throughMm + (depthMm.low + share * depthMm.width()) * perDepth);
        Size3 voxel;
        std::int64_t index = 0;
        for (const Axis axis : allAxes) {
            voxel[axis] = std::clamp<std::int64_t>(std::llround(at[axis]), 0, volume.size()[axis] - 1);
            index += voxel[axis] * volume.strides()[axis];
        }
        if (const double value = sign * volume.voxels.valueAt(index); isShown(index) && value > best) {
            best = value;
            bestVoxel = voxel;
        }
    }
    if (best) {
        pickPoint(session, volume.geometry.indexToVolume(toVec3(bestVoxel)));
    }
}

} // namespace raysum::edit
