#include "core/reconstruction/Reconstructor.h"

namespace raysum {

void requireMatchingGeometry(const Sinograms& sinograms, const ScanGeometry& geometry, IndexRange slices,
                             IndexRange views) {
    const auto holds = [](IndexRange whole, IndexRange part) {
        return whole.begin <= part.begin && part.begin <= part.end && part.end <= whole.end;
    };
    const Size3 size{geometry.detector.columnCount, geometry.viewCount(), sinograms.rows.count()};
    if (sinograms.values->type() != ScalarType::Float32 || sizeOf(sinograms.values->shape()) != size ||
        !holds(sinograms.rows, geometry.rowsFor(slices)) || !holds(geometry.views(), views) ||
        !holds(geometry.slices, slices) || (geometry.diverges() && geometry.radiusMm() >= geometry.beam.sourceMm)) {
        throw std::logic_error("the sinograms do not fit their geometry");
    }
}

} // namespace raysum
