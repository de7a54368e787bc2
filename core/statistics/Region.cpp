#include "core/statistics/Region.h"

#include <algorithm>

namespace raysum {

bool selects(const Options& options) {
    return options.above || options.below || !options.maskPath.empty();
}

Selection withinSlab(Selection selection, const ResolvedScan& scan, const Size3& size) {
    if (scan.axis && scan.slab.count() < size[*scan.axis]) {
        selection.box = selection.box.value_or(wholeBox(size));
        IndexRange& range = (*selection.box)[*scan.axis];
        range = {std::max(range.begin, scan.slab.begin), std::min(range.end, scan.slab.end)};
    }
    if (scan.depthMm) {
        selection.slab = {scan.rayDirection, *scan.depthMm};
    }
    return selection;
}

} // namespace raysum
