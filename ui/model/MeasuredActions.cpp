#include "ui/model/MeasuredActions.h"

#include "core/NumberText.h"
#include "core/phantoms/Phantoms.h"
#include "operations/reconstruction/InspectScan.h"
#include "operations/reconstruction/ReconstructInMemory.h"

namespace raysum::edit {

void setAxisColumn(Session& session, double column) {
    const auto last = static_cast<double>(session.scan().detector.columnCount - 1);
    session.change(
        [&](ViewerState& state) { state.measured.axisColumn = roundedColumn(std::clamp(column, 0.0, last)); });
}

void findAxis(Session& session) {
    const auto use = [&session](std::optional<double> column) {
        if (!column) {
            session.report(Severity::Warning,
                           Session::tr("the rotation axis cannot be found, so it stays where it is"));
            return;
        }
        setAxisColumn(session, *column);
        session.report(Severity::Note, Session::tr("The axis is in column %1").arg(*column, 0, 'f', 2));
    };
    session.document().scan().submit(
        ScanDocument::Job::FindAxis, Session::tr("Finding the axis"),
        [use, files = session.measuredScan().files, state = session.state()](const Progress& progress) {
            return std::bind_front(use, searchForAxis(*files, state, progress));
        });
}

void setRingRemoval(Session& session, bool on) {
    session.change([on](ViewerState& state) {
        state.measured.rings = on ? Rings::Auto : Rings::None;
        if (state.stage != ScanStage::Raw) {
            state.stage.reset();
        }
    });
}

void setScanBeam(Session& session, BeamKind kind) {
    const Detector& detector = session.scan().detector;
    const double widthMm = static_cast<double>(detector.columnCount) * detector.pitchMm;
    // A phantom's scan and a saved sinogram state their own.
    const bool needsDistances = kind != BeamKind::Parallel && session.scan().beam.kind == BeamKind::Parallel &&
                                !isPhantom(session.state().source.path);
    session.change([&](ViewerState& state) {
        BeamSettings& beam = state.scan.beam;
        beam.kind = kind;
        if (needsDistances) {
            beam.sourceDistanceMm = beam.sourceDistanceMm.value_or(roundedFor(3 * widthMm, 100 * widthMm));
            beam.detectorDistanceMm = beam.detectorDistanceMm.value_or(roundedFor(widthMm, 100 * widthMm));
        }
    });
}

void reconstructScan(Session& session) {
    session.pause();
    const auto from = std::make_shared<const ViewerState>(session.state());
    // The scan's settings for the rays would now be taken for the volume's. Its files stay among the inputs.
    const ViewerState state{
        .source = {.path = from->source.path}, .scan = {.slice = session.scan().slice}, .measured = from->measured};
    const auto work = [&session, from, state, scan = session.measuredScan(),
                       backend = session.document().backend()](const Progress& progress) {
        const TimePoint made{.channels = {reconstructInMemory(scan, from->reconstruction, backend, progress)},
                             .reconstructedFrom = from};
        return [&session, made, state] {
            const ViewerState& now = session.state();
            const ViewerState& then = *made.reconstructedFrom;
            const bool wasEdited = now.measured != then.measured || now.reconstruction != then.reconstruction ||
                                   now.scan.detector != then.scan.detector || now.scan.beam != then.scan.beam;
            session.setVolume(made, state);
            if (wasEdited) {
                session.report(Severity::Warning, Session::tr("this volume has the settings with which it was begun. "
                                                              "Undo goes back to the scan with your later ones"));
            }
            session.report(Severity::Note,
                           Session::tr("File > Export Values > Volume saves this volume. The Scan menu leads back."));
        };
    };
    ScanDocument& document = session.document().scan();
    document.cancel(); // The coarse volume would go first.
    document.submit(ScanDocument::Job::WholeVolume, Session::tr("Reconstructing the volume"), work);
    document.resume();
}

void returnToScan(Session& session) {
    session.open(ViewerState(*session.reconstructedFrom()));
}

void openScanAsVolume(Session& session) {
    session.openAfresh({.source = session.state().source, .asVolume = true});
}

} // namespace raysum::edit
