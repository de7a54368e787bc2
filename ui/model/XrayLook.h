#pragma once

#include "core/options/Options.h"

// Like film, an X-ray's automatic contrast is logarithmic. A given window keeps the scale that its look states.
namespace raysum {

inline bool showsXray(Mode mode, ViewName view) {
    return mode == Mode::Xray && view != ViewName::Slice && view != ViewName::Reconstruction;
}

inline bool isLogarithmic(const Look& look, bool isXray) {
    return look.shading.logarithmic || (isXray && !look.window);
}

/// Fixes the window, or without one makes it automatic. An X-ray's picture does not jump, and leaves no scale behind.
inline void putWindow(Look& look, const std::optional<Interval>& window, bool isXray) {
    if (isXray && look.window.has_value() != window.has_value()) {
        look.shading.logarithmic = window.has_value();
    }
    look.window = window;
}

} // namespace raysum
