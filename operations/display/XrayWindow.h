#pragma once

#include "operations/settings/ViewerSettings.h"

// Like film, an X-ray's automatic contrast is logarithmic. A given window keeps the scale that its look states.
namespace raysum {

inline bool showsXray(ProjectionMode mode, ViewName view) {
    return mode == ProjectionMode::Xray && view != ViewName::Slice && !isDerivedFromSlice(view);
}

inline bool wantsLogOfValues(const DisplaySettings& display, bool isXray) {
    return display.colors.logOfValues || (isXray && !display.window);
}

/// In either way.
inline bool isLogarithmic(const DisplaySettings& display, bool isXray) {
    return display.colors.logarithmic || wantsLogOfValues(display, isXray);
}

/// Fixes the window, or without one makes it automatic. An X-ray's image does not jump, and leaves no scale behind.
inline void putWindow(DisplaySettings& display, const std::optional<Interval>& window, bool isXray) {
    if (isXray && display.window.has_value() != window.has_value()) {
        display.colors.logOfValues = window.has_value();
        display.colors.logarithmic = false;
    }
    display.window = window;
}

} // namespace raysum
