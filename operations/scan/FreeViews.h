#pragma once

#include "operations/scan/ResolvedScan.h"

namespace raysum {

/// The C-arm pose whose picture shows the patient from a side: head up, or from the head or the feet face up.
Orbit cArmPoseFrom(AnatomicalDirection side);

/// The side that a direction shows, if it is such a pose.
std::optional<AnatomicalDirection> sideOfCArmPose(const Direction& direction);

/// Whether the storage axis that stands for a side lies more than 2 degrees from it.
bool isObliqueTo(AnatomicalDirection side, const Orientation& orientation);

/// What to say where `--from` takes such an axis. Empty otherwise.
std::string obliqueSideWarning(const Direction& direction, const VolumeInfo& volume);

/// Turns such a side into its C-arm pose. The settings stay as they are with a slab of slices, a median or a fan.
ScanSettings withTrueSide(ScanSettings settings, const VolumeInfo& volume);

/// Fills in the rays and the detector of a free view, in a scan that is otherwise complete. Throws UsageError.
void resolveFreeView(ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume);

} // namespace raysum
