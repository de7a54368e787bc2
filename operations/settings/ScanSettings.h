#pragma once

#include "core/image/PatientOrientation.h"
#include "core/preprocessing/ScanArtifacts.h"
#include "core/projection/AttenuationModel.h"
#include "operations/settings/AngleSettings.h"

namespace raysum {

/// Rays along a storage axis, or along the one that faces a side of the patient.
struct AlongAxis {
    std::variant<Axis, AnatomicalDirection> axis;
    std::optional<IndexRange> slab;
    std::optional<double> angleDeg; ///< Of the sinogram's marked row, where the rays run along the rotation axis.

    /// False for a side, whose axis depends on the volume.
    [[nodiscard]] bool runsAlong(Axis other) const { return axis == decltype(axis)(other); }

    bool operator==(const AlongAxis&) const = default;
};

/// Rays at an angle about the rotation axis or, for a C-arm, about the patient.
struct Orbit {
    std::optional<double> angleDeg; ///< 0 without one.
    std::optional<Interval> depthMm;
    std::optional<FreeView> freeView;

    bool operator==(const Orbit&) const = default;
};

/// Without one, the viewer picks a direction that suits the volume.
using Direction = std::variant<std::monostate, AlongAxis, Orbit>;

std::optional<double> angleOf(const Direction& direction);
std::optional<FreeView> freeViewOf(const Direction& direction);
bool isCArm(const Direction& direction);
/// Turns any other direction into an orbit at its angle, with no slab.
Orbit& makeOrbit(Direction& direction);
bool hasSlab(const Direction& direction);
void clearSlab(Direction& direction);

struct Background {
    std::optional<double> level; ///< None leaves the values as they are.

    bool operator==(const Background&) const = default;
};

struct DetectorSettings {
    std::optional<std::int64_t> columnCount;
    std::optional<double> pitchMm;
    std::optional<double> centerOffset; ///< 0 without one, but the axis of a measured scan is then searched for.

    bool operator==(const DetectorSettings&) const = default;
};

struct BeamSettings {
    BeamKind kind = BeamKind::Parallel;
    std::optional<double> sourceDistanceMm;
    std::optional<double> detectorDistanceMm;
    std::optional<std::int64_t> rowCount;
    std::optional<Vec3> isocenter; ///< In voxel indices.

    bool operator==(const BeamSettings&) const = default;
};

enum class Units : std::uint8_t { Hounsfield, Attenuation };

struct XraySettings {
    /// Without either, Hounsfield units are recognised, and other values get an estimated model.
    std::variant<std::monostate, Units, AttenuationModel> values;
    double muWaterPerMm = 0.02;
    double boneGain = 1;

    bool operator==(const XraySettings&) const = default;
};

/// The rays of the projection and of the sinogram. What is unset depends on the volume: see resolveScan().
struct ScanSettings {
    Direction direction;
    std::optional<Axis> rotationAxis;
    ProjectionMode mode = ProjectionMode::Sum;
    std::optional<Background> background;
    XraySettings xray;
    DetectorSettings detector;
    BeamSettings beam;

    std::optional<std::int64_t> slice;
    std::variant<std::int64_t, IndexRange> sinogramSlices = std::int64_t{1}; ///< So many around `slice`, or these.
    bool allSlices = false;                                                  ///< A sinogram for each, and no sum.
    AngleSettings angles;
    ScanArtifacts artifacts;

    bool operator==(const ScanSettings&) const = default;
};

void addOptions(OptionList& list, ScanSettings& scan);

} // namespace raysum
