#pragma once

#include "io/formats/dicom/image/Scope.h"

#include <map>

namespace raysum::dicom {

/// A way in which images at one position may differ. Frames are sorted by those up to Echo, in this order.
enum class Trait : std::uint8_t {
    Dimension,   ///< An index of an enhanced file.
    FrameVector, ///< Of nuclear medicine.
    Time,
    Phase, ///< Of the heart or of breathing.
    Echo,
    Contrast,
    Diffusion,
    ImageType,
    Pass,
    Mosaic ///< The file that a tile is from.
};

/// A trait, and which of its numbers.
using LabelKey = std::pair<Trait, int>;
using FrameLabels = std::map<LabelKey, double>;

/// The places in Dimension Index Values that do not count positions.
std::vector<int> frameDimensions(const Attributes& file);

FrameLabels readFrameLabels(const Scope& scope, const std::vector<int>& dimensions);

} // namespace raysum::dicom
