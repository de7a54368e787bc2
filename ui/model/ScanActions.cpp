#include "ui/model/ScanActions.h"

#include "core/NumberText.h"
#include "operations/scan/Slab.h"
#include "ui/model/DisplayInvalidation.h"
#include "ui/model/XrayWindow.h"

#include <algorithm>
#include <cmath>

namespace raysum::edit {
namespace {

void putSlice(Options& options, const Volume& volume, Axis rotationAxis, std::optional<Axis> axis, std::int64_t slice) {
    const std::int64_t count = volume.size()[rotationAxis];
    options.slice = std::clamp<std::int64_t>(slice, 0, count - 1);
    if (options.slab && axis == rotationAxis) {
        options.slab = rangeAround(*options.slice, options.slab->count(), count);
    }
    if (options.point) {
        (*options.point)[rotationAxis] = static_cast<double>(*options.slice);
    }
}

/// Sets the slab of rays along `axis`, or else at an angle.
void putSlab(Options& options, const Session& session, std::optional<Axis> axis, const std::optional<Interval>& mm) {
    options.slab.reset();
    options.depthMm.reset();
    if (mm && axis) {
        options.slab = slicesIn(voxelAxis(session.volume(), *axis), *mm);
    } else if (mm) {
        const double stepMm = std::min(session.scan().plane.suMm, session.scan().plane.svMm);
        const double halfMm = std::max(mm->width(), stepMm) / 2;
        options.depthMm = {roundedFor(mm->middle() - halfMm, stepMm), roundedFor(mm->middle() + halfMm, stepMm)};
    }
}

/// Gives new rays a slab as thick as the old one, through the marked point or else the old slab's centre.
void carrySlab(Options& options, const Session& session, std::optional<Axis> axis, const Vec3& direction) {
    if (!hasSlab(options) || (axis && axis == session.scan().axis)) {
        return;
    }
    const Slab slab = slabOf(session.scan(), session.volume());
    double centerMm = slab.mm.middle() * dot(slab.along.direction, direction);
    if (options.point && std::abs(dot(slab.along.direction, direction)) < 0.99) {
        centerMm = dot(positionMm(session.volume(), *options.point), direction);
    }
    if (axis == session.scan().rotationAxis) {
        centerMm = voxelAxis(session.volume(), *axis).mmAt(static_cast<double>(session.scan().slice));
    }
    putSlab(options, session, axis, centeredOn(centerMm, slab.mm.width()));
}

void putAxis(Options& options, const Session& session, Axis axis, std::optional<AnatomicalDirection> side) {
    carrySlab(options, session, axis, unitVector(axis));
    options.rayMm.reset();
    options.angleDeg = session.scan().angleDeg;
    options.from = side;
    options.axis = side ? std::nullopt : std::optional(axis);
}

void putAngle(Options& options, Session& session, double angleDeg) {
    if (options.mode == ProjectionMode::Median) {
        options.mode = ProjectionMode::Mean;
        session.report(Severity::Note, Session::tr("There is no median at an angle, so this is the mean"));
    }
    if (const ResolvedScan& scan = session.scan(); scan.axis) { // From then on the slab turns with the rays.
        carrySlab(options, session, std::nullopt, depthDirection(scan.rotationAxis, scan.angleDeg));
    }
    options.from.reset();
    options.axis.reset();
    options.angleDeg = angleDeg;
}

void warnBeamIgnored(Session& session) {
    if (session.options().beam != session.scan().beam.kind) {
        session.report(Severity::Note, Session::tr("Rays along an axis are parallel. The beam returns at an angle."));
    }
}

} // namespace

void lookAlong(Session& session, Axis axis) {
    session.setPlaying(false);
    session.change([&](Options& options) { putAxis(options, session, axis, std::nullopt); });
    warnBeamIgnored(session);
}

void lookFrom(Session& session, AnatomicalDirection side) {
    const auto orientation = session.volume().orientation;
    if (!orientation) {
        return;
    }
    const Axis axis = axisFacing(*orientation, side);
    const Axis rotationAxis = session.scan().rotationAxis;
    session.setPlaying(false);
    session.change([&](Options& options) {
        if (options.beam != BeamKind::Parallel && options.mode != ProjectionMode::Median && axis != rotationAxis) {
            const Vec3 direction = toStorage(*orientation, lookingFrom(side));
            putAngle(options, session, angleAlong(rotationAxis, direction));
            carrySlab(options, session, std::nullopt, direction);
            options.rayMm.reset();
        } else {
            putAxis(options, session, axis, side);
        }
    });
    warnBeamIgnored(session);
}

void turnTo(Session& session, double angleDeg) {
    session.change([&](Options& options) { putAngle(options, session, angleDeg); });
}

void setAngleInteractively(Session& session, double angleDeg) {
    session.setPlaying(false);
    turnTo(session, toTenths(wrappedDeg(toTenths(angleDeg))));
}

void turnAbout(Session& session, Axis rotationAxis) {
    const ResolvedScan& scan = session.scan();
    if (rotationAxis == scan.rotationAxis) {
        return;
    }
    session.change([&](Options& options) {
        std::int64_t slice =
            options.point ? std::llround((*options.point)[rotationAxis]) : session.volume().size()[rotationAxis] / 2;
        if (options.slab && scan.axis == rotationAxis) {
            slice = scan.slab.begin + scan.slab.count() / 2;
        }
        options.rotationAxis = rotationAxis;
        options.rayMm.reset();
        putSlice(options, session.volume(), rotationAxis, scan.axis, slice);
    });
}

void setBeam(Session& session, BeamKind kind) {
    session.change([&](Options& options) {
        options.beam = kind;
        options.rowCount.reset();
        options.summedSlices = kind == BeamKind::Cone ? 1 : options.summedSlices;
        options.artifacts.deadColumn.reset();
        if (kind != BeamKind::Parallel) {
            putAngle(options, session, session.scan().angleDeg);
        } else {
            options.sourceDistanceMm.reset();
            options.detectorDistanceMm.reset();
            options.isocenter.reset();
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

void setMode(Session& session, ProjectionMode mode) {
    const bool needsAxis = mode == ProjectionMode::Median && !session.scan().axis;
    if (needsAxis) {
        session.setPlaying(false);
        session.report(Severity::Note,
                       Session::tr("There is no median at an angle, so the rays follow the nearest axis"));
    }
    session.change([&](Options& options) {
        if (needsAxis) {
            putAxis(options, session, dominantAxis(session.scan().rayDirection), std::nullopt);
        }
        options.mode = mode;
    });
    if (!session.scan().note.empty()) {
        session.report(Severity::Note, QString::fromStdString(session.scan().note));
    }
}

void goToSlice(Session& session, std::int64_t slice) {
    const ResolvedScan& scan = session.scan();
    session.change([&](Options& options) { putSlice(options, session.volume(), scan.rotationAxis, scan.axis, slice); });
}

void setSlab(Session& session, const std::optional<Interval>& mm) {
    const ResolvedScan& scan = session.scan();
    session.change([&](Options& options) {
        putSlab(options, session, scan.axis, mm);
        if (options.slab && scan.axis == scan.rotationAxis) {
            putSlice(options, session.volume(), scan.rotationAxis, scan.axis,
                     options.slab->begin + options.slab->count() / 2);
        }
    });
}

void pickPoint(Session& session, const Vec3& positionMm) {
    const ResolvedScan& scan = session.scan();
    Vec3 voxel = voxelAt(session.volume(), positionMm);
    for (const Axis axis : allAxes) {
        voxel[axis] = toTenths(std::clamp(voxel[axis], 0.0, static_cast<double>(session.volume().size()[axis] - 1)));
    }
    session.change([&](Options& options) {
        options.point = voxel;
        if (const std::int64_t slice = std::llround(voxel[scan.rotationAxis]); slice != scan.slice) {
            putSlice(options, session.volume(), scan.rotationAxis, scan.axis, slice);
        }
    });
}

void pickRay(Session& session, double angleDeg, double detectorMm) {
    session.setPlaying(false);
    session.change([&](Options& options) {
        putAngle(options, session, angleDeg);
        options.rayMm = roundedFor(detectorMm, 10 * session.scan().detector.pitchMm);
    });
}

void clearMarks(Session& session) {
    session.change([](Options& options) {
        options.point.reset();
        options.rayMm.reset();
        options.box.reset();
        for (const ViewName view : viewsWithDisplaySettings) {
            options.display(view).line.reset();
        }
    });
}

void toggleMaximized(Session& session) {
    session.change([&](Options& options) {
        options.maximized = options.maximized ? std::nullopt : std::optional(session.activeView());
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
    for (const Axis axis : {planeAxes(session.scan().rotationAxis).u, planeAxes(session.scan().rotationAxis).v}) {
        const auto indexAt = [&](const Vec3& mm) {
            return std::clamp<std::int64_t>(std::llround(voxelAt(volume, mm)[axis]), 0, volume.size()[axis] - 1);
        };
        const auto [first, last] = std::minmax({indexAt(fromMm), indexAt(toMm)});
        box[axis] = {first, last + 1};
    }
    session.change([&](Options& options) { options.box = box; });
}

void changeDisplay(Session& session, ViewName view, const std::function<void(DisplaySettings&)>& change) {
    session.change([&](Options& options) {
        DisplaySettings& display = options.display(view);
        const std::optional<Interval> before = display.window;
        change(display);
        putWindow(display, std::exchange(display.window, before), showsXray(options.mode, view));
    });
}

void setWindow(Session& session, ViewName view, const Interval& window) {
    const Interval rounded{roundedFor(window.low, window.width()), roundedFor(window.high, window.width())};
    if (rounded.width() > 0 && std::isfinite(rounded.width())) {
        changeDisplay(session, view, [&](DisplaySettings& display) { display.window = rounded; });
    }
}

} // namespace raysum::edit
