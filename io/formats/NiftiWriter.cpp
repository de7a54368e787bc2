#include "io/formats/Headers.h"
#include "io/formats/NiftiLayout.h"
#include "io/support/PrivateFields.h"

#include <QtEndian>

#include <nifti1_io.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace raysum {
namespace {

struct Nifti1Types {
    using Size = std::int16_t;
    using Real = float;
    using Offset = float;
    using Units = std::uint8_t;
    using Code = std::int16_t;
    static constexpr NiftiLayout at = nifti1Layout;
    static constexpr std::string_view magic = "n+1";
};

struct Nifti2Types {
    using Size = std::int64_t;
    using Real = double;
    using Offset = std::int64_t;
    using Units = std::int32_t;
    using Code = std::int32_t;
    static constexpr NiftiLayout at = nifti2Layout;
    static constexpr std::string_view magic{"n+2\0\r\n\x1a\n", 8};
};

/// Sets element `index` of the array at `offset`.
template <typename T>
void putField(std::string& bytes, std::size_t offset, T value, std::size_t index = 0) {
    qToUnaligned(value, &bytes.at(offset + index * sizeof(T)));
}

/// The four bytes that announce extensions, and a comment extension if there is any text.
std::string niftiExtension(const std::string& text) {
    std::string bytes(4, '\0');
    if (!text.empty()) {
        // Its size and its code, the text and at least one zero, in a multiple of 16 bytes.
        const std::size_t size = (8 + text.size() + 16) / 16 * 16;
        bytes.resize(4 + size);
        bytes.front() = 1;
        putField(bytes, 4, static_cast<std::int32_t>(size));
        putField(bytes, 8, std::int32_t{NIFTI_ECODE_COMMENT});
        bytes.replace(12, text.size(), text);
    }
    return bytes;
}

/// The sform, and the same as a qform unless the axes are sheared.
template <typename Version>
void putTransforms(std::string& bytes, const ImageGeometry& geometry) {
    using Real = Version::Real;
    const auto toRas = [](const Vec3& lps) { return Vec3{0 - lps.x, 0 - lps.y, lps.z}; };
    const Vec3 origin = toRas(geometry.originMm);
    mat44 rotation{};
    for (std::size_t row = 0; row < 3; ++row) {
        for (std::size_t column = 0; column < 3; ++column) {
            const double cosine = toRas(geometry.direction[allAxes.at(column)])[allAxes.at(row)];
            rotation.m[row][column] = static_cast<float>(cosine);
            putField(bytes, Version::at.sform, static_cast<Real>(cosine * geometry.spacingMm[allAxes.at(column)]),
                     4 * row + column);
        }
        putField(bytes, Version::at.sform, static_cast<Real>(origin[allAxes.at(row)]), 4 * row + 3);
        putField(bytes, Version::at.pixdim, static_cast<Real>(geometry.spacingMm[allAxes.at(row)]), row + 1);
    }
    constexpr typename Version::Code scanner = NIFTI_XFORM_SCANNER_ANAT;
    putField(bytes, Version::at.qformCode, scanner, 1);

    const auto& [x, y, z] = geometry.direction;
    if (std::max({std::abs(dot(x, y)), std::abs(dot(y, z)), std::abs(dot(z, x))}) > 1e-4) {
        return;
    }
    float b = 0;
    float c = 0;
    float d = 0;
    float handedness = 1;
    nifti_mat44_to_quatern(rotation, &b, &c, &d, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &handedness);
    putField(bytes, Version::at.qformCode, scanner);
    putField(bytes, Version::at.pixdim, Real{handedness});
    for (std::size_t index = 0; const double number : std::array<double, 6>{b, c, d, origin.x, origin.y, origin.z}) {
        putField(bytes, Version::at.quaternion, static_cast<Real>(number), index++);
    }
}

/// Without a place in the world it claims no orientation, and has 0 for an unknown spacing.
template <typename Version>
std::string niftiHeaderOf(const Shape& shape, ScalarType type, const ImageMetadata& metadata) {
    using Size = Version::Size;
    using Real = Version::Real;
    constexpr NiftiLayout at = Version::at;
    // In the order of ScalarType.
    constexpr std::array<std::int16_t, 9> datatypes{DT_UINT8, DT_INT8,    DT_UINT16,  DT_INT16, DT_UINT32,
                                                    DT_INT32, DT_FLOAT32, DT_FLOAT64, DT_INT64};
    std::string bytes(at.size, '\0');
    bytes.replace(at.magic, Version::magic.size(), Version::magic);
    putField(bytes, 0, static_cast<std::int32_t>(at.size));
    putField(bytes, at.datatype, datatypes.at(static_cast<std::size_t>(type)));
    putField(bytes, at.datatype, static_cast<std::int16_t>(8 * bytesPerValue(type)), 1);
    putField(bytes, at.slope, static_cast<Real>(metadata.rescale.slope));
    putField(bytes, at.slope, static_cast<Real>(metadata.rescale.intercept), 1);
    // Time is always the fourth dimension, and channels are the fifth.
    const FrameDimensions& frames = metadata.frames;
    const Shape frame = frames.frameShape(shape);
    Shape sizes(frame.rbegin(), frame.rend());
    if (!frames.isEmpty()) {
        sizes.resize(3, 1);
        sizes.push_back(std::max(frames.timeCount, 1));
    }
    if (!frames.channels.empty()) {
        sizes.push_back(std::ssize(frames.channels));
    }
    putField(bytes, at.units, static_cast<Version::Units>(NIFTI_UNITS_MM + (frames.timeStepS ? NIFTI_UNITS_SEC : 0)));
    putField(bytes, at.dim, static_cast<Size>(sizes.size()));
    putField(bytes, at.pixdim, Real{1});
    for (std::size_t index = 1; index <= 7; ++index) {
        const bool isStated = index <= sizes.size() && (frames.isEmpty() || index <= 4);
        const std::optional<double> step = index == 4 ? frames.timeStepS : metadata.spacingMm(index - 1);
        putField(bytes, at.dim, static_cast<Size>(index <= sizes.size() ? sizes[index - 1] : 1), index);
        putField(bytes, at.pixdim, static_cast<Real>(isStated ? step.value_or(0) : 1), index);
    }
    std::string text = sinogramFields(frame, metadata, "=");
    if (metadata.isPlaced(frame)) {
        putTransforms<Version>(bytes, metadata.geometry);
        text += unknownSpacingField(metadata.geometry, "=") + noPatientField(metadata.geometry, "=");
    }
    bytes += niftiExtension(text);
    putField(bytes, at.voxOffset, static_cast<Version::Offset>(bytes.size()));
    return bytes;
}

} // namespace

std::string niftiHeader(const Shape& shape, ScalarType type, const ImageMetadata& metadata) {
    return std::ranges::max(shape) > std::numeric_limits<std::int16_t>::max()
               ? niftiHeaderOf<Nifti2Types>(shape, type, metadata)
               : niftiHeaderOf<Nifti1Types>(shape, type, metadata);
}

bool niftiHoldsRescale(const Rescale& rescale) {
    // ITK takes a slope below the epsilon of a double for none.
    const double step = std::abs(rescale.slope);
    return step > 1e-15 && step < 1e30 && std::abs(rescale.intercept) < 1e30 &&
           std::abs(static_cast<float>(rescale.intercept) - rescale.intercept) <= step / 16;
}

} // namespace raysum
