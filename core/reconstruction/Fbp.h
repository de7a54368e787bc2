#pragma once

#include "core/compute/Backend.h"
#include "core/reconstruction/Reconstructor.h"

namespace raysum {

/// Filtered back-projection of line integrals: for parallel rays and fans as in Kak and Slaney (1988), and for a cone
/// by FDK (Feldkamp, Davis and Kress, JOSA A 1, 1984).
class Fbp {
public:
    Fbp(const ScanGeometry& geometry, FilterType filter, RowEnds ends) : m_filter(geometry, filter, ends) {}

    [[nodiscard]] std::int64_t filteredColumnCount() const { return m_filter.columnCount(); }

    /// With all weights, so that the back-projections of any runs of views add up to the slices.
    [[nodiscard]] Sinograms filter(Backend& backend, const Sinograms& integrals, const Progress& progress) const {
        return backend.reconstructor().filter(integrals, m_filter, progress);
    }

    [[nodiscard]] ImagePtr backProject(Backend& backend, const Sinograms& filtered, IndexRange slices, IndexRange views,
                                       const Progress& progress) const {
        return backend.reconstructor().backProject(filtered, m_filter.geometry(), slices, views, progress);
    }

    /// [slice, v, u], or [v, u] for one. `integrals` have the geometry's rowsFor(`slices`), and go once they are
    /// filtered.
    [[nodiscard]] ImagePtr reconstruct(Backend& backend, Sinograms integrals, IndexRange slices,
                                       const Progress& progress) const {
        constexpr double filtering = 0.1;
        integrals = filter(backend, integrals, partOf(progress, {0, filtering}));
        return backProject(backend, integrals, slices, m_filter.geometry().views(), partOf(progress, {filtering, 1}));
    }

private:
    RampFilter m_filter;
};

} // namespace raysum
