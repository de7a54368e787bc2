#include "operations/settings/CommandSettings.h"

#include "core/Error.h"
#include "core/Format.h"
#include "operations/settings/DisplayOptions.h"
#include "operations/settings/LayerOptions.h"

namespace raysum {
namespace {

void addSavedLayerOption(OptionList& list, SavedLayer& saved, const LayerSettings& layers) {
    list.setSubject(Subject::Output);
    using enum SavedLayer::Kind;
    std::vector<std::string> names{"source", "labels"};
    for (std::size_t index = 0; index < mostOverlays; ++index) {
        names.push_back(overlayOptionName(index));
    }
    OptionParser<std::int64_t> word = parser::wordIndex(names);
    word.placeholder = "source|labels|overlay";
    constexpr auto firstOverlay = static_cast<std::int64_t>(Overlay);
    const auto set = [&saved, &layers, names](std::int64_t place) {
        saved = place < firstOverlay ? SavedLayer{static_cast<SavedLayer::Kind>(place)}
                                     : SavedLayer{Overlay, static_cast<std::size_t>(place - firstOverlay)};
        if (saved.kind == Overlay ? saved.overlayIndex >= layers.overlays.size()
                                  : saved.kind == Labels && layers.labels.path.empty()) {
            throw UsageError(formatted("--layer {0} needs --{0}", names.at(place)));
        }
    };
    list.add(
        "layer", word,
        [&saved] { return static_cast<std::int64_t>(saved.kind) + static_cast<std::int64_t>(saved.overlayIndex); }, set,
        "Whose values to write, on the source's detector (default source)");
}

} // namespace

void addOptions(OptionList& list, VolumeSettings& settings) {
    addOptions(list, settings.source);
    if (list.isFor({Command::Convert})) {
        addFrameOptions(list, settings.source, &settings.allChannels, &settings.allTimes);
    } else if (!list.isFor({Command::Grid})) {
        addFrameOptions(list, settings.source);
    }
    if (list.isFor({Command::Remap})) {
        list.add("matrix", settings.matrix, parser::numberList("M"),
                 "Twelve numbers, row by row; voxel (x, y, z) goes to the one nearest M (x, y, z, 1)")
            .excludes({"bin"})
            .needs({"size"});
    }
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

void addOptions(OptionList& list, ProjectSettings& settings) {
    addOptions(list, settings.source);
    addFrameOptions(list, settings.source, &settings.layers.allChannels, &settings.allTimes);
    addOptions(list, settings.scan);
    addOptions(list, settings.selection);
    const ViewName view = list.isFor({Command::Sinogram}) ? ViewName::Sinogram : ViewName::Projection;
    const LayerOptionTargets targets{&settings.source, &settings.layers, [view] { return view; },
                                     [&settings](ViewName) -> DisplaySettings& { return settings.display; }};
    addDisplayOptions(list, targets);
    addLayerOptions(list, targets);
    addSavedLayerOption(list, settings.savedLayer, settings.layers);
    if (list.isFor({Command::Project})) {
        list.add("keep-dims", settings.keepsDimensions, parser::flag(),
                 "Write a volume one voxel thick, in its place in the world");
        list.add("upright", settings.output.upright, parser::flag(),
                 "Write the values as they lie in a picture, and not in the order of the storage axes")
            .excludes({"keep-dims", "geometry"});
        list.setSubject(Subject::Direction);
        list.addInput("geometry", settings.geometryPath, "the list of views",
                      "Project along each view in this file: a line of twelve numbers in world mm, as ASTRA's cone_vec")
            .needs({"bins", "rows"})
            .excludes({"angle", "axis", "from", "elevation", "roll", "c-arm", "about", "slab", "pitch", "centre",
                       "source-distance", "detector-distance", "isocentre", "keep-dims", "save-geometry"});
        list.addOutput("save-geometry", settings.geometryOutputPath, "OUT.txt",
                       {.extensions = {".txt", ".dat", ".vec"}}, "Write this view as such a line");
    } else {
        addOptions(list, settings.measured);
    }
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

void addOptions(OptionList& list, ReconstructSettings& settings) {
    addOptions(list, settings.source);
    addFrameOptions(list, settings.source);
    addOptions(list, settings.measured);
    addOptions(list, settings.slices);
    addOptions(list, settings.acquisition);
    addDisplayOptions(list, settings.display);
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

void addOptions(OptionList& list, StatisticsSettings& settings) {
    addOptions(list, settings.source);
    addFrameOptions(list, settings.source);
    addOptions(list, settings.selection);
    addOptions(list, settings.layers.labels);
    addOptions(list, settings.scan);
    list.setSubject(Subject::Output);
    list.add("histogram", settings.histogramBins, parser::integer("N", 1, 1 << 20), "Count the values in N equal bins");
    list.addOutput("points", settings.pointsPath, "OUT.csv",
                   {.extensions = {".csv", ".txt"}, .signature = std::string(pointsHeader)},
                   "Write x, y, z and the value of each voxel");
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

void addOptions(OptionList& list, BenchSettings& settings) {
    list.setSubject(Subject::Running);
    list.add("only", settings.only, parser::text("NAME"), "Only the workloads whose names start with this");
    list.add("size", settings.size, parser::volumeSize(), "Another size for the workloads' volumes");
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

} // namespace raysum
