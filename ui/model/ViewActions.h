#pragma once

#include "ui/model/Session.h"

/// Changes to how the views show their images.
namespace raysum::edit {

void setPresenting(Session& session, bool presenting);
void toggleMaximized(Session& session);
void zoomCamera(Session& session, double factor);
void changeDisplay(Session& session, ViewName view, const std::function<void(DisplaySettings&)>& change);
void setWindow(Session& session, ViewName view, const Interval& window);

} // namespace raysum::edit
