#pragma once

#include "core/display/Distribution.h"
#include "core/display/PictureLayout.h"

namespace raysum {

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
};

} // namespace raysum
