#include "operations/settings/SelectionSettings.h"

namespace raysum {

void addOptions(OptionList& list, SelectionSettings& selection) {
    list.setSubject(Subject::Selection);
    list.add("above", selection.above, parser::number("T"), "Only the voxels with a value above T");
    list.add("below", selection.below, parser::number("T"), "Only the voxels with a value below T");
    list.addInput("mask", selection.maskPath, "the mask", "Only the voxels where this volume is above 0");
    if (list.isFor({Command::Stats})) {
        list.add("box", selection.box, parser::box(), "Only the voxels in this box of x, y and z");
    } else if (showsViews(list.command())) {
        list.add("box", selection.box, parser::box(), "Draw this box");
        list.add("region", selection.region, parser::choice<Region>({"volume", "slab", "box"}),
                 "Where the Measure page counts");
        list.add("tint-only", selection.tintOnly, parser::flag(), "Mark the selection, but project everything");
    }
}

} // namespace raysum
