#include "core/statistics/Selection.h"

#include "core/options/Options.h"

namespace raysum {

Selection selectionOf(const Options& options, std::shared_ptr<const Volume> mask) {
    return {.above = options.above, .below = options.below, .mask = std::move(mask)};
}

} // namespace raysum
