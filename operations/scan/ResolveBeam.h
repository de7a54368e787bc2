#pragma once

#include "operations/scan/ResolvedScan.h"

namespace raysum {

/// The radii that a beam's distances go by.
struct SweptRadii {
    double aboutCenterMm = 0;
    double aboutIsocenterMm = 0;
    double atAnyElevationMm = 0;
};

/// Of the source and the detector. Throws UsageError if either lies inside the circle that the volume turns in.
void resolveDistances(Beam& beam, const BeamSettings& settings, const SweptRadii& radii, const VolumeInfo& volume);

/// How far from its middle a detector shows things. What lies close to the source would make it grow without bound, so
/// nothing counts as magnified more than three times as much as the isocentre.
struct ConeShadow {
    Beam beam;

    /// Of a circle about the isocentre.
    [[nodiscard]] double ofCircle(double radiusMm) const;
    [[nodiscard]] double ofPoint(double asideMm, double towardsSourceMm) const;
    [[nodiscard]] bool isCapped(double towardsSourceMm) const;
};

std::string closeSourceNote();

/// The fewest cells that reach `halfMm` to both sides, and are odd or even as `voxelCount` is.
double coveringCount(double halfMm, double pitchMm, std::int64_t voxelCount);

/// Throws UsageError.
void requireSensibleDetector(double bins, double rows, double centerOffset = 0);

Vec3 isocenterMmOf(const BeamSettings& settings, const VolumeInfo& volume);

/// Fills in the beam, the detector and the sinogram's rows of a fan or a cone, in a scan that is otherwise complete.
/// Throws UsageError for an impossible geometry.
void resolveBeam(ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume);

/// Turns a fan or a cone that is to look from a side to that angle. The settings stay as they are for parallel rays,
/// with a slab or a median, and for a side that lies along the rotation axis.
ScanSettings withBeamTurnedToSide(ScanSettings settings, const VolumeInfo& volume);

} // namespace raysum
