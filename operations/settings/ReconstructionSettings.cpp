#include "operations/settings/ReconstructionSettings.h"

#include "core/NumberText.h"

namespace raysum {
namespace {

void addFilterOption(OptionList& list, FilterType& filter) {
    list.add("filter", filter, parser::choice<FilterType>({"ramp", "shepp-logan", "hann", "none"}),
             "The reconstruction's filter (default ramp)");
}

void addMethodOptions(OptionList& list, MethodSettings& method) {
    const auto iterates = [&method] { return method.kind == ReconstructionMethod::Sirt; };
    list.add("method", method.kind, parser::choice<ReconstructionMethod>({"fbp", "sirt"}),
             "Filtered back-projection, which for a cone is FDK, or iterations of SIRT (default fbp)");
    list.add("iterations", method.iterations, parser::integer("N", 1, 1'000'000), "Of SIRT (default 50)")
        .onlyIf(iterates, "--method sirt");
    list.add("non-negative", method.nonNegative, parser::flag(), "Let SIRT give no value below 0")
        .onlyIf(iterates, "--method sirt");
}

void addScannerOptions(OptionList& list, AcquisitionSettings& acquisition) {
    const auto diverges = [&acquisition] { return acquisition.beam.kind != BeamKind::Parallel; };
    list.add("about", acquisition.rotationAxis, parser::choice<Axis>({"x", "y"}),
             "A scan's rotation axis runs across its pictures (x) or down them (y, the default)");
    list.add("beam", acquisition.beam.kind, parser::choice<BeamKind>({"parallel", "fan", "cone"}),
             "The shape of a scan's beam (default parallel)");
    list.add("source-distance", acquisition.beam.sourceDistanceMm, parser::positive("MM"),
             "From the axis to the source")
        .onlyIf(diverges, "--beam fan or --beam cone");
    list.add("detector-distance", acquisition.beam.detectorDistanceMm, parser::positive("MM"),
             "From the axis to the detector")
        .onlyIf(diverges, "--beam fan or --beam cone");
    list.add("photons", acquisition.artifacts.photons, parser::positive("N"),
             "For each ray of a phantom's scan (default 50000)");
    list.add("seed", acquisition.artifacts.seed, parser::integer("N", 0, std::int64_t{1} << 32U),
             "Which noise and stripes a phantom's scan has (default 1)");
}

OptionParser<CenterOfRotation> centerParser() {
    return {"BINS|auto", "a number, or auto",
            [](std::string_view text) {
                const auto offset = parseFiniteNumber(text);
                return offset || text == "auto" ? std::optional(CenterOfRotation{offset}) : std::nullopt;
            },
            [](const CenterOfRotation& center) { return center.offset ? formatNumber(*center.offset) : "auto"; }};
}

} // namespace

void addOptions(OptionList& list, ReconstructionSettings& reconstruction) {
    list.setSubject(Subject::Reconstruction);
    list.add("reconstruct", reconstruction.isShown, parser::flag(), "Show the reconstruction beside the slice");
    addFilterOption(list, reconstruction.filter);
    addMethodOptions(list, reconstruction.method);
    list.add("difference", reconstruction.showsDifference, parser::flag(), "Show its difference from the true slice");
    list.add("build-up", reconstruction.buildsUp, parser::flag(), "Reconstruct from the angles up to the current one");
}

void addOptions(OptionList& list, SliceSettings& slices) {
    list.setSubject(Subject::Reconstruction);
    addFilterOption(list, slices.filter);
    addMethodOptions(list, slices.method);
    list.add("slices", slices.range, parser::indexRange(), "Only the slices from A up to, but without, B");
    list.add("size", slices.size, parser::integer("N", 1, 1 << 16),
             "The slice's side in pixels (default: a scan's columns; for a sinogram, the diagonal spans them)");
    list.add("spacing", slices.spacingMm, parser::spacing(),
             "The result's voxel size in mm (default: that of the projected slice, else the bin width, else 1)");
}

void addOptions(OptionList& list, AcquisitionSettings& acquisition) {
    list.setSubject(Subject::Detector);
    addOptions(list, acquisition.angles);
    list.add("bins", acquisition.columnCount, parser::integer("N", 1, mostColumns), "Must be the number of columns");
    list.add("pitch", acquisition.pitchMm, parser::positive("MM"), "Bin width (default: the file's, or a pixel's)");
    list.add("centre", acquisition.center, centerParser(),
             "How far the axis lies from the middle bin (default: the file's, or 0)")
        .alsoNamed("--center");
    addScannerOptions(list, acquisition);
}

} // namespace raysum
