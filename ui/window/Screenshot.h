#pragma once

#include "ui/window/MainWindow.h"

namespace raysum {

// Both draw at exactly that size, whatever the screen's scale, with text and lines in proportion. They throw Error.
// `progress` is called between short steps, with the window as it was, and may handle events.

QImage renderView(View& view, QSize pixels, bool plain, const Progress& progress = ignoreProgress);

/// A plain window is the four plain views, two by two.
QImage renderWindow(MainWindow& window, QSize pixels, bool plain, const Progress& progress = ignoreProgress);

/// Handles events until `draw` has drawn the images of the session's state. `meanwhile` may throw to end that.
QImage drawWhenCurrent(const Session& session, const std::function<QImage()>& draw,
                       const std::function<void()>& meanwhile);

} // namespace raysum
