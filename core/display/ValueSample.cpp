#include "core/display/ValueSample.h"

#include "core/display/AutoWindow.h"
#include "core/image/Padding.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

constexpr double darkFraction = 0.005;
constexpr double brightFraction = 0.997;
constexpr int sampleSide = 256;
constexpr int thoroughSampleSide = 4096;
constexpr std::int64_t volumeSampleSide = 64;
constexpr std::int64_t mostVoxelsSearched = std::int64_t{1} << 25U;

/// Puts a single value at the dark end if it is 0, and otherwise in the middle.
Interval intervalAround(double value) {
    return value == 0 ? Interval{0, 1} : Interval{value - std::abs(value) / 2, value + std::abs(value) / 2};
}

template <typename Map>
std::vector<int> countsOf(const std::vector<float>& values, const Interval& range, int binCount, const Map& map) {
    std::vector<int> counts(binCount);
    for (const float each : values) {
        if (const double value = map(each); value >= range.low && value <= range.high) {
            ++counts[std::min(binCount - 1, static_cast<int>((value - range.low) / range.width() * binCount))];
        }
    }
    return counts;
}

/// Traces few more rays than a sample takes, where that leaves their values as they are.
void thinRays(RayProjectionRequest& view) {
    auto& [rotationAxis, anglesDeg, detector, beam, freeView] = view.circular();
    const std::int64_t stride = std::min(detector.columnCount, beam.rowCount) / sampleSide;
    if (stride > 1 && (beam.kind == BeamKind::Cone || view.reduction.mode != ProjectionMode::Sum)) {
        const auto factor = static_cast<double>(stride);
        detector = {detector.columnCount / stride, detector.pitchMm * factor, detector.centerOffset / factor};
        beam.rowCount /= stride;
        view.rows = {0, beam.rowCount};
    }
}

std::vector<DisplayBuffer> projectionsOverTurn(const Image& result, const RayProjectionRequest& view,
                                               const ProjectFunction& project) {
    std::vector<DisplayBuffer> pictures;
    // Fixed angles give the same contrast wherever a rotation starts. A slab holds other things at other angles.
    for (const int turnDeg : view.depthMm ? std::vector{0, 90} : std::vector{0, 45, 90, 135}) {
        RayProjectionRequest turned = view;
        turned.circular().anglesDeg = {turnDeg + (view.depthMm ? view.circular().anglesDeg.front() : 0)};
        if (std::optional<FreeView>& freeView = turned.circular().freeView; freeView && !view.depthMm) {
            freeView->elevationDeg = contrastElevationDeg(freeView->elevationDeg);
        }
        if (!view.depthMm) {
            thinRays(turned);
        }
        pictures.push_back((turned == view ? result : *project(turned)).pixels(MemorySpace::Host, sampleSide));
    }
    return pictures;
}

ValueSample sampleOfImages(const std::vector<DisplayBuffer>& pictures, const VolumeInfo& volume,
                           const ProjectionRequest& request) {
    std::vector<float> values;
    for (const auto& [width, height, memory, data] : pictures) {
        values.insert(values.end(), data.get(), data.get() + std::int64_t{width} * height);
    }
    const ProjectionMode mode = reductionOf(request).mode;
    const bool ofTissue = volume.hounsfield && mode == ProjectionMode::Max && showsVoxelValues(request);
    const std::optional<Interval> ofBody = mode == ProjectionMode::Xray ? radiographWindow(values) : std::nullopt;
    ValueSample sample(std::move(values), ofTissue ? std::optional(belowFatHounsfield) : std::nullopt);
    if (ofBody) {
        sample.setAutoWindow(*ofBody);
    } else if (ofTissue && asSinogram(request) == nullptr) {
        double lungShare = 0;
        for (const DisplayBuffer& picture : pictures) {
            lungShare = std::max(lungShare, lungShareOf(picture));
        }
        sample.setAutoWindow(widenedForLung(sample.autoWindow(), lungShare));
    }
    return sample;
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
    return countsOf(m_values, range, binCount, std::identity());
}

std::vector<int> ValueSample::logHistogram(const Interval& range, int binCount) const {
    return countsOf(m_values, range, binCount, [](float value) { return std::log10(value); });
}

double contrastElevationDeg(double elevationDeg) {
    constexpr double stepDeg = 30;
    return stepDeg * std::round(elevationDeg / stepDeg);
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
    const RayProjectionRequest* view = asProjection(request);
    ValueSample sample = sampleOfImages(view != nullptr ? projectionsOverTurn(result, *view, project)
                                                        : std::vector{result.pixels(MemorySpace::Host, sampleSide)},
                                        volume, request);
    if (!sample.isFlat()) {
        return sample;
    }
    // A sparse sample can miss the only object in the image.
    const auto [width, height, memory, data] = result.pixels(MemorySpace::Host, thoroughSampleSide);
    return ValueSample({data.get(), data.get() + std::int64_t{width} * height});
}

} // namespace raysum
