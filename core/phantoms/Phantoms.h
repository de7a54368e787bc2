#pragma once

#include "core/compute/Progress.h"
#include "core/display/Rgb.h"
#include "core/image/Volume.h"

namespace raysum {

struct PhantomInfo {
    std::string_view name;  ///< As in phantom:NAME.
    std::string_view title; ///< For menus.
};

std::vector<PhantomInfo> phantoms();

/// Whether a source has the form phantom:NAME[:SIZE].
bool isPhantom(std::string_view source);

struct PhantomChannel {
    std::string_view name;
    Rgb color = 0;
};

/// Both are empty for a phantom of one frame.
struct PhantomFrames {
    std::vector<PhantomChannel> channels;
    std::vector<double> timesS;
};

/// Throws UsageError for an unknown name.
PhantomFrames framesOfPhantom(std::string_view source);

/// From frame to frame, the channel runs fastest. Throws UsageError for an unknown name or a bad size.
Volume makePhantom(std::string_view source, const Progress& progress, int frame = 0);

} // namespace raysum
