#pragma once

#include "core/display/Distribution.h"
#include "core/display/PictureLayout.h"
#include "core/reconstruction/Settings.h"

namespace raysum {

/// How a slice is to be reconstructed.
struct Rebuild {
    Filter filter = Filter::Ramp;
    bool difference = false;
    std::int64_t rowCount = 0; ///< How many of the sinogram's angles, from the first.

    bool operator==(const Rebuild&) const = default;
};

struct Rebuilt {
    Rebuild rebuild;
    double rmsError = 0;
};

/// A finished result, with all that a view needs to show it.
struct Picture {
    Request request;
    PictureLayout layout;
    std::shared_ptr<const Result> result;
    Pixels pixels;
    std::shared_ptr<const Distribution> distribution;
    Backend backend = Backend::Cpu;
    std::string deviceName;
    double projectionMs = 0;
    bool restricted = false; ///< Of selected voxels only.
    bool preview = false;    ///< From a reduced copy of the volume.
    std::optional<Rebuilt> rebuilt;
};

} // namespace raysum
