#include "io/support/MissingValues.h"

#include <QtEndian>

#include <algorithm>
#include <limits>

namespace raysum {
namespace {

/// A writer may note in double precision, or in a few digits, what it has stored as a float.
double nearestFloat(double value) {
    constexpr double largest = std::numeric_limits<float>::max();
    if (std::abs(std::abs(value) / largest - 1) < 1e-5) {
        return std::copysign(largest, value);
    }
    return std::abs(value) < largest ? static_cast<float>(value) : value;
}

/// Without the marks that no value of the type can have.
template <typename T>
MissingValues missingAmong(MissingValues missing) {
    std::vector<double>& fills = missing.fillValues;
    Interval& valid = missing.validRange;
    std::erase_if(fills, [](double fill) { return std::isnan(fill); });
    if constexpr (std::is_same_v<T, float>) {
        std::ranges::transform(fills, fills.begin(), nearestFloat);
        valid = {nearestFloat(valid.low), nearestFloat(valid.high)};
    } else if constexpr (std::is_integral_v<T>) {
        constexpr double lowest = std::numeric_limits<T>::lowest();
        constexpr double highest = std::numeric_limits<T>::max();
        std::erase_if(fills, [](double fill) { return fill < lowest || fill > highest || fill != std::floor(fill); });
        valid = {valid.low > lowest ? valid.low : -HUGE_VAL, valid.high < highest ? valid.high : HUGE_VAL};
    }
    return missing;
}

/// The narrowest float that holds every T.
template <typename T>
using FloatFor = std::conditional_t<sizeof(T) <= 2 || std::is_same_v<T, float>, float, double>;

template <typename T>
class MissingAsNanReader final : public ImageReader {
public:
    MissingAsNanReader(std::unique_ptr<ImageReader> stored, MissingValues missing)
        : ImageReader(asFloats(stored->header())), m_stored(std::move(stored)), m_missing(std::move(missing)) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        m_stored->readSlices(frame, slices, voxels);
        // From the back, so that the wider values take the place of the stored ones.
        for (std::int64_t index = slices.count() * header().size.x * header().size.y - 1; index >= 0; --index) {
            const auto value = static_cast<FloatFor<T>>(qFromUnaligned<T>(voxels + index * sizeof(T)));
            qToUnaligned<FloatFor<T>>(isMissing(value) ? NAN : value, voxels + index * sizeof(value));
        }
    }

private:
    static ImageInfo asFloats(ImageInfo header) {
        header.type = scalarTypeOf<FloatFor<T>>();
        return header;
    }

    [[nodiscard]] bool isMissing(double value) const {
        return value < m_missing.validRange.low || value > m_missing.validRange.high ||
               std::ranges::find(m_missing.fillValues, value) != m_missing.fillValues.end();
    }

    std::unique_ptr<ImageReader> m_stored;
    MissingValues m_missing;
};

} // namespace

std::unique_ptr<ImageReader> withMissingAsNan(std::unique_ptr<ImageReader> stored, const MissingValues& missing) {
    return visitVoxelType(stored->header().type, [&]<typename T>(T) -> std::unique_ptr<ImageReader> {
        MissingValues possible = missingAmong<T>(missing);
        if (possible.fillValues.empty() && possible.validRange == MissingValues().validRange) {
            return std::move(stored);
        }
        return std::make_unique<MissingAsNanReader<T>>(std::move(stored), std::move(possible));
    });
}

} // namespace raysum
