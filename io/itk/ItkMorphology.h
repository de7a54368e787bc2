#pragma once

#include "core/image/Box.h"

#include <vector>

namespace raysum {

struct BinaryImage {
    Size3 size;
    std::vector<std::uint8_t> values; ///< 0 or 1, as [z, y, x].
};

struct LabelImage {
    std::vector<std::uint32_t> labels; ///< From 1 to `count`, and 0 for the background.
    std::size_t count = 0;
};

/// ITK's filters for binary images. They run on the calling thread, and throw std::bad_alloc.
class ItkMorphology {
public:
    virtual ~ItkMorphology() = default;

    /// With an ellipsoid that is 2 · radius + 1 voxels wide. Beyond the image is background.
    [[nodiscard]] virtual BinaryImage dilate(const BinaryImage& image, const Size3& radius) const = 0;

    /// Voxels are connected by their faces.
    [[nodiscard]] virtual LabelImage connectedComponents(const BinaryImage& image) const = 0;
};

} // namespace raysum

/// An entry point of the module.
extern "C" const raysum::ItkMorphology* raysumItkMorphology();
