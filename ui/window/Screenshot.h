#pragma once

#include "ui/window/MainWindow.h"

namespace raysum {

// Both draw at exactly that size, whatever the screen's scale, with text and lines in proportion. They throw Error.

QImage renderView(View& view, QSize pixels, bool plain);
QImage renderWindow(MainWindow& window, QSize pixels);

} // namespace raysum
