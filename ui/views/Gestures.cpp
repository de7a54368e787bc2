#include "ui/views/Gestures.h"

#include "core/NumberText.h"
#include "operations/display/WindowLevel.h"
#include "operations/scan/Slab.h"
#include "ui/model/DrawingActions.h"
#include "ui/model/LayerActions.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ShownLayers.h"
#include "ui/model/ViewActions.h"

#include <cmath>

namespace raysum::gesture {
namespace {

constexpr double pixelsPerWindow = 250;

Drag moveDisc(Session& session, const Viewport& viewport, std::size_t disc) {
    return {[&session, viewport, disc](const QPointF& to) { edit::moveDisc(session, disc, viewport.positionMm(to)); }};
}

} // namespace

Drag pan(Session& session, const ImageView& view, const QPointF& from) {
    return {[&session, name = view.name(), start = view.viewport(), from](const QPointF& to) {
        edit::changeDisplay(session, name, [&](DisplaySettings& display) { display.zoom = start.zoomed(1, from, to); });
    }};
}

Drag windowAndLevel(Session& session, const ImageView& view, const QPointF& from) {
    const Layer& layer = contrastLayer(session, view.name());
    const DisplayImage* image = imageOf(session, view.name(), layer);
    if (image == nullptr) {
        return {};
    }
    const ResolvedColorMapping start = colorMappingOf(session, view.name(), layer, *image);
    const auto move = [&session, name = view.name(), values = image->valueSample, start, from](const QPointF& to) {
        const QPointF moved = (to - from) / pixelsPerWindow;
        const Interval window = draggedWindow(start, *values, moved.x(), -moved.y());
        if (!std::isfinite(window.width()) || window.width() <= 0) {
            return;
        }
        if (contrastIsOfStyle(session, name)) {
            edit::setLayerWindow(session, name, window);
            return;
        }
        edit::changeDisplay(session, name, [&](DisplaySettings& display) {
            display.window = window;
            // The scale stays what it was, also where the window comes to lie above 0.
            display.colors.logarithmic = start.colors.logarithmic;
            display.colors.logOfValues = start.colors.logOfValues;
        });
    };
    return {move, [] {}};
}

Drag movePoint(Session& session, const ImageView& view, const QPointF& from) {
    const Viewport viewport = view.viewport();
    const std::optional<std::size_t> pressed = edit::discAt(session, viewport.positionMm(from));
    if (const std::optional<std::size_t> disc = pressed ? pressed : edit::markedDisc(session)) {
        return moveDisc(session, viewport, *disc);
    }
    return {[&session, viewport](const QPointF& to) {
        edit::pickPoint(session, viewport.positionMm(to) + sliceCenterMm(session.scan(), session.volume()));
    }};
}

Drag draw(Session& session, const ImageView& view, const QPointF& from) {
    const Viewport viewport = view.viewport();
    const bool placesDisc = session.tool() == Tool::Bead || session.tool() == Tool::Disc;
    // A bead may be put into a disc.
    if (const std::optional<std::size_t> disc = edit::discAt(session, viewport.positionMm(from));
        disc && placesDisc && (session.tool() == Tool::Disc || edit::isOfCurrentTool(session, *disc))) {
        return moveDisc(session, viewport, *disc);
    }
    edit::beginStroke(session, viewport.positionMm(from));
    if (placesDisc) {
        return moveDisc(session, viewport, session.state().source.drawing.size() - 1);
    }
    return {[&session, viewport](const QPointF& to) { edit::extendStroke(session, viewport.positionMm(to)); }};
}

Drag drawLine(Session& session, const ImageView& view, const QPointF& from) {
    const auto setLine = [&session, name = view.name()](const std::optional<ProfileLine>& line) {
        edit::changeDisplay(session, name, [&](DisplaySettings& display) { display.line = line; });
    };
    const auto move = [=, viewport = view.viewport()](const QPointF& to) {
        const QPointF start = viewport.toData(from);
        const QPointF end = viewport.toData(to);
        setLine(ProfileLine{toTenths(start.x()), toTenths(start.y()), toTenths(end.x()), toTenths(end.y())});
    };
    return {move, [=] { setLine(std::nullopt); }};
}

} // namespace raysum::gesture
