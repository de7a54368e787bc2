#pragma once

#include "core/image/Box.h"
#include "core/image/Vec3.h"

#include <optional>

namespace raysum {

/// The unit vector of each storage axis in the world.
using Orientation = PerAxis<Vec3>;

inline constexpr Orientation identityOrientation{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

/// Where the voxels of an image lie, as in itk::ImageBase. World coordinates are mm in LPS: x to the patient's left, y
/// to the back and z to the head. What a file does not state keeps its default here.
///
/// Rays and drawings use volume coordinates: mm from the volume's centre, along its storage axes.
struct ImageGeometry {
    Size3 size;
    Vec3 spacingMm{1, 1, 1};
    Vec3 originMm; ///< The centre of voxel (0, 0, 0).
    Orientation direction = identityOrientation;
    PerAxis<bool> spacingKnown;
    bool positionKnown = false;
    bool relatesToPatient = false; ///< Whether `direction` is anatomical, and not just that of some stage or scene.

    [[nodiscard]] std::optional<double> statedSpacingMm(Axis axis) const;
    /// An unknown spacing counts as 1.
    void setSpacing(Axis axis, std::optional<double> mm);
    [[nodiscard]] std::optional<Orientation> patientOrientation() const;

    // Indices may be fractional.
    [[nodiscard]] Vec3 indexToWorld(const Vec3& index) const;
    [[nodiscard]] Vec3 worldToIndex(const Vec3& worldMm) const;
    [[nodiscard]] Vec3 indexToVolume(const Vec3& index) const;
    [[nodiscard]] Vec3 volumeToIndex(const Vec3& positionMm) const;
    [[nodiscard]] Vec3 directionToWorld(const Vec3& alongStorageAxes) const;
    [[nodiscard]] Vec3 directionToVolume(const Vec3& inWorld) const;

    // Both keep the voxels where they are in the world.
    [[nodiscard]] ImageGeometry cropped(const Box& box) const;
    /// A voxel for each block, at the block's centre. A partial block counts as whole. An unknown spacing stays 1.
    [[nodiscard]] ImageGeometry binned(const Size3& block) const;

    bool operator==(const ImageGeometry&) const = default;
};

} // namespace raysum
