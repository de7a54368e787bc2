#include "core/measure/Region.h"

#include <algorithm>

namespace raysum {

bool selects(const Options& options) {
    return options.above || options.below || !options.maskPath.empty();
}

Selection withinSlab(Selection selection, const Setup& setup, const Size3& size) {
    if (setup.axis && setup.slab.count() < size[*setup.axis]) {
        selection.box = selection.box.value_or(wholeBox(size));
        IndexRange& range = (*selection.box)[*setup.axis];
        range = {std::max(range.begin, setup.slab.begin), std::min(range.end, setup.slab.end)};
    }
    if (setup.depthMm) {
        selection.layer = {setup.rayDirection, *setup.depthMm};
    }
    return selection;
}

} // namespace raysum
