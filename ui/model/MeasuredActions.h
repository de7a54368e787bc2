#pragma once

#include "ui/model/Session.h"

/// What the user does with a measured scan. All but returnToScan() need a session that shows one.
namespace raysum::edit {

/// Kept on the detector, and rounded to hundredths.
void setAxisColumn(Session& session, double column);
/// Searches in the background, and says what came of it.
void findAxis(Session& session);
/// The sinogram follows, unless it is raw.
void setRingRemoval(Session& session, bool on);
/// A measured fan or cone that has no distances yet gets some that suit its detector.
void setScanBeam(Session& session, BeamKind kind);

/// Reconstructs all slices in the background, and then shows them as a volume.
void reconstructScan(Session& session);
/// From that volume, with the settings that it was made with.
void returnToScan(Session& session);
/// Takes the pictures as the slices of a volume.
void openScanAsVolume(Session& session);

} // namespace raysum::edit
