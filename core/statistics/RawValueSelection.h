#pragma once

// Thresholds and bins are turned into stored values once, on the host. The back ends then only compare, and so they
// agree on every voxel.

#include "core/geometry/rays/RayLimits.h"
#include "core/statistics/Statistics.h"

namespace raysum {

/// Rounded twice, as NumPy would.
double realValue(const Rescale& rescale, double stored);

/// The finite stored values whose real ones lie strictly between two bounds. Its ends are included, and are in the
/// wrong order where there is no such value.
Interval storedBetween(const Rescale& rescale, std::optional<double> above, std::optional<double> below);

/// A selection without its mask.
struct RawValueSelection {
    Interval values;
    Interval padding; ///< Left out of `values`. Its ends are in the wrong order where there is none.
    Box box;
    bool hasSlab = false;
    DepthRange slab; ///< In the first slice, with y in the place of the detector column and x in that of the step.
    double slabPerSlice = 0;

    /// Throws Error for a mask of another size. A box is cut to the volume.
    RawValueSelection(const Selection& selection, const VolumeInfo& volume);

    [[nodiscard]] bool isEmpty() const {
        return values.low > values.high || box.x.count() <= 0 || box.y.count() <= 0 || box.z.count() <= 0;
    }

    [[nodiscard]] RAYSUM_HOST_DEVICE bool hasPadding() const { return padding.low <= padding.high; }
    [[nodiscard]] RAYSUM_HOST_DEVICE bool isPadding(double stored) const {
        return stored >= padding.low && stored <= padding.high;
    }

    /// What the box and the slab keep of one of the box's rows.
    [[nodiscard]] RAYSUM_HOST_DEVICE IndexRange columns(std::int64_t y, std::int64_t z) const {
        if (!hasSlab) {
            return box.x;
        }
        DepthRange band = slab;
        band.origin = std::fma(static_cast<double>(z), slabPerSlice, slab.origin);
        const Interval reach = band.steps(static_cast<double>(y));
        const double first = std::ceil(std::fmax(reach.low, static_cast<double>(box.x.begin)));
        const double last = std::fmin(reach.high, static_cast<double>(box.x.end - 1));
        return first <= last ? IndexRange{static_cast<std::int64_t>(first), static_cast<std::int64_t>(last) + 1}
                             : IndexRange{};
    }
};

/// A histogram's bins in the order of their stored values, which a negative slope reverses.
class RawValueBins {
public:
    /// Throws Error unless the range is finite and in order, and there is a bin.
    RawValueBins(const Rescale& rescale, const Interval& range, int binCount);

    /// The least stored value of each bin, and then the least one beyond the last bin.
    [[nodiscard]] const std::vector<double>& starts() const { return m_starts; }

    /// Those of the stored `values` that lie in a bin.
    [[nodiscard]] Interval covered(const Interval& values) const;

    [[nodiscard]] Histogram histogramOf(std::vector<std::int64_t> counts) const;

private:
    Interval m_range;
    bool m_reversed;
    std::vector<double> m_starts;
};

/// The float type that holds every value of a voxel type.
constexpr ScalarType exactFloatType(ScalarType type) {
    const bool isWide = type == ScalarType::UInt32 || type == ScalarType::Int32 || type == ScalarType::Float64;
    return isWide ? ScalarType::Float64 : ScalarType::Float32;
}

} // namespace raysum
