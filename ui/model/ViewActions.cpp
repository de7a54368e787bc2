#include "ui/model/ViewActions.h"

#include "core/NumberText.h"
#include "operations/display/XrayWindow.h"
#include "ui/model/DisplayInvalidation.h"
#include "ui/model/LayerActions.h"

#include <algorithm>
#include <cmath>

namespace raysum::edit {

void setPresenting(Session& session, bool presenting) {
    session.setAppearance({session.appearance().theme, presenting, session.appearance().demo && presenting});
    session.setPlaying(presenting);
}

void toggleMaximized(Session& session) {
    session.change([&](ViewerState& state) {
        state.views.maximized = state.views.maximized ? std::nullopt : std::optional(session.activeView());
    });
}

void zoomCamera(Session& session, double factor) {
    session.change([&](ViewerState& state) {
        state.views.camera.zoom = roundedFor(std::clamp(state.views.camera.zoom * factor, 0.3, 20.0), 1);
    });
}

void changeDisplay(Session& session, ViewName view, const std::function<void(DisplaySettings&)>& change) {
    session.change([&](ViewerState& state) {
        DisplaySettings& display = state.views[view];
        const std::optional<Interval> before = display.window;
        change(display);
        putWindow(display, std::exchange(display.window, before), showsXray(state.scan.mode, view));
    });
}

void setWindow(Session& session, ViewName view, const Interval& window) {
    const Interval rounded{roundedFor(window.low, window.width()), roundedFor(window.high, window.width())};
    if (rounded.width() > 0 && std::isfinite(rounded.width())) {
        setLayerWindow(session, view, rounded);
    }
}

} // namespace raysum::edit
