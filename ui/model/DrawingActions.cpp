#include "ui/model/DrawingActions.h"

#include "core/NumberText.h"
#include "ui/model/ShownLayers.h"
#include "ui/model/SourceActions.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace raysum::edit {
namespace {

Stroke::Point strokePointAt(const Session& session, const Vec3& positionMm) {
    const Vec3 voxel = session.geometry().volumeToIndex(positionMm);
    const auto along = [&](Axis axis) {
        return toTenths(std::clamp(voxel[axis], 0.0, static_cast<double>(session.volume().size()[axis] - 1)));
    };
    const auto [u, v] = planeAxes(session.scan().rotationAxis);
    return {along(u), along(v)};
}

Vec3 voxelOf(const Session& session, const Stroke::Point& point) {
    const auto [u, v] = planeAxes(session.scan().rotationAxis);
    Vec3 voxel;
    voxel[u] = point.column;
    voxel[v] = point.row;
    return voxel;
}

/// The values that the slice shows as black and as white. An empty slice has room for 1 above its value.
Interval paintWindow(const Session& session) {
    const Layer& channel = session.document().activeLayer();
    const DisplayImage* slice = imageOf(session, ViewName::Slice, channel);
    if (slice == nullptr) {
        return session.state().views.slice.window.value_or(Interval{0, 1});
    }
    if (slice->valueSample->isFlat() && !session.state().views.slice.window) {
        const double value = slice->result->valueAt(0);
        return std::isfinite(value) ? Interval{value, value + std::max(1.0, std::abs(value))} : Interval{0, 1};
    }
    const Interval window = colorMappingOf(session, ViewName::Slice, channel, *slice).window;
    return {roundedFor(window.low, window.width()), roundedFor(window.high, window.width())};
}

Stroke strokeOf(const Session& session, Tool tool, const Interval& window) {
    const auto [u, v] = planeAxes(session.scan().rotationAxis);
    const double widthMm =
        std::max(voxelAxis(session.geometry(), u).lengthMm(), voxelAxis(session.geometry(), v).lengthMm());
    const double voxelMm = std::max(session.geometry().spacingMm[u], session.geometry().spacingMm[v]);
    const auto radius = [&](double share) { return roundedFor(std::max(voxelMm, share * widthMm), voxelMm); };
    switch (tool) {
    case Tool::Erase:
        return {session.volume().hounsfield ? airHounsfield : 0, radius(1.0 / 24)};
    case Tool::Bead:
        return {window.high, radius(1.0 / 32)};
    case Tool::Disc:
        return {window.middle(), radius(1.0 / 8)};
    default:
        return {window.high, radius(1.0 / 64)};
    }
}

std::optional<std::size_t> uppermostDisc(const Session& session, const std::function<bool(const Stroke&)>& fits) {
    const Drawing& drawing = session.state().source.drawing;
    for (std::size_t index = canDraw(session) ? drawing.size() : 0; index-- > 0;) {
        if (drawing[index].isDisc() && fits(drawing[index])) {
            return index;
        }
    }
    return std::nullopt;
}

} // namespace

bool canDraw(const Session& session) {
    return !session.showsScan() && drawingAxis(session.volume().size()) == session.scan().rotationAxis;
}

void startDrawing(Session& session, Tool tool) {
    const bool drewAlready = canDraw(session) && (draws(session.tool()) || !session.state().source.drawing.empty());
    session.setTool(tool);
    if (drewAlready) {
        return;
    }
    ViewerState state = session.state();
    state.views.slice.window = paintWindow(session);
    state.views.hidden = {ViewName::Volume, ViewName::Projection};
    state.views.maximized.reset();
    state.reconstruction.isShown = true;
    const ResolvedScan& scan = session.scan();
    const std::optional<Axis> flat = drawingAxis(session.volume().size());
    if (flat != scan.rotationAxis) {
        state.scan.direction = Orbit{scan.angleDeg};
        state.scan.sinogramSlices = std::int64_t{1};
        state.scan.rotationAxis = flat.value_or(scan.rotationAxis);
        state.scan.slice.reset();
    }
    if (flat && !state.layers.allChannels) {
        session.change([&](ViewerState& changed) { changed = state; });
        return;
    }
    Box slice = wholeBox(session.volume().size());
    slice[scan.rotationAxis] = {scan.slice, scan.slice + 1};
    SourceSettings source = flat ? state.source : croppedTo(session, slice);
    if (std::exchange(state.layers.allChannels, false)) { // A stroke has one value.
        source.channel = session.document().activeChannel();
        state.layers.channels.clear();
    }
    session.open(withSource(state, source));
}

void beginStroke(Session& session, const Vec3& positionMm) {
    const Interval window = paintWindow(session);
    Stroke stroke = strokeOf(session, session.tool(), window);
    const bool isDisc = session.tool() == Tool::Bead || session.tool() == Tool::Disc;
    stroke.points.assign(isDisc ? 1 : 2, strokePointAt(session, positionMm)); // A dab of paint is not to be dragged.
    session.change([&](ViewerState& state) {
        state.source.drawing.push_back(stroke);
        state.views.slice.window = window; // Or the next stroke would get another value.
    });
}

void extendStroke(Session& session, const Vec3& positionMm) {
    const Stroke::Point point = strokePointAt(session, positionMm);
    session.change([&](ViewerState& state) {
        if (state.source.drawing.empty()) {
            return;
        }
        std::vector<Stroke::Point>& points = state.source.drawing.back().points;
        if (std::hypot(point.column - points.back().column, point.row - points.back().row) >= 1) {
            points.push_back(point);
        }
    });
}

std::optional<std::size_t> discAt(const Session& session, const Vec3& positionMm) {
    return uppermostDisc(session, [&](const Stroke& disc) {
        return length(session.geometry().indexToVolume(voxelOf(session, disc.points.front())) - positionMm) <=
               disc.radiusMm;
    });
}

std::optional<std::size_t> markedDisc(const Session& session) {
    return uppermostDisc(session, [&](const Stroke& disc) {
        return session.state().cursor.point == voxelOf(session, disc.points.front());
    });
}

bool isOfCurrentTool(const Session& session, std::size_t disc) {
    return session.state().source.drawing.at(disc).radiusMm == strokeOf(session, session.tool(), {}).radiusMm;
}

void moveDisc(Session& session, std::size_t index, const Vec3& positionMm) {
    const Stroke::Point center = strokePointAt(session, positionMm);
    session.change([&](ViewerState& state) {
        if (index < state.source.drawing.size()) {
            state.source.drawing[index].points = {center};
            state.cursor.point = voxelOf(session, center);
        }
    });
}

} // namespace raysum::edit
