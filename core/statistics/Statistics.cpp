#include "core/statistics/Statistics.h"

#include <cmath>

namespace raysum {

std::vector<double> Histogram::edges() const {
    const auto binCount = static_cast<double>(counts.size());
    const double step = range.width() / binCount;
    std::vector<double> edges(counts.size() + 1, range.high);
    for (std::size_t bin = 0; bin < counts.size(); ++bin) {
        // NumPy's linspace rounds twice, and the last digit decides the bin of a value that lies on an edge.
        const volatile double offset = static_cast<double>(bin) * step;
        edges[bin] = std::isnormal(step) ? range.low + offset
                                         : std::lerp(range.low, range.high, static_cast<double>(bin) / binCount);
    }
    return edges;
}

} // namespace raysum
