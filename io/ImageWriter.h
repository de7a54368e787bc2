#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"
#include "io/FrameAxes.h"
#include "io/SinogramMetadata.h"

#include <functional>
#include <optional>
#include <string>

namespace raysum {

/// The dimensions of values that come before those of one frame, time first.
struct FrameDimensions {
    int timeCount = 0; ///< 0 for no such dimension.
    std::optional<double> timeStepS;
    std::vector<ChannelInfo> channels; ///< Empty for no such dimension.

    [[nodiscard]] Shape withLeading(const Shape& frameShape) const;
    [[nodiscard]] Shape frameShape(const Shape& shape) const;
    [[nodiscard]] bool isEmpty() const { return timeCount == 0 && channels.empty(); }
    [[nodiscard]] std::int64_t count() const { return elementCount(withLeading({1})); }
};

struct ImageMetadata {
    ImageGeometry geometry; ///< x is the last dimension of the shape. The size is taken from the shape.
    Rescale rescale;        ///< Applied to the values where the format has no place for it.
    std::optional<SinogramMetadata> sinogram;
    bool keepsType = false; ///< Otherwise a TIFF file holds 32-bit floats where they lose nothing.
    FrameDimensions frames;

    /// Along a dimension, counted from the last. None for angles.
    [[nodiscard]] std::optional<double> spacingMm(std::size_t dimension) const {
        return dimension < allAxes.size() ? geometry.statedSpacingMm(allAxes.at(dimension)) : std::nullopt;
    }

    /// Whether values of that shape are written with a place in the world.
    [[nodiscard]] bool isPlaced(const Shape& shape) const {
        return shape.size() == 3 && (geometry.positionKnown || geometry.relatesToPatient);
    }

    /// A patient's axes alone state no origin, until a crop moves it.
    [[nodiscard]] bool hasOrigin() const { return geometry.positionKnown || geometry.originMm != Vec3(); }
};

/// Values that need not be in memory all at once.
struct ChunkedImage {
    using Take = std::function<void(const Array&)>;

    Shape shape;
    ScalarType type = ScalarType::Float32;
    /// Gives runs of whole indices of the first dimension, in order. With FrameDimensions, it gives runs of whole
    /// images instead. It is called twice where the type to write depends on all values.
    std::function<void(const Take&)> produce;

    [[nodiscard]] static ChunkedImage of(const Array& values) {
        return {values.shape(), values.type(), [values](const Take& take) { take(values); }};
    }
};

/// The extensions that writeImage() writes, such as ".npy".
std::vector<std::string> valueFileExtensions();

/// Whether the format that the extension names holds an origin and axes.
bool keepsWorldPosition(const std::string& path);

/// Whether that format wants all time points of a channel before the next channel, though the shape has time first.
bool storesTimesWithinChannels(const std::string& path);

/// Throws Error if the disk cannot hold such values in the format that the extension names, however well they pack.
/// writeImage() does so before it asks for any value.
void requireRoomForImage(const std::string& path, const Shape& shape, ScalarType type, bool keepsType = false);

/// Writes the format that the extension names, in any letter case. If it throws Error, or `progress` throws Cancelled,
/// the path stays as it was.
void writeImage(const std::string& path, const Array& values, const ImageMetadata& metadata,
                const Progress& progress = ignoreProgress);

/// The same, writing each piece as it comes.
void writeImage(const std::string& path, const ChunkedImage& values, const ImageMetadata& metadata,
                const Progress& progress = ignoreProgress);

} // namespace raysum
