#include "core/display/PreviewProjector.h"

#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"
#include "core/projection/Transmission.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

/// Repeats the values of a smaller image, as nearest-neighbour upsampling would.
class CoarseImage final : public Image {
public:
    CoarseImage(Shape shape, Array coarse)
        : Image(std::move(shape), coarse.type(), MemorySpace::Host), m_coarse(std::move(coarse)) {}

    [[nodiscard]] Array values() const override { throw std::logic_error("a preview has no values to export"); }

    [[nodiscard]] double valueAt(std::int64_t index) const override {
        const Shape& coarse = m_coarse.shape();
        return m_coarse.valueAt(indexOfPixel(index / shape()[1], shape()[0], coarse[0]) * coarse[1] +
                                indexOfPixel(index % shape()[1], shape()[1], coarse[1]));
    }

    [[nodiscard]] DisplayBuffer pixels(MemorySpace preferred, int maxSide) const override {
        return m_coarse.pixels(preferred, maxSide);
    }

private:
    HostImage m_coarse;
};

/// An X-ray takes the factor into its exponent.
double scaleOfValues(double factor, Reduction& reduction) {
    if (reduction.mode != ProjectionMode::Xray) {
        return factor;
    }
    reduction.muPerMm *= factor;
    return 1;
}

} // namespace

PreviewProjector::PreviewProjector(VolumeInfo full, const Volume& downsampled)
    : m_full(std::move(full)), m_means{downsampled.info(), std::make_shared<HostImage>(downsampled.voxels)} {
    // Partial blocks would make the copy a little larger than the volume.
    for (const Axis axis : allAxes) {
        m_means.geometry.spacingMm[axis] = m_full.spacingMm()[axis] * shrinkage(axis);
    }
}

ImagePtr PreviewProjector::project(const ProjectionRequest& request, const Progress& progress) const {
    ProjectionRequest coarse = request;
    double scale = std::visit([this](auto& kind) { return scaleOfValues(coarsen(kind), kind.reduction); }, coarse);
    double offset = 0;
    CpuBackend cpu;
    UploadedVolume means = m_means;
    const ProjectionMode mode = reductionOf(request).mode;
    if (mode == ProjectionMode::Max || mode == ProjectionMode::Depth) {
        means.padding.reset(); // It lies below the data as a rule, and masking would take longer than the preview.
    }
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request); along && mode == ProjectionMode::Depth) {
        // From an index in the copy to the middle of its block.
        scale = shrinkage(along->axis);
        offset = (scale - 1) / 2;
    }
    const Array unscaled = raysum::project(cpu, means, coarse, progress)->values();
    Array values(unscaled.shape(), ScalarType::Float32);
    visitScalarType(unscaled.type(), [&]<typename T>(T) {
        std::ranges::transform(unscaled.as<T>(), values.as<float>().begin(), [=](T value) {
            return static_cast<float>(scale * static_cast<double>(value) + offset);
        });
    });
    return std::make_shared<CoarseImage>(resultShape(m_full.size(), request), values);
}

double PreviewProjector::shrinkage(Axis axis) const {
    return static_cast<double>(m_full.size()[axis]) / static_cast<double>(m_means.size()[axis]);
}

double PreviewProjector::coarsen(IndexRange& range, Axis axis) const {
    const auto count = static_cast<double>(range.count());
    const auto scaled = [&](std::int64_t index) { return std::llround(static_cast<double>(index) / shrinkage(axis)); };
    range.begin = std::min<std::int64_t>(scaled(range.begin), m_means.size()[axis] - 1);
    range.end = std::max<std::int64_t>(scaled(range.end), range.begin + 1);
    return count / static_cast<double>(range.count());
}

double PreviewProjector::coarsen(CircularGeometry& geometry, ProjectionMode mode) const {
    auto& [rotationAxis, anglesDeg, detector, beam, freeView] = geometry;
    const auto [u, v] = planeAxes(rotationAxis);
    const auto columnCount = static_cast<double>(detector.columnCount);
    const double coarseCount = std::ceil(columnCount / std::min(shrinkage(u), shrinkage(v)));
    const double widening = columnCount / coarseCount;
    detector = {static_cast<std::int64_t>(coarseCount), detector.pitchMm * widening, detector.centerOffset / widening};
    if (!geometry.rowsAreSlices()) {
        beam.rowCount = std::max<std::int64_t>(1, std::llround(static_cast<double>(beam.rowCount) / widening));
    }
    if (mode != ProjectionMode::Sum) {
        return 1;
    }
    if (beam.kind != BeamKind::Parallel) {
        return geometry.sumStepMm(m_means.geometry) / geometry.sumStepMm(m_full.geometry);
    }
    return shrinkage(u) * shrinkage(v) / widening * (freeView ? shrinkage(rotationAxis) / widening : 1);
}

double PreviewProjector::coarsen(AxisProjectionRequest& request) const {
    const double fewer = coarsen(request.slab, request.axis);
    if (integrates(request.reduction.mode)) {
        return fewer / shrinkage(request.axis);
    }
    return request.reduction.mode == ProjectionMode::Sum ? fewer : 1;
}

double PreviewProjector::coarsen(RayProjectionRequest& request) const {
    CircularGeometry& geometry = request.circular();
    const std::int64_t rowCount = geometry.beam.rowCount;
    const double scale = coarsen(geometry, request.reduction.mode);
    if (request.layout == RayLayout::Projection) {
        request.rows = {0, geometry.rowCount(m_means.size())};
        return scale;
    }
    if (request.rowsAreSlices()) {
        return scale * coarsen(request.rows, geometry.rotationAxis);
    }
    const std::int64_t row = indexOfPixel(request.rows.begin, rowCount, geometry.beam.rowCount);
    request.rows = {row, row + 1};
    return scale;
}

} // namespace raysum
