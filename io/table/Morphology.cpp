#include "io/table/Morphology.h"

#include "io/formats/itk/ItkModule.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <span>

namespace raysum::morphology {
namespace {

BinaryImage filledImage(const Size3& size, std::uint8_t value) {
    return {size, std::vector(size.x * size.y * size.z, value)};
}

/// Calls `visit` with the position and the index of each voxel.
template <typename Visit>
void forEachVoxel(const Size3& size, const Visit& visit) {
    std::size_t index = 0;
    for (std::int64_t z = 0; z < size.z; ++z) {
        for (std::int64_t y = 0; y < size.y; ++y) {
            for (std::int64_t x = 0; x < size.x; ++x) {
                visit(Size3{x, y, z}, index++);
            }
        }
    }
}

Size3 stridesOf(const Size3& size) {
    return {1, size.x, size.x * size.y};
}

/// The slices are laid out as one 2D image, with background between them, so that one labelling serves them all.
BinaryImage filledAcross(const BinaryImage& image, Axis across) {
    const auto [u, v] = planeAxes(across);
    const std::int64_t width = image.size[u] + 2;
    const std::int64_t height = image.size[v] + 1;
    Size3 strides;
    strides[u] = 1;
    strides[v] = width;
    strides[across] = width * height;
    const auto placeOf = [&](const Size3& at) {
        return width + 1 + at.x * strides.x + at.y * strides.y + at.z * strides.z;
    };
    BinaryImage background = filledImage({width, height * image.size[across] + 1, 1}, 1);
    forEachVoxel(image.size,
                 [&](const Size3& at, std::size_t index) { background.values[placeOf(at)] ^= image.values[index]; });
    const std::vector<std::uint32_t> labels = itkMorphology().connectedComponents(background).labels;
    BinaryImage filled = image;
    forEachVoxel(image.size, [&](const Size3& at, std::size_t index) {
        filled.values[index] = labels[placeOf(at)] != labels.front() ? 1 : 0;
    });
    return filled;
}

struct RowEnd {
    std::int64_t row = 0;
    std::int64_t column = 0;
};

/// For each row from the first to the last of `ends`, the last column within their upper convex hull, by Andrew's
/// monotone chain.
std::vector<std::int64_t> hullColumns(std::span<const RowEnd> ends) {
    std::vector<RowEnd> chain;
    for (const RowEnd& end : ends) {
        while (chain.size() > 1) {
            const RowEnd& first = chain[chain.size() - 2];
            const RowEnd& middle = chain.back();
            if ((middle.column - first.column) * (end.row - first.row) >
                (end.column - first.column) * (middle.row - first.row)) {
                break;
            }
            chain.pop_back();
        }
        chain.push_back(end);
    }
    std::vector columns{chain.front().column};
    for (std::size_t next = 1; next < chain.size(); ++next) {
        const RowEnd& from = chain[next - 1];
        const RowEnd& to = chain[next];
        for (std::int64_t row = from.row + 1; row <= to.row; ++row) {
            columns.push_back((from.column * (to.row - row) + to.column * (row - from.row)) / (to.row - from.row));
        }
    }
    return columns;
}

} // namespace

BinaryImage operator~(BinaryImage image) {
    for (std::uint8_t& value : image.values) {
        value ^= 1U;
    }
    return image;
}

BinaryImage operator&(BinaryImage left, const BinaryImage& right) {
    std::ranges::transform(left.values, right.values, left.values.begin(), std::bit_and<>());
    return left;
}

BinaryImage operator|(BinaryImage left, const BinaryImage& right) {
    std::ranges::transform(left.values, right.values, left.values.begin(), std::bit_or<>());
    return left;
}

BinaryImage dilated(const BinaryImage& image, const Size3& radius) {
    return itkMorphology().dilate(image, radius);
}

BinaryImage withHolesFilled(const BinaryImage& image) {
    PerAxis<BinaryImage> filled;
    const auto fill = [&](Axis across) { return [&, across] { filled[across] = filledAcross(image, across); }; };
    tbb::parallel_invoke(fill(Axis::X), fill(Axis::Y), fill(Axis::Z));
    return std::move(filled.x) | filled.y | filled.z;
}

BinaryImage convexHull(const BinaryImage& image, Axis across) {
    const PlaneAxes plane = planeAxes(across);
    const Size3 strides = stridesOf(image.size);
    const std::int64_t lastColumn = image.size[plane.u] - 1;
    BinaryImage hull = filledImage(image.size, 0);
    for (std::int64_t slice = 0; slice < image.size[across]; ++slice) {
        const auto indexOf = [&](std::int64_t row, std::int64_t column) {
            return slice * strides[across] + row * strides[plane.v] + column * strides[plane.u];
        };
        std::vector<RowEnd> right;
        std::vector<RowEnd> mirroredLeft;
        for (std::int64_t row = 0; row < image.size[plane.v]; ++row) {
            std::int64_t first = lastColumn;
            std::int64_t last = -1;
            for (std::int64_t column = 0; column <= lastColumn; ++column) {
                if (image.values[indexOf(row, column)] != 0) {
                    first = std::min(first, column);
                    last = column;
                }
            }
            if (last >= 0) {
                right.push_back({row, last});
                mirroredLeft.push_back({row, lastColumn - first});
            }
        }
        if (right.empty()) {
            continue;
        }
        const std::vector<std::int64_t> lasts = hullColumns(right);
        const std::vector<std::int64_t> mirroredFirsts = hullColumns(mirroredLeft);
        for (std::int64_t row = 0; row < std::ssize(lasts); ++row) {
            for (std::int64_t column = lastColumn - mirroredFirsts[row]; column <= lasts[row]; ++column) {
                hull.values[indexOf(right.front().row + row, column)] = 1;
            }
        }
    }
    return hull;
}

BinaryImage boxImage(const Size3& size, const Box& box) {
    BinaryImage image = filledImage(size, 0);
    for (std::int64_t z = box.z.begin; z < box.z.end; ++z) {
        for (std::int64_t y = box.y.begin; y < box.y.end; ++y) {
            std::fill_n(image.values.begin() + (z * size.y + y) * size.x + box.x.begin, box.x.count(), 1);
        }
    }
    return image;
}

ConnectedComponents::ConnectedComponents(const BinaryImage& image)
    : m_size(image.size), m_labels(itkMorphology().connectedComponents(image)), m_voxelCounts(m_labels.count) {
    for (const std::uint32_t label : m_labels.labels) {
        if (label != 0) {
            ++m_voxelCounts[label - 1];
        }
    }
}

std::vector<double> ConnectedComponents::sharesIn(const BinaryImage& region) const {
    std::vector<double> shares(count());
    for (std::size_t index = 0; index < region.values.size(); ++index) {
        if (const std::uint32_t label = m_labels.labels[index]; label != 0 && region.values[index] != 0) {
            ++shares[label - 1];
        }
    }
    std::ranges::transform(shares, m_voxelCounts, shares.begin(),
                           [](double inside, std::int64_t all) { return inside / static_cast<double>(all); });
    return shares;
}

std::vector<Box> ConnectedComponents::boundingBoxes() const {
    std::vector boxes(count(), Box{{m_size.x, 0}, {m_size.y, 0}, {m_size.z, 0}});
    forEachVoxel(m_size, [&](const Size3& at, std::size_t index) {
        if (const std::uint32_t label = m_labels.labels[index]; label != 0) {
            for (const Axis axis : allAxes) {
                IndexRange& range = boxes[label - 1][axis];
                range = {std::min(range.begin, at[axis]), std::max(range.end, at[axis] + 1)};
            }
        }
    });
    return boxes;
}

BinaryImage ConnectedComponents::where(const std::function<bool(std::size_t)>& isKept) const {
    std::vector<std::uint8_t> valueOfLabel(count() + 1);
    for (std::size_t component = 0; component < count(); ++component) {
        valueOfLabel[component + 1] = isKept(component) ? 1 : 0;
    }
    BinaryImage kept = filledImage(m_size, 0);
    std::ranges::transform(m_labels.labels, kept.values.begin(),
                           [&](std::uint32_t label) { return valueOfLabel[label]; });
    return kept;
}

} // namespace raysum::morphology
