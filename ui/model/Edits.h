#pragma once

#include "ui/model/Session.h"

/// Changes of the view state that more than one control makes, and that touch more than one option.
namespace raysum::edit {

void lookAlong(Session& session, Axis axis);
void lookFrom(Session& session, Side side);
void turnTo(Session& session, double angleDeg);
void turnAbout(Session& session, Axis about);

/// Clamps the index to the volume.
void goToSlice(Session& session, std::int64_t slice);

} // namespace raysum::edit
