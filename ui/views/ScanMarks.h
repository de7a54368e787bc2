#pragma once

// What the views of images add for a measured scan. The view must have its image.

#include "ui/views/ImageView.h"

namespace raysum {

QString scanDetailText(const Session& session, ViewName view);
QString scanQuantityTitle(const Session& session, ViewName view);

/// The axis in the projection, and a picked stripe in the sinogram with its ring in the slice.
void drawScanMarks(const AnnotationPainter& annotator, const Viewport& viewport, const Session& session, ViewName view);

/// In the projection, on the screen. It runs from the top of the viewport's area to its bottom.
QLineF axisLine(const Session& session, const Viewport& viewport);
bool gripsAxis(const Session& session, const Viewport& viewport, const QPointF& position);

namespace gesture {

/// In tenths of a column. A `fine` drag moves it by one for each pixel.
Drag moveAxis(Session& session, const Viewport& viewport, const QPointF& from, bool fine);
/// Through the measured views.
Drag stepAngle(Session& session, const QPointF& from);

} // namespace gesture

} // namespace raysum
