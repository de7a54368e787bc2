#pragma once

#include "core/projection/Projector.h"
#include "core/statistics/Selection.h"

namespace raysum {

/// What is undefined for too few voxels is left out.
struct Statistics {
    std::int64_t count = 0;
    double sum = 0;
    std::optional<double> mean;
    std::optional<double> variance; ///< Divided by n - 1.
    std::optional<Interval> range;
    std::optional<Vec3> centroid; ///< The mean voxel index.
    double volumeMm3 = 0;
};

struct Histogram {
    Interval range;
    std::vector<std::int64_t> counts; ///< In equal bins, as NumPy makes them: the last one includes its upper edge.

    /// One more than there are bins.
    [[nodiscard]] std::vector<double> edges() const;
};

/// Measures the one volume that it was made for. The same call always gives the same bytes.
class StatisticsCalculator {
public:
    /// Gets indices into the volume's voxels, a run at a time.
    using TakeVoxels = std::function<void(std::span<const std::int64_t>)>;

    StatisticsCalculator() = default;
    virtual ~StatisticsCalculator() = default;
    StatisticsCalculator(const StatisticsCalculator&) = delete;
    StatisticsCalculator& operator=(const StatisticsCalculator&) = delete;

    [[nodiscard]] virtual Statistics statistics(const Selection& selection, const Progress& progress) = 0;

    /// Values outside `range` are left out. A range of no width is widened by 0.5 each way, as in NumPy.
    [[nodiscard]] virtual Histogram histogram(const Selection& selection, const Interval& range, int binCount,
                                              const Progress& progress) = 0;

    /// Each selected voxel once, in storage order.
    virtual void listVoxels(const Selection& selection, const TakeVoxels& take, const Progress& progress) = 0;

    /// Projects the selected voxels, and leaves the others out as it does NaN. May outlive the measurer
    /// and its projector.
    [[nodiscard]] virtual std::unique_ptr<Projector> masked(const Selection& selection, const Progress& progress) = 0;

    /// Cuda or Cpu.
    [[nodiscard]] virtual BackendKind backend() const = 0;
};

/// What a projector also is if it can measure the voxels that it holds.
class MeasurerSource {
public:
    MeasurerSource() = default;
    virtual ~MeasurerSource() = default;
    MeasurerSource(const MeasurerSource&) = delete;
    MeasurerSource& operator=(const MeasurerSource&) = delete;

    [[nodiscard]] virtual std::unique_ptr<StatisticsCalculator> makeMeasurer() = 0;
};

/// Works where the projector does, on its copy of `volume`. It must not outlive the projector.
std::unique_ptr<StatisticsCalculator> measurerOf(Projector& projector, const Volume& volume);

/// Over the rays along an axis whose selected voxels have a sum above 0, the total of those voxels' variances
/// (divided by n).
double rayVarianceTotal(StatisticsCalculator& calculator, const Volume& volume, const Selection& selection, Axis axis,
                        const Progress& progress);

} // namespace raysum
