#include "operations/settings/ReconstructionSettings.h"

#include "core/NumberText.h"

namespace raysum {
namespace {

void addFilterOption(OptionList& list, FilterType& filter) {
    list.add("filter", filter, parser::choice<FilterType>({"ramp", "shepp-logan", "hann", "none"}),
             "The reconstruction's filter (default ramp)");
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
    list.add("reconstruct", reconstruction.isShown, parser::flag(), "Show the reconstruction beside the slice");
    addFilterOption(list, reconstruction.filter);
    list.add("difference", reconstruction.showsDifference, parser::flag(), "Show its difference from the true slice");
    list.add("build-up", reconstruction.buildsUp, parser::flag(), "Reconstruct from the angles up to the current one");
}

void addOptions(OptionList& list, FbpSettings& fbp) {
    addFilterOption(list, fbp.filter);
    list.add("size", fbp.size, parser::integer("N", 1, 1 << 16),
             "The slice's side in pixels (default: its diagonal spans the detector)");
    list.add("spacing", fbp.spacingMm, parser::spacing(),
             "The result's voxel size in mm (default: that of the projected slice, else the bin width, else 1)");
    addOptions(list, fbp.angles);
    list.add("bins", fbp.columnCount, parser::integer("N", 1, mostColumns), "Must be the number of columns");
    list.add("pitch", fbp.pitchMm, parser::positive("MM"), "Bin width (default: the file's, or a pixel's)");
    list.add("centre", fbp.center, centerParser(),
             "How far the axis lies from the middle bin (default: the file's, or 0)")
        .alsoNamed("--center");
}

} // namespace raysum
