#include "io/support/SliceResampler.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/image/Padding.h"
#include "core/image/VolumeStatistics.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace raysum {
namespace {

/// Where each slice lies, in the sense of ImageInfo::slicePositionMm.
using SlicePositionsMm = std::vector<Vec3>;

// Files round their positions, some to a tenth of a mm.
constexpr double gapTolerance = 0.1;
constexpr double shiftToleranceVoxels = 0.25;

std::vector<double> sortedGapsMm(const SlicePositionsMm& positions) {
    std::vector<double> gaps;
    for (std::size_t index = 1; index < positions.size(); ++index) {
        gaps.push_back(positions[index].z - positions[index - 1].z);
    }
    std::ranges::sort(gaps);
    return gaps;
}

double meanGapMm(const SlicePositionsMm& positions) {
    return (positions.back().z - positions.front().z) / static_cast<double>(positions.size() - 1);
}

bool isUneven(const SlicePositionsMm& positions) {
    const double gap = meanGapMm(positions);
    double expected = positions.front().z;
    return std::ranges::any_of(positions, [&](const Vec3& position) {
        return std::abs(position.z - std::exchange(expected, expected + gap)) > gapTolerance * gap;
    });
}

/// How far the slices are shifted along an axis within their plane, in voxels; nothing for mere rounding.
std::vector<double> shiftsAlong(Axis axis, const SlicePositionsMm& positions, const Vec3& spacingMm) {
    const auto [low, high] =
        std::ranges::minmax(positions, {}, [axis](const Vec3& position) { return position[axis]; });
    std::vector<double> shifts(positions.size());
    if (high[axis] - low[axis] > shiftToleranceVoxels * spacingMm[axis]) {
        std::ranges::transform(positions, shifts.begin(), [&, origin = low[axis]](const Vec3& position) {
            return (position[axis] - origin) / spacingMm[axis];
        });
    }
    return shifts;
}

/// Two neighbours along an axis, and the weight of the second.
struct Between {
    std::int64_t first = 0;
    double fraction = 0;
};

/// Positions within rounding of a sample snap to it, so that its value is kept exactly.
Between between(double position) {
    constexpr double snap = 1e-4;
    const double first = std::floor(position + snap);
    return {static_cast<std::int64_t>(first), position - first < snap ? 0 : position - first};
}

/// A weighted mean of stored values that leaves out padding and NaN, unless they have half of the weight.
class Blend {
public:
    /// Adds `weight` times the linear interpolation of two neighbours.
    void add(double weight, double first, double second, double fraction, const std::optional<Interval>& padding) {
        const auto isMissing = [&](double value) { return std::isnan(value) || isPadding(padding, value); };
        if (!isMissing(first) && !isMissing(second)) {
            m_sum += weight * (fraction == 0 ? first : first + fraction * (second - first));
            return;
        }
        for (const auto& [value, share] : {std::pair(first, 1 - fraction), std::pair(second, fraction)}) {
            if (isMissing(value)) {
                m_missingWeight += weight * share;
                m_missing = value;
            } else {
                m_sum += weight * share * value;
            }
        }
    }

    [[nodiscard]] double value() const { return m_missingWeight < 0.5 ? m_sum / (1 - m_missingWeight) : m_missing; }

private:
    double m_sum = 0;
    double m_missingWeight = 0;
    double m_missing = 0;
};

/// Calls `visit` with the index and the weight of each neighbour that has any.
template <typename Function>
void forNeighbours(Between at, const Function& visit) {
    visit(at.first, 1 - at.fraction);
    if (at.fraction > 0) {
        visit(at.first + 1, at.fraction);
    }
}

/// How a file's voxels lie.
struct Layout {
    SlicePositionsMm positions; ///< Empty where the slices are regular.
    Vec3 spacingMm;
    double rowShift = 0; ///< From each row to the next, in voxels.
};

Layout layoutOf(const ImageInfo& header) {
    constexpr std::int64_t mostSlices = 1 << 20;
    if ((header.slicePositionMm || header.rowShiftMm != 0) && header.size.z > mostSlices) {
        throw Error(formatted("its header announces {} slices that are not on a regular grid, but at most {} are read",
                              header.size.z, mostSlices));
    }
    const auto& [x, y, z] = header.spacingMm;
    Layout layout{.spacingMm = {x.value_or(1), y.value_or(1), z.value_or(1)}};
    for (std::int64_t slice = 0; header.slicePositionMm && header.size.z > 1 && slice < header.size.z; ++slice) {
        layout.positions.push_back(header.slicePositionMm(slice));
    }
    const double rowShift = header.rowShiftMm / layout.spacingMm.x;
    if (std::abs(rowShift) * static_cast<double>(header.size.y - 1) > shiftToleranceVoxels) {
        layout.rowShift = rowShift;
    }
    return layout;
}

/// In words; empty for a regular grid.
std::string describeIrregularity(const Layout& layout) {
    constexpr double degrees = 180 / std::numbers::pi;
    std::string irregularity;
    const auto add = [&](const std::string& text) { irregularity += (irregularity.empty() ? "" : " and ") + text; };
    if (layout.rowShift != 0) {
        add(formatted("sheared by {:.1f}° within their plane",
                      std::atan2(std::abs(layout.rowShift) * layout.spacingMm.x, layout.spacingMm.y) * degrees));
    }
    const SlicePositionsMm& positions = layout.positions;
    if (positions.empty()) {
        return irregularity;
    }
    const auto isShifted = [&](Axis axis) {
        return std::ranges::max(shiftsAlong(axis, positions, layout.spacingMm)) > 0;
    };
    if (isShifted(Axis::X) || isShifted(Axis::Y)) {
        const Vec3 span = positions.back() - positions.front();
        const double tiltDeg = std::atan2(std::hypot(span.x, span.y), span.z) * degrees;
        add(tiltDeg < 0.05 ? "shifted against each other" : formatted("tilted by {:.1f}°", tiltDeg));
    }
    if (isUneven(positions)) {
        const std::vector<double> gaps = sortedGapsMm(positions);
        add(formatted("unevenly spaced, or some are missing (gaps from {:.4g} to {:.4g} mm)", gaps.front(),
                      gaps.back()));
    }
    return irregularity;
}

struct Plan {
    Size3 size;
    Layout layout;
    std::optional<double> gapMm;         ///< None where the slices stay where they are.
    PerAxis<std::vector<double>> shifts; ///< For each stored slice, where its first voxel lies in a new one.
};

constexpr const char* tooFarApart = "its slices lie too far apart to be resampled; --as-stored opens them as they are";

std::int64_t checkedCount(double count) {
    constexpr double largest = 1e7;
    if (std::isnan(count) || count > largest) {
        throw Error(tooFarApart);
    }
    return static_cast<std::int64_t>(count);
}

/// One wrong number in a header could make gigabytes of filling out of a few voxels.
void requireModestGrowth(const Size3& stored, const Size3& resampled) {
    constexpr double mostGrowth = 256;
    constexpr double harmlessCount = 1 << 20;
    const auto countOf = [](const Size3& size) {
        return static_cast<double>(size.x) * static_cast<double>(size.y) * static_cast<double>(size.z);
    };
    if (countOf(resampled) > std::max(mostGrowth * countOf(stored), harmlessCount)) {
        throw Error(tooFarApart);
    }
}

Plan makePlan(const Size3& size, const Layout& layout) {
    const SlicePositionsMm& positions = layout.positions;
    Plan plan{.size = size, .layout = layout};
    for (const Axis axis : {Axis::X, Axis::Y}) {
        std::vector<double>& shifts = plan.shifts[axis];
        shifts = positions.empty() ? std::vector<double>(size.z) : shiftsAlong(axis, positions, layout.spacingMm);
        const double shear = axis == Axis::X ? layout.rowShift * static_cast<double>(size.y - 1) : 0;
        plan.size[axis] += checkedCount(std::ceil(std::ranges::max(shifts) + std::abs(shear) - 0.01));
        std::ranges::for_each(shifts, [=](double& shift) { shift -= std::min(shear, 0.0); });
    }
    if (!positions.empty()) {
        const std::vector<double> gaps = sortedGapsMm(positions);
        const double median = (gaps[(gaps.size() - 1) / 2] + gaps[gaps.size() / 2]) / 2;
        plan.gapMm = isUneven(positions) ? median : meanGapMm(positions);
        plan.size.z = checkedCount((positions.back().z - positions.front().z) / *plan.gapMm + gapTolerance) + 1;
    }
    requireModestGrowth(size, plan.size);
    return plan;
}

Between slicesAround(std::int64_t z, const Plan& plan) {
    if (!plan.gapMm) {
        return {z};
    }
    const SlicePositionsMm& positions = plan.layout.positions;
    const double depthMm = positions.front().z + static_cast<double>(z) * *plan.gapMm;
    const auto above = std::ranges::upper_bound(positions.begin() + 1, positions.end() - 1, depthMm, {}, &Vec3::z);
    const auto below = above - 1;
    const double fraction = std::min(1.0, (depthMm - below->z) / (above->z - below->z));
    return between(static_cast<double>(below - positions.begin()) + fraction);
}

ImageInfo resampledHeader(ImageInfo header, const Plan& plan) {
    header.size = plan.size;
    header.type = header.type == ScalarType::Float64 ? ScalarType::Float64 : ScalarType::Float32;
    header.padding = realPadding(header.padding, header.rescale, header.type);
    header.rescale = {};
    header.slicePositionMm = {};
    header.rowShiftMm = 0;
    header.sinogram.reset();
    if (header.originMm) {
        const Vec3 shiftMm{plan.shifts.x.front() * plan.layout.spacingMm.x,
                           plan.shifts.y.front() * plan.layout.spacingMm.y, 0};
        header.originMm = *header.originMm - header.geometry().directionToWorld(shiftMm);
    }
    if (plan.gapMm) {
        header.spacingMm.z = plan.gapMm;
    }
    return header;
}

class SliceResampler final : public ImageReader {
public:
    SliceResampler(std::unique_ptr<ImageReader> stored, Plan plan)
        : ImageReader(resampledHeader(stored->header(), plan)), m_stored(std::move(stored)), m_plan(std::move(plan)) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        if (m_frame != frame) {
            start(frame);
        }
        const Between last = slicesAround(slices.end - 1, m_plan);
        hold(frame, {slicesAround(slices.begin, m_plan).first, last.first + (last.fraction > 0 ? 2 : 1)});
        const Size3 size = m_plan.size;
        tbb::parallel_for(std::int64_t{0}, slices.count() * size.y, [&](std::int64_t index) {
            const std::vector<double> row = resampleRow(index % size.y, slices.begin + index / size.y);
            if (header().type == ScalarType::Float64) {
                std::ranges::copy(row, reinterpret_cast<double*>(voxels) + index * size.x);
            } else {
                std::ranges::copy(row, reinterpret_cast<float*>(voxels) + index * size.x);
            }
        });
    }

private:
    void start(Frame frame) {
        m_heldSlices = {};
        // Not from all slices, since a crop must not need them, and must agree with the whole.
        const Size3 size = m_stored->header().size;
        if (size.x != m_plan.size.x || size.y != m_plan.size.y) {
            double lowest = std::numeric_limits<double>::infinity();
            for (const std::int64_t z : {std::int64_t{0}, size.z / 2, size.z - 1}) {
                hold(frame, {z, z + 1});
                if (const std::optional<Interval> range = volumeStatistics(m_held).range) {
                    lowest = std::min(lowest, range->low);
                }
            }
            m_storedFill = ((std::isinf(lowest) ? 0 : lowest) - m_held.rescale.intercept) / m_held.rescale.slope;
            if (isInteger(m_held.type) && isPadding(m_held.padding, std::round(m_storedFill))) {
                m_storedFill = std::round(m_storedFill); // The division may just miss it.
            }
        }
        m_frame = frame;
    }

    /// Keeps the slices that it has already, so that a compressed file is never read backwards.
    void hold(Frame frame, IndexRange slices) {
        const ImageInfo& stored = m_stored->header();
        const std::int64_t bytes = stored.bytesPerSlice();
        Volume held = emptyVolume(stored, {stored.size.x, stored.size.y, slices.count()});
        std::int64_t kept = 0;
        if (slices.begin >= m_heldSlices.begin && slices.begin < m_heldSlices.end) {
            kept = std::min(slices.end, m_heldSlices.end) - slices.begin;
            std::copy_n(m_held.voxels.bytes() + (slices.begin - m_heldSlices.begin) * bytes, kept * bytes,
                        held.voxels.bytes());
        }
        if (kept < slices.count()) {
            m_stored->readSlices(frame, {slices.begin + kept, slices.end}, held.voxels.bytes() + kept * bytes);
        }
        m_held = std::move(held);
        m_heldSlices = slices;
    }

    /// Adds `weight` times the stored row `j` of slice `k`, moved to its place.
    void addRow(std::int64_t j, std::int64_t k, double weight, std::span<Blend> row) const {
        const Size3 size = m_stored->header().size;
        const bool exists = j >= 0 && j < size.y;
        const Between column = between(-m_plan.shifts.x[k] - static_cast<double>(j) * m_plan.layout.rowShift);
        visitVoxelType(m_held.voxels.type(), [&]<typename T>(T) {
            const std::span<const T> stored =
                exists ? m_held.voxels.as<T>().subspan(((k - m_heldSlices.begin) * size.y + j) * size.x, size.x)
                       : std::span<const T>();
            const auto valueAt = [&](std::int64_t i) {
                return i >= 0 && i < std::ssize(stored) ? static_cast<double>(stored[i]) : m_storedFill;
            };
            const std::int64_t toSecond = column.fraction > 0 ? 1 : 0; // A neighbour without weight may be NaN.
            for (std::int64_t x = 0; x < std::ssize(row); ++x) {
                const std::int64_t i = column.first + x;
                row[x].add(weight, valueAt(i), valueAt(i + toSecond), column.fraction, m_held.padding);
            }
        });
    }

    [[nodiscard]] std::vector<double> resampleRow(std::int64_t y, std::int64_t z) const {
        std::vector<Blend> blends(m_plan.size.x);
        forNeighbours(slicesAround(z, m_plan), [&](std::int64_t k, double sliceWeight) {
            forNeighbours(between(static_cast<double>(y) - m_plan.shifts.y[k]),
                          [&](std::int64_t j, double rowWeight) { addRow(j, k, sliceWeight * rowWeight, blends); });
        });
        std::vector<double> row(blends.size());
        std::ranges::transform(blends, row.begin(), [rescale = m_held.rescale](const Blend& blend) {
            return rescale.slope * blend.value() + rescale.intercept;
        });
        return row;
    }

    std::unique_ptr<ImageReader> m_stored;
    Plan m_plan;
    std::optional<Frame> m_frame; ///< That the members below are of.
    double m_storedFill = 0;
    Volume m_held;
    IndexRange m_heldSlices;
};

std::string gridText(const Plan& plan) {
    return formatted("{}×{}×{} voxels, which --crop and --slab count in", plan.size.x, plan.size.y, plan.size.z);
}

std::string noteOnResampledSize(const Size3& size, const Layout& layout) {
    try {
        return "; when resampled, they have " + gridText(makePlan(size, layout));
    } catch (const Error&) {
        return "; they lie too far apart for a regular grid";
    }
}

} // namespace

std::unique_ptr<ImageReader> onRegularGrid(std::unique_ptr<ImageReader> stored, bool asStored) {
    const Layout layout = layoutOf(stored->header());
    const std::string irregularity = describeIrregularity(layout);
    if (irregularity.empty()) {
        return stored;
    }
    if (asStored) {
        stored->warn(formatted("the slices are {}; as stored, they do not show true shapes{}", irregularity,
                               noteOnResampledSize(stored->header().size, layout)));
        return stored;
    }
    Plan plan = makePlan(stored->header().size, layout);
    stored->warn(
        formatted("the slices are {}; they were resampled onto a regular grid of {}", irregularity, gridText(plan)));
    return std::make_unique<SliceResampler>(std::move(stored), std::move(plan));
}

} // namespace raysum
