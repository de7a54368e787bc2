#include "ui/model/Edits.h"

#include "core/NumberText.h"
#include "core/display/Slab.h"
#include "ui/model/StaleLooks.h"
#include "ui/model/XrayLook.h"

#include <algorithm>
#include <cmath>

namespace raysum::edit {
namespace {

void putSlice(Options& options, const Volume& volume, Axis about, std::optional<Axis> axis, std::int64_t slice) {
    const std::int64_t count = volume.size()[about];
    options.slice = std::clamp<std::int64_t>(slice, 0, count - 1);
    if (options.slab && axis == about) {
        options.slab = rangeAround(*options.slice, options.slab->count(), count);
    }
    if (options.point) {
        (*options.point)[about] = static_cast<double>(*options.slice);
    }
}

/// Sets the slab of rays along `axis`, or else at an angle.
void putSlab(Options& options, const Session& session, std::optional<Axis> axis, const std::optional<Interval>& mm) {
    options.slab.reset();
    options.depthMm.reset();
    if (mm && axis) {
        options.slab = slicesIn(voxelAxis(session.volume(), *axis), *mm);
    } else if (mm) {
        const double stepMm = std::min(session.setup().plane.suMm, session.setup().plane.svMm);
        const double halfMm = std::max(mm->width(), stepMm) / 2;
        options.depthMm = {roundedFor(mm->middle() - halfMm, stepMm), roundedFor(mm->middle() + halfMm, stepMm)};
    }
}

/// Gives new rays a slab as thick as the old one, through the marked point or else the old slab's centre.
void carrySlab(Options& options, const Session& session, std::optional<Axis> axis, const Vec3& direction) {
    if (!hasSlab(options) || (axis && axis == session.setup().axis)) {
        return;
    }
    const Slab slab = slabOf(session.setup(), session.volume());
    double centreMm = slab.mm.middle() * dot(slab.along.direction, direction);
    if (options.point && std::abs(dot(slab.along.direction, direction)) < 0.99) {
        centreMm = dot(positionMm(session.volume(), *options.point), direction);
    }
    if (axis == session.setup().about) {
        centreMm = voxelAxis(session.volume(), *axis).mmAt(static_cast<double>(session.setup().slice));
    }
    putSlab(options, session, axis, centredOn(centreMm, slab.mm.width()));
}

void putAxis(Options& options, const Session& session, Axis axis, std::optional<Side> side) {
    carrySlab(options, session, axis, unitVector(axis));
    options.rayMm.reset();
    options.angleDeg = session.setup().angleDeg;
    options.from = side;
    options.axis = side ? std::nullopt : std::optional(axis);
}

void putAngle(Options& options, Session& session, double angleDeg) {
    if (options.mode == Mode::Median) {
        options.mode = Mode::Mean;
        session.report(Severity::Note, Session::tr("There is no median at an angle, so this is the mean"));
    }
    if (const Setup& setup = session.setup(); setup.axis) { // From then on the slab turns with the rays.
        carrySlab(options, session, std::nullopt, depthDirection(setup.about, setup.angleDeg));
    }
    options.from.reset();
    options.axis.reset();
    options.angleDeg = angleDeg;
}

void noteRestingBeam(Session& session) {
    if (session.options().beam != session.setup().beam.kind) {
        session.report(Severity::Note, Session::tr("Rays along an axis are parallel. The beam returns at an angle."));
    }
}

} // namespace

void lookAlong(Session& session, Axis axis) {
    session.setPlaying(false);
    session.change([&](Options& options) { putAxis(options, session, axis, std::nullopt); });
    noteRestingBeam(session);
}

void lookFrom(Session& session, Side side) {
    const auto orientation = session.volume().orientation;
    if (!orientation) {
        return;
    }
    const Axis axis = axisFacing(*orientation, side);
    const Axis about = session.setup().about;
    session.setPlaying(false);
    session.change([&](Options& options) {
        if (options.beam != BeamKind::Parallel && options.mode != Mode::Median && axis != about) {
            const Vec3 direction = toStorage(*orientation, lookingFrom(side));
            putAngle(options, session, angleAlong(about, direction));
            carrySlab(options, session, std::nullopt, direction);
            options.rayMm.reset();
        } else {
            putAxis(options, session, axis, side);
        }
    });
    noteRestingBeam(session);
}

void turnTo(Session& session, double angleDeg) {
    session.change([&](Options& options) { putAngle(options, session, angleDeg); });
}

void turnByHand(Session& session, double angleDeg) {
    session.setPlaying(false);
    turnTo(session, toTenths(wrappedDeg(toTenths(angleDeg))));
}

void turnAbout(Session& session, Axis about) {
    const Setup& setup = session.setup();
    if (about == setup.about) {
        return;
    }
    session.change([&](Options& options) {
        std::int64_t slice = options.point ? std::llround((*options.point)[about]) : session.volume().size()[about] / 2;
        if (options.slab && setup.axis == about) {
            slice = setup.slab.begin + setup.slab.count() / 2;
        }
        options.about = about;
        options.rayMm.reset();
        putSlice(options, session.volume(), about, setup.axis, slice);
    });
}

void setBeam(Session& session, BeamKind kind) {
    session.change([&](Options& options) {
        options.beam = kind;
        options.rowCount.reset();
        options.summedSlices = kind == BeamKind::Cone ? 1 : options.summedSlices;
        options.faults.deadBin.reset();
        if (kind != BeamKind::Parallel) {
            putAngle(options, session, session.setup().angleDeg);
        } else {
            options.sourceDistanceMm.reset();
            options.detectorDistanceMm.reset();
            options.isocentre.reset();
        }
    });
}

void setPresenting(Session& session, bool presenting) {
    session.change([=](Options& options) {
        options.presenting = presenting;
        options.demo = options.demo && presenting;
    });
    session.setPlaying(presenting);
}

void setMode(Session& session, Mode mode) {
    const bool needsAxis = mode == Mode::Median && !session.setup().axis;
    if (needsAxis) {
        session.setPlaying(false);
        session.report(Severity::Note,
                       Session::tr("There is no median at an angle, so the rays follow the nearest axis"));
    }
    session.change([&](Options& options) {
        if (needsAxis) {
            putAxis(options, session, dominantAxis(session.setup().rayDirection), std::nullopt);
        }
        options.mode = mode;
    });
    if (!session.setup().note.empty()) {
        session.report(Severity::Note, QString::fromStdString(session.setup().note));
    }
}

void goToSlice(Session& session, std::int64_t slice) {
    const Setup& setup = session.setup();
    session.change([&](Options& options) { putSlice(options, session.volume(), setup.about, setup.axis, slice); });
}

void setSlab(Session& session, const std::optional<Interval>& mm) {
    const Setup& setup = session.setup();
    session.change([&](Options& options) {
        putSlab(options, session, setup.axis, mm);
        if (options.slab && setup.axis == setup.about) {
            putSlice(options, session.volume(), setup.about, setup.axis,
                     options.slab->begin + options.slab->count() / 2);
        }
    });
}

void pickPoint(Session& session, const Vec3& positionMm) {
    const Setup& setup = session.setup();
    Vec3 voxel = voxelAt(session.volume(), positionMm);
    for (const Axis axis : allAxes) {
        voxel[axis] = toTenths(std::clamp(voxel[axis], 0.0, static_cast<double>(session.volume().size()[axis] - 1)));
    }
    session.change([&](Options& options) {
        options.point = voxel;
        if (const std::int64_t slice = std::llround(voxel[setup.about]); slice != setup.slice) {
            putSlice(options, session.volume(), setup.about, setup.axis, slice);
        }
    });
}

void pickRay(Session& session, double angleDeg, double detectorMm) {
    session.setPlaying(false);
    session.change([&](Options& options) {
        putAngle(options, session, angleDeg);
        options.rayMm = roundedFor(detectorMm, 10 * session.setup().detector.pitchMm);
    });
}

void clearMarks(Session& session) {
    session.change([](Options& options) {
        options.point.reset();
        options.rayMm.reset();
        options.box.reset();
        for (const ViewName view : viewsWithLooks) {
            options.look(view).line.reset();
        }
    });
}

void toggleMaximised(Session& session) {
    session.change([&](Options& options) {
        options.maximised = options.maximised ? std::nullopt : std::optional(session.activeView());
    });
}

void zoomCamera(Session& session, double factor) {
    session.change([&](Options& options) {
        options.camera.zoom = roundedFor(std::clamp(options.camera.zoom * factor, 0.3, 20.0), 1);
    });
}

void drawBox(Session& session, const Vec3& fromMm, const Vec3& toMm) {
    const Volume& volume = session.volume();
    Box box = session.options().box.value_or(wholeBox(volume.size()));
    for (const Axis axis : {planeAxes(session.setup().about).u, planeAxes(session.setup().about).v}) {
        const auto indexAt = [&](const Vec3& mm) {
            return std::clamp<std::int64_t>(std::llround(voxelAt(volume, mm)[axis]), 0, volume.size()[axis] - 1);
        };
        const auto [first, last] = std::minmax({indexAt(fromMm), indexAt(toMm)});
        box[axis] = {first, last + 1};
    }
    session.change([&](Options& options) { options.box = box; });
}

void changeLook(Session& session, ViewName view, const std::function<void(Look&)>& change) {
    session.change([&](Options& options) {
        Look& look = options.look(view);
        const std::optional<Interval> before = look.window;
        change(look);
        putWindow(look, std::exchange(look.window, before), showsXray(options.mode, view));
    });
}

void setWindow(Session& session, ViewName view, const Interval& window) {
    const Interval rounded{roundedFor(window.low, window.width()), roundedFor(window.high, window.width())};
    if (rounded.width() > 0 && std::isfinite(rounded.width())) {
        changeLook(session, view, [&](Look& look) { look.window = rounded; });
    }
}

} // namespace raysum::edit
