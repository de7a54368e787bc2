#pragma once

#include "core/compute/Image.h"
#include "core/projection/ProjectionRequest.h"

#include <functional>

namespace raysum {

/// An even sample of some values, from which contrast and histograms come. NaN and infinities are left out.
class ValueSample {
public:
    /// Values below `unimportantBelow` count for the contrast only where there are no others.
    explicit ValueSample(std::vector<float> values, std::optional<double> unimportantBelow = std::nullopt);

    /// From percentiles, so that a few outliers do not flatten the image. Never empty.
    [[nodiscard]] Interval autoWindow() const { return m_window; }

    /// For a rule that knows more of the values. It must not be empty.
    void setAutoWindow(const Interval& window) { m_window = window; }

    /// From the least to the greatest value. Never empty.
    [[nodiscard]] Interval range() const { return m_range; }

    /// Whether there are fewer than two different values.
    [[nodiscard]] bool isFlat() const { return m_flat; }

    /// Counts in equal bins; values outside `range` are left out.
    [[nodiscard]] std::vector<int> histogram(const Interval& range, int binCount) const;
    /// The same for the decimal logarithms of the values.
    [[nodiscard]] std::vector<int> logHistogram(const Interval& range, int binCount) const;

private:
    std::vector<float> m_values;
    Interval m_range;
    Interval m_window;
    bool m_flat = true;
};

ValueSample valueSampleOf(const Volume& volume);

using ProjectFunction = std::function<ImagePtr(const ProjectionRequest&)>;

/// The elevation from which a free view takes its contrast. It goes in steps, so that a drag seldom measures again, and
/// a pose has its contrast however it was reached.
double contrastElevationDeg(double elevationDeg);

/// For a projection at an angle it covers several angles, which it asks `project` for, so that one contrast can serve
/// the whole rotation.
ValueSample valueSampleOf(const Image& result, const VolumeInfo& volume, const ProjectionRequest& request,
                          const ProjectFunction& project);

} // namespace raysum
