#pragma once

#include "ui/figures/Figure.h"
#include "ui/window/MainWindow.h"

namespace raysum {

inline constexpr PixelSize defaultWindowSize{1400, 900};
inline constexpr PixelSize defaultViewSize{1000, 800};

// Both wait for the session's images, and draw at exactly the size asked for, whatever the screen's scale. They throw
// Error. `progress` is called between short steps, and may handle events or throw.

/// A view, or a sheet of it.
Figure drawFigure(Session& session, View& view, const FigureRequest& request,
                  const Progress& progress = ignoreProgress);

/// The same for the view that the request names, or the whole window. A plain window is the four plain views, two by
/// two.
Figure drawFigure(MainWindow& window, const FigureRequest& request, const Progress& progress = ignoreProgress);

} // namespace raysum
