#pragma once

#include "io/ImageReader.h"

namespace raysum {

/// A source that may be able to give some rows of its slices without reading the others.
class RowReader : public ImageReader {
public:
    using ImageReader::ImageReader;

    /// The size of the boxes that are read as a whole. None for a layout that only gives whole slices.
    [[nodiscard]] virtual std::optional<Size3> readUnit() = 0;

    /// Fills `voxels` with these rows of each slice, in this machine's byte order. Only if there is a readUnit().
    virtual void readRows(Frame frame, IndexRange rows, IndexRange slices, std::byte* voxels) = 0;
};

inline std::optional<Size3> readUnitOf(ImageReader& reader) {
    auto* const rows = dynamic_cast<RowReader*>(&reader);
    return rows != nullptr ? rows->readUnit() : std::nullopt;
}

} // namespace raysum
