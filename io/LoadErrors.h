#pragma once

#include "core/Error.h"
#include "core/image/Box.h"

#include <string>

namespace raysum {

// Failures to open that other options can mend, so that the window can offer them.

/// A file of no known format, which may be voxels without a header.
class UnknownFormat : public Error {
public:
    using Error::Error;
};

/// A sound file whose voxels do not fit in memory.
class VolumeTooLarge : public Error {
public:
    struct Sizes {
        Size3 size; ///< Before any crop.
        int bytesPerVoxel = 1;
        int bytesPerDownsampledVoxel = 4;
        std::int64_t availableBytes = 0;
        int fittingDownsample = 2; ///< For the crop that was asked for.
    };

    VolumeTooLarge(const std::string& message, const Sizes& sizes) : Error(message), m_sizes(sizes) {}

    [[nodiscard]] const Sizes& sizes() const { return m_sizes; }

private:
    Sizes m_sizes;
};

} // namespace raysum
