#include "ui/views/Gestures.h"

#include "core/NumberText.h"
#include "operations/scan/Slab.h"
#include "ui/model/ScanActions.h"

#include <cmath>

namespace raysum::gesture {
namespace {

constexpr double pixelsPerWindow = 250;

} // namespace

Drag pan(Session& session, const ImageView& view, const QPointF& from) {
    return {[&session, name = view.name(), start = view.viewport(), from](const QPointF& to) {
        edit::changeDisplay(session, name, [&](DisplaySettings& display) { display.zoom = start.zoomed(1, from, to); });
    }};
}

Drag windowAndLevel(Session& session, const ImageView& view, const QPointF& from) {
    const Interval start = resolveColorMapping(session.state().views[view.name()], *view.displayImage()->valueSample,
                                               view.displayImage()->request, session.volume())
                               .window;
    const auto move = [&session, name = view.name(), start, from](const QPointF& to) {
        const QPointF moved = (to - from) / pixelsPerWindow;
        edit::setWindow(
            session, name,
            centeredOn(start.middle() - moved.y() * start.width(), start.width() * std::exp(1.5 * moved.x())));
    };
    return {move, [] {}};
}

Drag movePoint(Session& session, const ImageView& view) {
    return {[&session, viewport = view.viewport()](const QPointF& to) {
        edit::pickPoint(session, viewport.positionMm(to) + sliceCenterMm(session.scan(), session.volume()));
    }};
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
