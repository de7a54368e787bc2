#include "ui/model/ScanActions.h"

#include "core/NumberText.h"
#include "operations/display/XrayWindow.h"
#include "operations/scan/FreeViews.h"
#include "operations/scan/Slab.h"
#include "ui/model/DisplayInvalidation.h"
#include "ui/model/LayerActions.h"
#include "ui/model/ViewPose.h"

namespace raysum::edit {
namespace {

/// The slab of a projection along an axis. Null at an angle, and for whole rays.
IndexRange* axisSlab(ScanSettings& scan) {
    auto* along = std::get_if<AlongAxis>(&scan.direction);
    return along != nullptr && along->slab ? &*along->slab : nullptr;
}

void putSlice(ViewerState& state, const Session& session, Axis rotationAxis, std::int64_t slice) {
    const std::int64_t count = session.volume().size()[rotationAxis];
    state.scan.slice = std::clamp<std::int64_t>(slice, 0, count - 1);
    if (IndexRange* slab = axisSlab(state.scan); slab != nullptr && session.scan().axis == rotationAxis) {
        *slab = rangeAround(*state.scan.slice, slab->count(), count);
    }
    if (state.cursor.point) {
        (*state.cursor.point)[rotationAxis] = static_cast<double>(*state.scan.slice);
    }
}

/// Sets the slab of a direction, whose `axis` is given if it has one.
void putSlab(Direction& direction, const Session& session, std::optional<Axis> axis,
             const std::optional<Interval>& mm) {
    clearSlab(direction);
    if (mm && axis) {
        std::get<AlongAxis>(direction).slab = slicesIn(voxelAxis(session.geometry(), *axis), *mm);
    } else if (mm) {
        const double stepMm = std::min(session.scan().plane.suMm, session.scan().plane.svMm);
        const double halfMm = std::max(mm->width(), stepMm) / 2;
        makeOrbit(direction).depthMm = {roundedFor(mm->middle() - halfMm, stepMm),
                                        roundedFor(mm->middle() + halfMm, stepMm)};
    }
}

/// Gives new rays a slab as thick as the session's, through the marked point or else that slab's centre.
void carrySlab(ViewerState& state, const Session& session, std::optional<Axis> axis, const Vec3& rays) {
    if (!hasSlab(session.state().scan.direction)) {
        return;
    }
    const ResolvedScan& scan = session.scan();
    if (axis && axis == scan.axis) {
        std::get<AlongAxis>(state.scan.direction).slab = scan.slab;
        return;
    }
    const Slab slab = slabOf(scan, session.volume());
    double centerMm = slab.mm.middle() * dot(slab.along.direction, rays);
    if (state.cursor.point && std::abs(dot(slab.along.direction, rays)) < 0.99) {
        centerMm = dot(session.geometry().indexToVolume(*state.cursor.point), rays);
    }
    if (axis == scan.rotationAxis) {
        centerMm = voxelAxis(session.geometry(), *axis).mmAt(static_cast<double>(scan.slice));
    }
    putSlab(state.scan.direction, session, axis, centeredOn(centerMm, slab.mm.width()));
}

void putAxis(ViewerState& state, const Session& session, Axis axis, std::optional<AnatomicalDirection> side) {
    AlongAxis along{axis, std::nullopt, session.scan().angleDeg};
    if (side) {
        along.axis = *side;
    }
    state.scan.direction = along;
    carrySlab(state, session, axis, unitVector(axis));
    state.cursor.rayMm.reset();
}

Vec3 raysOf(const Orbit& orbit, const Session& session) {
    const CircularGeometry geometry{.rotationAxis = session.scan().rotationAxis, .freeView = orbit.freeView};
    return normalized(geometry.frameAt(orbit.angleDeg.value_or(0), session.geometry()).ray);
}

void putOrbit(ViewerState& state, Session& session, Orbit orbit) {
    if (state.scan.mode == ProjectionMode::Median) {
        state.scan.mode = ProjectionMode::Mean;
        session.report(Severity::Note, Session::tr("There is no median at an angle, so this is the mean"));
    }
    const ResolvedScan& scan = session.scan();
    orbit.depthMm = scan.depthMm;
    // A C-arm's rays run towards the viewer, and all others away.
    const bool reverses = isCArm(orbit) != isCArm(session.state().scan.direction);
    if (reverses && scan.depthMm) {
        orbit.depthMm = Interval{0 - scan.depthMm->high, 0 - scan.depthMm->low};
    }
    state.scan.direction = orbit;
    if (scan.axis) { // From then on the slab turns with the rays.
        carrySlab(state, session, std::nullopt,
                  orbit.freeView && scan.axis == scan.rotationAxis
                      ? raysOf(orbit, session)
                      : (reverses ? -1 : 1) * depthDirection(scan.rotationAxis, scan.angleDeg));
    }
}

void warnBeamIgnored(Session& session) {
    if (const BeamKind beam = session.state().scan.beam.kind; beam != session.scan().beam.kind) {
        session.report(Severity::Note,
                       Session::tr("Axis projections use parallel rays. Choose Angle to use the %1 beam.")
                           .arg(beam == BeamKind::Fan ? Session::tr("fan") : Session::tr("cone")));
    }
}

} // namespace

void lookAlong(Session& session, Axis axis) {
    session.setPlaying(false);
    session.change([&](ViewerState& state) { putAxis(state, session, axis, std::nullopt); });
    warnBeamIgnored(session);
}

void lookFrom(Session& session, AnatomicalDirection side) {
    const auto orientation = session.volume().orientation();
    if (!orientation) {
        return;
    }
    const Axis axis = axisFacing(*orientation, side);
    const Axis rotationAxis = session.scan().rotationAxis;
    session.setPlaying(false);
    session.change([&](ViewerState& state) {
        const BeamKind beam = state.scan.beam.kind;
        // No angle about the rotation axis looks along it.
        const bool needsPose = (isObliqueTo(side, *orientation) && beam != BeamKind::Fan) ||
                               (beam == BeamKind::Cone && axis == rotationAxis);
        if (state.scan.mode != ProjectionMode::Median &&
            (needsPose || (beam != BeamKind::Parallel && axis != rotationAxis))) {
            const Orbit orbit = needsPose ? cArmPoseFrom(side)
                                          : Orbit{angleAlong(rotationAxis, toStorage(*orientation, lookingFrom(side)))};
            putOrbit(state, session, orbit);
            carrySlab(state, session, std::nullopt, raysOf(orbit, session));
            state.cursor.rayMm.reset();
        } else {
            putAxis(state, session, axis, side);
        }
    });
    warnBeamIgnored(session);
    if (!trueSideOf(session.scan(), session.geometry()) && session.scan().side == side) {
        session.report(Severity::Note, Session::tr("The scan is oblique, and a median or a fan keeps to its axes, so "
                                                   "this is not quite the patient's true side"));
    }
}

void turnTo(Session& session, double angleDeg) {
    turnTo(session, Orbit{.angleDeg = angleDeg, .freeView = freeViewOf(session.state().scan.direction)});
}

void turnTo(Session& session, const Orbit& orbit) {
    session.change([&](ViewerState& state) { putOrbit(state, session, orbit); });
}

void lookAtAngle(Session& session) {
    turnTo(session, orbitOf(session.scan()));
}

void turnAbout(Session& session, Axis rotationAxis) {
    const ResolvedScan& scan = session.scan();
    if (rotationAxis == scan.rotationAxis) {
        return;
    }
    session.change([&](ViewerState& state) {
        const std::optional<Vec3>& point = state.cursor.point;
        std::int64_t slice = point ? std::llround((*point)[rotationAxis]) : session.volume().size()[rotationAxis] / 2;
        if (axisSlab(state.scan) != nullptr && scan.axis == rotationAxis) {
            slice = scan.slab.begin + scan.slab.count() / 2;
        }
        if (isCArm(state.scan.direction)) { // It would go on turning about the patient.
            putOrbit(state, session, nearestInPlane(scan, session.geometry()));
        }
        state.scan.rotationAxis = rotationAxis;
        state.cursor.rayMm.reset();
        putSlice(state, session, rotationAxis, slice);
    });
}

void setBeam(Session& session, BeamKind kind) {
    session.change([&](ViewerState& state) {
        ScanSettings& scan = state.scan;
        scan.artifacts.deadColumn.reset();
        if (kind == BeamKind::Parallel) {
            scan.beam = {};
            return;
        }
        scan.beam.kind = kind;
        scan.beam.rowCount.reset();
        if (kind == BeamKind::Cone) {
            scan.sinogramSlices = std::int64_t{1};
        }
        putOrbit(state, session,
                 kind == BeamKind::Fan ? nearestInPlane(session.scan(), session.geometry()) : orbitOf(session.scan()));
    });
}

void setMode(Session& session, ProjectionMode mode) {
    const bool needsAxis = mode == ProjectionMode::Median && !session.scan().axis;
    if (needsAxis) {
        session.setPlaying(false);
        session.report(Severity::Note,
                       Session::tr("There is no median at an angle, so the rays follow the nearest axis"));
    }
    session.change([&](ViewerState& state) {
        if (needsAxis) {
            putAxis(state, session, dominantAxis(session.scan().rayDirection), std::nullopt);
        }
        state.scan.mode = mode;
    });
    if (!session.scan().note.empty()) {
        session.report(Severity::Note, QString::fromStdString(session.scan().note));
    }
}

void goToSlice(Session& session, std::int64_t slice) {
    session.change([&](ViewerState& state) { putSlice(state, session, session.scan().rotationAxis, slice); });
}

void setSlab(Session& session, const std::optional<Interval>& mm) {
    const ResolvedScan& scan = session.scan();
    session.change([&](ViewerState& state) {
        putSlab(state.scan.direction, session, scan.axis, mm);
        if (const IndexRange* slab = axisSlab(state.scan); slab != nullptr && scan.axis == scan.rotationAxis) {
            putSlice(state, session, scan.rotationAxis, slab->begin + slab->count() / 2);
        }
    });
}

void page(Session& session, int steps) {
    const ResolvedScan& scan = session.scan();
    const Direction& direction = session.state().scan.direction;
    if (!hasSlab(direction) || scan.axis == scan.rotationAxis) {
        goToSlice(session, scan.slice + steps);
        return;
    }
    const auto [along, mm] = slabOf(scan, session.volume());
    const Vec3 corner = cornersMm(session.geometry(), wholeBox(session.volume().size())).second;
    double reachMm = 0;
    for (const Axis axis : allAxes) {
        reachMm += std::abs(along.direction[axis]) * corner[axis];
    }
    const bool isReversed = isCArm(direction) || dot(along.direction, scan.rayDirection) < 0;
    const double byMm = std::clamp((isReversed ? -steps : steps) * along.stepMm, std::min(0.0, -reachMm - mm.low),
                                   std::max(0.0, reachMm - mm.high));
    setSlab(session, Interval{mm.low + byMm, mm.high + byMm});
}

void pickPoint(Session& session, const Vec3& positionMm) {
    const ResolvedScan& scan = session.scan();
    Vec3 voxel = session.geometry().volumeToIndex(positionMm);
    for (const Axis axis : allAxes) {
        voxel[axis] = toTenths(std::clamp(voxel[axis], 0.0, static_cast<double>(session.volume().size()[axis] - 1)));
    }
    session.change([&](ViewerState& state) {
        state.cursor.point = voxel;
        if (const std::int64_t slice = std::llround(voxel[scan.rotationAxis]); slice != scan.slice) {
            putSlice(state, session, scan.rotationAxis, slice);
        }
    });
}

void pickRay(Session& session, double angleDeg, double detectorMm) {
    session.setPlaying(false);
    session.change([&](ViewerState& state) {
        putOrbit(state, session, {angleDeg});
        state.cursor.rayMm = roundedFor(detectorMm, 10 * session.scan().detector.pitchMm);
    });
}

void clearMarks(Session& session) {
    session.change([](ViewerState& state) {
        state.cursor = {};
        state.selection.box.reset();
        for (const ViewName view : viewsWithDisplaySettings) {
            state.views[view].line.reset();
        }
    });
}

void drawBox(Session& session, const Vec3& fromMm, const Vec3& toMm) {
    const ImageGeometry& volume = session.geometry();
    Box box = session.state().selection.box.value_or(wholeBox(volume.size));
    for (const Axis axis : {planeAxes(session.scan().rotationAxis).u, planeAxes(session.scan().rotationAxis).v}) {
        const auto indexAt = [&](const Vec3& mm) {
            return std::clamp<std::int64_t>(std::llround(volume.volumeToIndex(mm)[axis]), 0, volume.size[axis] - 1);
        };
        const auto [first, last] = std::minmax({indexAt(fromMm), indexAt(toMm)});
        box[axis] = {first, last + 1};
    }
    session.change([&](ViewerState& state) { state.selection.box = box; });
}

} // namespace raysum::edit
