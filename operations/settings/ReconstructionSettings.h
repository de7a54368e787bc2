#pragma once

#include "core/reconstruction/FilterType.h"
#include "operations/settings/AngleSettings.h"

namespace raysum {

/// The window's reconstruction of the current slice.
struct ReconstructionSettings {
    bool isShown = false;
    FilterType filter = FilterType::Ramp;
    bool showsDifference = false;
    bool buildsUp = false; ///< It stops at the current angle, also while the sweep is paused.

    bool operator==(const ReconstructionSettings&) const = default;
};

struct CenterOfRotation {
    std::optional<double> offset; ///< In columns from the middle one. Without it, it is searched for.

    bool operator==(const CenterOfRotation&) const = default;
};

/// How a saved sinogram is reconstructed. What is unset comes from its file.
struct FbpSettings {
    FilterType filter = FilterType::Ramp;
    std::optional<std::int64_t> size;
    std::optional<Vec3> spacingMm;
    AngleSettings angles;
    std::optional<std::int64_t> columnCount;
    std::optional<double> pitchMm;
    std::optional<CenterOfRotation> center;
};

void addOptions(OptionList& list, ReconstructionSettings& reconstruction);
void addOptions(OptionList& list, FbpSettings& fbp);

} // namespace raysum
