#include "core/display/PreviewProjector.h"

#include "core/compute/HostImage.h"
#include "core/cpu/CpuProjector.h"
#include "core/projection/Xray.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

/// Few values that stand for many.
class CoarseResult final : public Image {
public:
    CoarseResult(Shape shape, Array coarse) : Image(std::move(shape), coarse.type()), m_coarse(std::move(coarse)) {}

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

class PreviewProjector final : public Projector {
public:
    PreviewProjector(const Volume& full, Volume means) : m_full(full), m_means(std::move(means)) {
        // Partial blocks would make the copy a little larger than the volume.
        for (const Axis axis : allAxes) {
            m_means.statedSpacingMm[axis] = full.spacingMm()[axis] * shrinkage(axis);
        }
        m_projector = makeCpuProjector(m_means);
    }

    std::shared_ptr<const Image> project(const ProjectionRequest& request, const Progress& progress) override {
        ProjectionRequest coarse = request;
        const double scale =
            std::visit([this](auto& kind) { return scaleOfValues(coarsen(kind), kind.reduction); }, coarse);
        const Array unscaled = m_projector->project(coarse, progress)->values();
        Array values(unscaled.shape(), ScalarType::Float32);
        visitScalarType(unscaled.type(), [&]<typename T>(T) {
            std::ranges::transform(unscaled.as<T>(), values.as<float>().begin(),
                                   [scale](T value) { return static_cast<float>(scale * static_cast<double>(value)); });
        });
        return std::make_shared<CoarseResult>(resultShape(m_full, request), values);
    }

    void readAllVoxels() override { m_projector->readAllVoxels(); }
    [[nodiscard]] BackendKind backend() const override { return m_projector->backend(); }
    [[nodiscard]] std::string deviceName() const override { return m_projector->deviceName(); }

private:
    [[nodiscard]] double shrinkage(Axis axis) const {
        return static_cast<double>(m_full.size()[axis]) / static_cast<double>(m_means.size()[axis]);
    }

    // Each coarsen() fits its argument to the copy, and returns the factor that makes up for that.

    double coarsen(IndexRange& range, Axis axis) const {
        const auto count = static_cast<double>(range.count());
        const auto scaled = [&](std::int64_t index) {
            return std::llround(static_cast<double>(index) / shrinkage(axis));
        };
        range.begin = std::min<std::int64_t>(scaled(range.begin), m_means.size()[axis] - 1);
        range.end = std::max<std::int64_t>(scaled(range.end), range.begin + 1);
        return count / static_cast<double>(range.count());
    }

    double coarsen(Detector& detector, Beam& beam, Axis rotationAxis, ProjectionMode mode) const {
        const auto [u, v] = planeAxes(rotationAxis);
        const auto columnCount = static_cast<double>(detector.columnCount);
        const double coarseCount = std::ceil(columnCount / std::min(shrinkage(u), shrinkage(v)));
        const double widening = columnCount / coarseCount;
        detector = {static_cast<std::int64_t>(coarseCount), detector.pitchMm * widening,
                    detector.centerOffset / widening};
        if (beam.kind == BeamKind::Cone) {
            beam.rowCount = std::max<std::int64_t>(1, std::llround(static_cast<double>(beam.rowCount) / widening));
        }
        if (mode != ProjectionMode::Sum) {
            return 1;
        }
        const auto finerMm = [u, v](const Volume& volume) {
            return std::min(volume.spacingMm()[u], volume.spacingMm()[v]);
        };
        return beam.kind == BeamKind::Parallel ? shrinkage(u) * shrinkage(v) / widening
                                               : finerMm(m_means) / finerMm(m_full);
    }

    double coarsen(AxisProjectionRequest& request) const {
        const double fewer = coarsen(request.slab, request.axis);
        if (integrates(request.reduction.mode)) {
            return fewer / shrinkage(request.axis);
        }
        return request.reduction.mode == ProjectionMode::Sum ? fewer : 1;
    }

    double coarsen(ViewRequest& request) const {
        return coarsen(request.detector, request.beam, request.rotationAxis, request.reduction.mode);
    }

    double coarsen(SinogramRequest& request) const {
        const std::int64_t rowCount = request.beam.rowCount;
        const double scale = coarsen(request.detector, request.beam, request.rotationAxis, request.reduction.mode);
        if (request.beam.kind != BeamKind::Cone) {
            return scale * coarsen(request.slices, request.rotationAxis);
        }
        const std::int64_t row = indexOfPixel(request.slices.begin, rowCount, request.beam.rowCount);
        request.slices = {row, row + 1};
        return scale;
    }

    Volume m_full;
    Volume m_means;
    std::unique_ptr<Projector> m_projector;
};

} // namespace

std::unique_ptr<Projector> makePreviewProjector(const Volume& full, Volume means) {
    return std::make_unique<PreviewProjector>(full, std::move(means));
}

} // namespace raysum
