#include "operations/scan/ScanCommands.h"

#include "core/Error.h"
#include "core/phantoms/Phantoms.h"
#include "operations/reconstruction/ViewedScan.h"

namespace raysum {

ReconstructSettings reconstructSettingsOf(const ViewerSettings& settings) {
    const ViewerState& state = settings.state;
    const ScanSettings& scan = state.scan;
    const auto& [columnCount, pitchMm, centerOffset] = scan.detector;
    return {.source = state.source,
            .slices = {state.reconstruction.filter, state.reconstruction.method},
            .acquisition = {.angles = scan.angles,
                            .columnCount = columnCount,
                            .pitchMm = pitchMm,
                            .center = centerOffset ? std::optional(CenterOfRotation{centerOffset}) : std::nullopt,
                            .rotationAxis = scan.rotationAxis == Axis::X ? scan.rotationAxis : std::nullopt,
                            .beam = scan.beam,
                            .artifacts = scan.artifacts},
            .runtime = settings.runtime,
            .output = settings.output,
            .measured = state.measured};
}

CommandInvocation scanValuesCommand(const ViewerSettings& settings, const ResolvedScan& scan, ViewName view) {
    const ViewerState& state = settings.state;
    if (view == ViewName::Slice) {
        ReconstructSettings command = reconstructSettingsOf(settings);
        command.slices.range = scan.sinogramSlices;
        if (scan.beam.kind == BeamKind::Cone && command.slices.method.kind == ReconstructionMethod::Sirt) {
            if (isPhantom(state.source.path)) { // With --beam fan it would be another scan.
                throw Error("No command takes a row of a simulated cone as a fan. Export Values saves this slice.");
            }
            command.acquisition.beam.kind = BeamKind::Fan;
        }
        return invocationOf(Command::Reconstruct, state.source.path, command);
    }
    if (view != ViewName::Sinogram || stageOf(state) == ScanStage::Raw) {
        throw Error(
            "Of a scan, only the slice and the corrected sinogram have a command. Export Values saves any view.");
    }
    ProjectSettings command{.source = state.source,
                            .scan = state.scan,
                            .measured = state.measured,
                            .runtime = settings.runtime,
                            .output = settings.output};
    command.scan.direction = {};
    command.scan.slice = scan.slice;
    command.measured.rings = stageOf(state) == ScanStage::WithoutStripes ? Rings::Auto : Rings::None;
    return invocationOf(Command::Sinogram, state.source.path, command);
}

} // namespace raysum
