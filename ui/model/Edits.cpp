#include "ui/model/Edits.h"

#include <algorithm>

namespace raysum::edit {
namespace {

void lookAlong(Session& session, Axis axis, std::optional<Side> side) {
    session.setPlaying(false);
    session.change([&](Options& options) {
        if (session.setup().axis != axis) {
            options.slab.reset();
        }
        options.angleDeg = session.setup().angleDeg;
        options.from = side;
        options.axis = side ? std::nullopt : std::optional(axis);
    });
}

} // namespace

void lookAlong(Session& session, Axis axis) {
    lookAlong(session, axis, std::nullopt);
}

void lookFrom(Session& session, Side side) {
    if (const auto& orientation = session.volume().orientation) {
        lookAlong(session, axisFacing(*orientation, side), side);
    }
}

void turnTo(Session& session, double angleDeg) {
    session.change([&](Options& options) {
        options.slab.reset();
        options.from.reset();
        options.axis.reset();
        options.angleDeg = angleDeg;
    });
}

void turnAbout(Session& session, Axis about) {
    session.change([&](Options& options) {
        if (about != session.setup().about) {
            options.about = about;
            options.slice.reset();
        }
    });
}

void goToSlice(Session& session, std::int64_t slice) {
    const std::int64_t count = session.volume().size()[session.setup().about];
    session.change([&](Options& options) { options.slice = std::clamp<std::int64_t>(slice, 0, count - 1); });
}

} // namespace raysum::edit
