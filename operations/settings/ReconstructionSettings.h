#pragma once

#include "core/reconstruction/FilterType.h"
#include "operations/settings/ScanSettings.h"

namespace raysum {

enum class ReconstructionMethod : std::uint8_t { Fbp, Sirt };

/// The last two are for SIRT.
struct MethodSettings {
    ReconstructionMethod kind = ReconstructionMethod::Fbp;
    int iterations = 50;
    bool nonNegative = false;

    bool operator==(const MethodSettings&) const = default;
};

/// The window's reconstruction of the current slice.
struct ReconstructionSettings {
    bool isShown = false;
    FilterType filter = FilterType::Ramp;
    bool showsDifference = false;
    bool buildsUp = false; ///< It stops at the current angle, also while the sweep is paused.
    MethodSettings method;

    bool operator==(const ReconstructionSettings&) const = default;
};

struct CenterOfRotation {
    std::optional<double> offset; ///< In columns from the middle one. Without it, it is searched for.

    bool operator==(const CenterOfRotation&) const = default;
};

/// The slices that `reconstruct` makes. What is unset comes from the file.
struct SliceSettings {
    FilterType filter = FilterType::Ramp;
    MethodSettings method;
    std::optional<std::int64_t> size;
    std::optional<Vec3> spacingMm;
    std::optional<IndexRange> range;
};

/// How its projections were taken. What is unset comes from the file, and the last three are for a measured scan.
struct AcquisitionSettings {
    AngleSettings angles;
    std::optional<std::int64_t> columnCount;
    std::optional<double> pitchMm;
    std::optional<CenterOfRotation> center;
    std::optional<Axis> rotationAxis;
    BeamSettings beam;
    ScanArtifacts artifacts;
};

void addOptions(OptionList& list, ReconstructionSettings& reconstruction);
void addOptions(OptionList& list, SliceSettings& slices);
void addOptions(OptionList& list, AcquisitionSettings& acquisition);

} // namespace raysum
