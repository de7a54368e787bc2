#pragma once

#include "ui/views/ImageView.h"

/// What the mouse does in every view of an image. `from` is where the button went down.
namespace raysum::gesture {

Drag pan(Session& session, const ImageView& view, const QPointF& from);

/// Right widens the window, and up raises its level.
Drag windowAndLevel(Session& session, const ImageView& view, const QPointF& from);

/// For a view of the current slice.
/// A drawn disc that is pressed, or that holds the point, goes with it.
Drag movePoint(Session& session, const ImageView& view, const QPointF& from);

/// With a tool that draws(), in a volume that can be drawn in.
Drag draw(Session& session, const ImageView& view, const QPointF& from);

Drag drawLine(Session& session, const ImageView& view, const QPointF& from);

} // namespace raysum::gesture
