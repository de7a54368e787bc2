#include "core/display/ValueSample.h"

#include "core/image/Padding.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double darkFraction = 0.005;
constexpr double brightFraction = 0.997;
// With air in the window, all soft tissue would be one gray.
constexpr double belowFatHounsfield = -300;
constexpr int sampleSide = 256;
constexpr int thoroughSampleSide = 4096;
constexpr std::int64_t volumeSampleSide = 64;
constexpr std::int64_t mostVoxelsSearched = std::int64_t{1} << 25U;

/// Reorders the values.
double percentile(std::span<float> values, double fraction) {
    const auto nth = values.begin() + std::lround(fraction * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, nth);
    return *nth;
}

/// Puts a single value at the dark end if it is 0, and otherwise in the middle.
Interval intervalAround(double value) {
    return value == 0 ? Interval{0, 1} : Interval{value - std::abs(value) / 2, value + std::abs(value) / 2};
}

void appendSample(std::vector<float>& values, const Image& result, int side) {
    const DisplayBuffer pixels = result.pixels(MemorySpace::Host, side);
    values.insert(values.end(), pixels.data.get(), pixels.data.get() + std::int64_t{pixels.width} * pixels.height);
}

/// A sample of a nearly empty volume, such as a grid of points, misses most of what there is to see.
template <typename T>
void completeIfSparse(std::vector<T>& sample, std::span<const T> voxels) {
    constexpr std::ptrdiff_t enough = 32;
    const auto isFilled = [](T stored) { return stored != 0; };
    if (std::ssize(voxels) <= mostVoxelsSearched && std::ranges::count_if(sample, isFilled) < enough) {
        std::erase_if(sample, isFilled);
        std::ranges::copy_if(voxels, std::back_inserter(sample), isFilled);
    }
}

} // namespace

ValueSample::ValueSample(std::vector<float> values, std::optional<double> unimportantBelow)
    : m_values(std::move(values)) {
    std::erase_if(m_values, [](float value) { return !std::isfinite(value); });
    const auto [least, greatest] =
        m_values.empty() ? std::ranges::minmax_result<float>() : std::ranges::minmax(m_values);
    m_flat = least == greatest;
    m_range = m_flat ? intervalAround(least) : Interval{least, greatest};
    m_window = m_range;
    if (m_flat) {
        return;
    }
    // The bright end looks only at what stands out from the background, or a small object would saturate.
    double low = percentile(m_values, darkFraction);
    if (unimportantBelow && *unimportantBelow < greatest) {
        low = std::max(low, *unimportantBelow);
    }
    const auto brighter = std::ranges::partition(m_values, [low](float value) { return value <= low; });
    if (!brighter.empty()) {
        m_window = {low, percentile({brighter.begin(), brighter.end()}, brightFraction)};
    }
}

std::vector<int> ValueSample::histogram(const Interval& range, int binCount) const {
    std::vector<int> counts(binCount);
    for (const float value : m_values) {
        if (value >= range.low && value <= range.high) {
            ++counts[std::min(binCount - 1, static_cast<int>((value - range.low) / range.width() * binCount))];
        }
    }
    return counts;
}

ValueSample valueSampleOf(const Volume& volume) {
    const Size3 size = volume.size();
    const auto indices = [&](Axis axis) {
        const std::int64_t count = std::min(size[axis], volumeSampleSide);
        std::vector<std::int64_t> offsets(count);
        for (std::int64_t index = 0; index < count; ++index) {
            offsets[index] = indexOfPixel(index, count, size[axis]) * volume.strides()[axis];
        }
        return offsets;
    };
    const PerAxis<std::vector<std::int64_t>> offsets{indices(Axis::X), indices(Axis::Y), indices(Axis::Z)};
    std::vector<float> values;
    visitVoxelType(volume.voxels.type(), [&]<typename T>(T) {
        const auto voxels = volume.voxels.as<T>();
        std::vector<T> sample;
        for (const std::int64_t z : offsets.z) {
            for (const std::int64_t y : offsets.y) {
                for (const std::int64_t x : offsets.x) {
                    sample.push_back(voxels[z + y + x]);
                }
            }
        }
        completeIfSparse(sample, voxels);
        std::erase_if(sample, [&](T stored) { return isPadding(volume.padding, stored); });
        for (const T stored : sample) {
            values.push_back(static_cast<float>(volume.rescale.slope * stored + volume.rescale.intercept));
        }
    });
    return ValueSample(std::move(values), volume.hounsfield ? std::optional(belowFatHounsfield) : std::nullopt);
}

ValueSample valueSampleOf(const Image& result, const VolumeInfo& volume, const ProjectionRequest& request,
                          const ProjectFunction& project) {
    std::vector<float> values;
    if (const auto* view = asProjection(request)) {
        // Fixed angles give the same contrast wherever a rotation starts. A slab holds other things at other angles.
        for (const int turnDeg : view->depthMm ? std::vector{0, 90} : std::vector{0, 45, 90, 135}) {
            RayProjectionRequest turned = *view;
            turned.circular().anglesDeg = {turnDeg + (view->depthMm ? view->circular().anglesDeg.front() : 0)};
            appendSample(values, turned == *view ? result : *project(turned), sampleSide);
        }
    } else {
        appendSample(values, result, sampleSide);
    }
    const bool ofTissue =
        volume.hounsfield && reductionOf(request).mode == ProjectionMode::Max && showsVoxelValues(request);
    ValueSample valueSample(std::move(values), ofTissue ? std::optional(belowFatHounsfield) : std::nullopt);
    if (!valueSample.isFlat()) {
        return valueSample;
    }
    // A sparse sample can miss the only object in the image.
    std::vector<float> more;
    appendSample(more, result, thoroughSampleSide);
    return ValueSample(std::move(more));
}

} // namespace raysum
