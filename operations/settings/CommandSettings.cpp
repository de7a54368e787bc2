#include "operations/settings/CommandSettings.h"

#include "operations/settings/DisplayOptions.h"

namespace raysum {

void addOptions(OptionList& list, VolumeSettings& settings) {
    addOptions(list, settings.source);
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
    addOptions(list, settings.scan);
    addOptions(list, settings.selection);
    addDisplayOptions(list, [&]() -> DisplaySettings& { return settings.display; });
    if (list.isFor({Command::Project})) {
        list.add("keep-dims", settings.keepsDimensions, parser::flag(),
                 "Write a volume one voxel thick, in its place in the world");
        list.addInput("geometry", settings.viewListPath, "the list of views",
                      "Project along each view in this file: a line of twelve numbers in world mm, as ASTRA's cone_vec")
            .needs({"bins", "rows"})
            .excludes({"angle", "axis", "from", "elevation", "roll", "c-arm", "about", "slab", "pitch", "centre",
                       "source-distance", "detector-distance", "isocentre", "keep-dims", "save-geometry"});
        list.addOutput("save-geometry", settings.savedViewPath, "OUT.txt", {.extensions = {".txt", ".dat", ".vec"}},
                       "Write this view as such a line");
    }
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

void addOptions(OptionList& list, ReconstructSettings& settings) {
    addOptions(list, settings.source);
    addOptions(list, settings.fbp);
    addDisplayOptions(list, [&]() -> DisplaySettings& { return settings.display; });
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

void addOptions(OptionList& list, StatisticsSettings& settings) {
    addOptions(list, settings.source);
    addOptions(list, settings.selection);
    addOptions(list, settings.scan);
    list.add("histogram", settings.histogramBins, parser::integer("N", 1, 1 << 20), "Count the values in N equal bins");
    list.addOutput("points", settings.pointsPath, "OUT.csv",
                   {.extensions = {".csv", ".txt"}, .signature = std::string(pointsHeader)},
                   "Write x, y, z and the value of each voxel");
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

void addOptions(OptionList& list, BenchSettings& settings) {
    list.add("only", settings.only, parser::text("NAME"), "Only the workloads whose names start with this");
    list.add("size", settings.size, parser::volumeSize(), "Another size for the workloads' volumes");
    addOptions(list, settings.runtime);
    addOptions(list, settings.output);
}

} // namespace raysum
