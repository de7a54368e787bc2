#pragma once

#include "io/itk/ItkMorphology.h"

#include <functional>

/// Operations on binary images of one size.
namespace raysum::morphology {

BinaryImage operator~(BinaryImage image);
BinaryImage operator&(BinaryImage left, const BinaryImage& right);
BinaryImage operator|(BinaryImage left, const BinaryImage& right);

/// With an ellipsoid. Beyond the image is background.
BinaryImage dilated(const BinaryImage& image, const Size3& radius);

/// With all that it encloses in a slice across any axis.
BinaryImage withHolesFilled(const BinaryImage& image);

/// Slice by slice.
BinaryImage convexHull(const BinaryImage& image, Axis across);

BinaryImage boxImage(const Size3& size, const Box& box);

/// The connected components of an image, numbered from 0.
class ConnectedComponents {
public:
    explicit ConnectedComponents(const BinaryImage& image);

    [[nodiscard]] std::size_t count() const { return m_labels.count; }
    [[nodiscard]] std::int64_t voxelCount(std::size_t component) const { return m_voxelCounts[component]; }

    /// For each, the share of its voxels that lie in `region`.
    [[nodiscard]] std::vector<double> sharesIn(const BinaryImage& region) const;
    [[nodiscard]] std::vector<Box> boundingBoxes() const;

    [[nodiscard]] BinaryImage where(const std::function<bool(std::size_t component)>& isKept) const;

private:
    Size3 m_size;
    LabelImage m_labels;
    std::vector<std::int64_t> m_voxelCounts;
};

} // namespace raysum::morphology
