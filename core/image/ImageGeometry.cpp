#include "core/image/ImageGeometry.h"

namespace raysum {

std::optional<double> ImageGeometry::statedSpacingMm(Axis axis) const {
    return spacingKnown[axis] ? std::optional(spacingMm[axis]) : std::nullopt;
}

void ImageGeometry::setSpacing(Axis axis, std::optional<double> mm) {
    spacingMm[axis] = mm.value_or(1);
    spacingKnown[axis] = mm.has_value();
}

std::optional<Orientation> ImageGeometry::patientOrientation() const {
    return relatesToPatient ? std::optional(direction) : std::nullopt;
}

Vec3 ImageGeometry::indexToWorld(const Vec3& index) const {
    return originMm + directionToWorld({index.x * spacingMm.x, index.y * spacingMm.y, index.z * spacingMm.z});
}

Vec3 ImageGeometry::worldToIndex(const Vec3& worldMm) const {
    const Vec3 mm = directionToVolume(worldMm - originMm);
    return {mm.x / spacingMm.x, mm.y / spacingMm.y, mm.z / spacingMm.z};
}

Vec3 ImageGeometry::indexToVolume(const Vec3& index) const {
    Vec3 positionMm;
    for (const Axis axis : allAxes) {
        positionMm[axis] = (index[axis] - static_cast<double>(size[axis] - 1) / 2) * spacingMm[axis];
    }
    return positionMm;
}

Vec3 ImageGeometry::volumeToIndex(const Vec3& positionMm) const {
    Vec3 index;
    for (const Axis axis : allAxes) {
        index[axis] = positionMm[axis] / spacingMm[axis] + static_cast<double>(size[axis] - 1) / 2;
    }
    return index;
}

Vec3 ImageGeometry::directionToWorld(const Vec3& alongStorageAxes) const {
    return alongStorageAxes.x * direction.x + alongStorageAxes.y * direction.y + alongStorageAxes.z * direction.z;
}

Vec3 ImageGeometry::directionToVolume(const Vec3& inWorld) const {
    // Cramer's rule, since the axes of a tilted stack are not at right angles.
    Vec3 alongStorageAxes;
    for (const Axis axis : allAxes) {
        const Vec3 normal = cross(direction[planeAxes(axis).u], direction[planeAxes(axis).v]);
        alongStorageAxes[axis] = dot(inWorld, normal) / dot(direction[axis], normal);
    }
    return alongStorageAxes;
}

ImageGeometry ImageGeometry::cropped(const Box& box) const {
    ImageGeometry part = *this;
    part.size = sizeOf(box);
    part.originMm = indexToWorld(toVec3(Size3{box.x.begin, box.y.begin, box.z.begin}));
    return part;
}

ImageGeometry ImageGeometry::binned(const Size3& block) const {
    ImageGeometry coarse = *this;
    coarse.originMm = indexToWorld(0.5 * (toVec3(block) - Vec3{1, 1, 1}));
    for (const Axis axis : allAxes) {
        coarse.size[axis] = ceilDivide(size[axis], block[axis]);
        if (spacingKnown[axis]) {
            coarse.spacingMm[axis] *= static_cast<double>(block[axis]);
        } else if (block[axis] > 1 && coarse.size[axis] > 1) {
            coarse.positionKnown = false; // A spacing of 1 would put the blocks in the wrong places.
        }
    }
    return coarse;
}

} // namespace raysum
