#pragma once

#include "ui/model/Session.h"

/// Drawing a phantom in the slice. Positions are in volume coordinates.
namespace raysum::edit {

/// Whether the volume is the one slice that the window shows.
bool canDraw(const Session& session);

/// Takes up a tool that draws(). Of a volume it keeps only the current slice, beside its sinogram and reconstruction.
void startDrawing(Session& session, Tool tool);

/// Begins a stroke of the current tool, or puts its disc there.
void beginStroke(Session& session, const Vec3& positionMm);
void extendStroke(Session& session, const Vec3& positionMm);

/// The index of the uppermost disc there.
std::optional<std::size_t> discAt(const Session& session, const Vec3& positionMm);
/// That of the disc whose centre is the marked point.
std::optional<std::size_t> markedDisc(const Session& session);
bool isOfCurrentTool(const Session& session, std::size_t disc);
/// Also marks its centre, so that the sinogram shows its curve.
void moveDisc(Session& session, std::size_t index, const Vec3& positionMm);

} // namespace raysum::edit
