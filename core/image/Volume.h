#pragma once

#include "core/image/Array.h"
#include "core/image/ImageGeometry.h"

#include <string>

namespace raysum {

/// real value = slope * stored value + intercept. Kept beside the voxels, so that 16-bit data stays 16-bit.
struct Rescale {
    double slope = 1;
    double intercept = 0;

    bool operator==(const Rescale&) const = default;
};

/// All that is known of a volume but its voxels, which is enough to plan any work on it.
struct VolumeInfo {
    ImageGeometry geometry;
    ScalarType type = ScalarType::UInt8;
    Rescale rescale;
    std::optional<Interval> padding; ///< Stored values, with both ends, that mark voxels outside what was scanned.
    bool hounsfield = false;
    bool shownInverted = false; ///< DICOM's MONOCHROME1: low values are white.
    std::string name;           ///< For messages: the file's or folder's name, without its parent folders.

    [[nodiscard]] const Size3& size() const { return geometry.size; }
    [[nodiscard]] const Vec3& spacingMm() const { return geometry.spacingMm; }
    [[nodiscard]] std::optional<Orientation> orientation() const { return geometry.patientOrientation(); }

    /// How many voxels apart the neighbours along each axis are stored.
    [[nodiscard]] Size3 strides() const { return {1, size().x, size().x * size().y}; }
};

/// One time point and channel of a scan, in host memory.
struct Volume : VolumeInfo {
    Array voxels; ///< [z, y, x]

    Volume() = default;

    /// The size and the type are those of `values`, whatever `info` says. Two dimensions make one slice.
    explicit Volume(const Array& values, VolumeInfo info = {})
        : VolumeInfo(std::move(info)), voxels(values.reshaped(shapeOf(sizeOf(values)))) {
        geometry.size = sizeOf(voxels);
        type = voxels.type();
    }

    [[nodiscard]] const VolumeInfo& info() const { return *this; }
};

} // namespace raysum
