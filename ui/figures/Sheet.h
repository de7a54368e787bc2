#pragma once

#include "ui/figures/Figure.h"
#include "ui/views/ImageView.h"

namespace raysum {

inline constexpr PixelSize defaultSheetSize{1600, 0};

/// A view at several angles, slices or time points, with one contrast and one scale. It handles events while it waits
/// for images, and leaves the session as it found it. Throws Error, or what `progress` throws.
Figure drawSheet(Session& session, ImageView& view, const FigureRequest& request, const Progress& progress);

} // namespace raysum
