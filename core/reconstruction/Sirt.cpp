#include "core/reconstruction/Sirt.h"

#include "core/compute/HostImage.h"
#include "core/projection/Project.h"

namespace raysum {
namespace {

/// A ray that only grazes the grid, or a voxel that the detector does, would multiply noise.
constexpr float leastOverlap = 0.01F;

ImagePtr onesOf(const Shape& shape) {
    Array ones(shape, ScalarType::Float32);
    std::ranges::fill(ones.as<float>(), 1);
    return std::make_shared<HostImage>(ones);
}

} // namespace

Sirt::Sirt(Backend& backend, ScanGeometry geometry, Sinograms measured, bool nonNegative, const Progress& progress)
    : m_backend(backend), m_geometry(std::move(geometry)), m_measured(std::move(measured)), m_nonNegative(nonNegative) {
    const IndexRange rows = m_geometry.isCone() ? m_measured.rows : IndexRange{0, 1};
    const Sinograms ones{onesOf({rows.count(), m_measured.viewCount(), m_measured.columnCount()}), rows};
    ScanGeometry ofOnes = m_geometry;
    ofOnes.slices = rows;
    m_coverage = backend.reconstructor().backProject(ones, ofOnes, rows, ofOnes.views(), partOf(progress, {0, 0.5}));
    m_rayLengths =
        projected(backend.prepareVolume(onesOf({rows.count(), ofOnes.plane.nv, ofOnes.plane.nu}), ignoreProgress),
                  partOf(progress, {0.5, 1}));
    m_residual = residualOf(nullptr);
    m_measuredSquares = m_residual.sumOfSquares;
}

void Sirt::iterate(const Progress& progress) {
    Reconstructor& steps = m_backend.reconstructor();
    progress(0);
    ImagePtr estimate = steps.backProject({m_residual.weighted, m_measured.rows}, m_geometry, m_measured.rows,
                                          m_geometry.views(), partOf(progress, {0, 0.5}));
    estimate = steps.update(m_estimate.get(), *estimate, *m_coverage, leastOverlap, m_nonNegative ? 0 : -HUGE_VALF);
    m_residual = residualOf(projected(estimate, partOf(progress, {0.5, 1})));
    m_estimate = std::move(estimate);
    ++m_iterationCount;
}

ImagePtr Sirt::projected(const ImagePtr& voxels, const Progress& progress) const {
    const ImageGeometry grid{.size = sizeOf(voxels->shape()),
                             .spacingMm = {m_geometry.plane.suMm, m_geometry.plane.svMm, m_geometry.sliceSpacingMm()}};
    const CircularGeometry circle = m_geometry.circle();
    RayProjectionRequest request{circle, RayLayout::SinogramStack, {0, grid.size.z}, {ProjectionMode::Integral}};
    if (m_geometry.isCone() && m_geometry.rowPitchMm != m_geometry.detector.pitchMm) {
        ProjectionGeometry vectors = circle.vectors(grid);
        for (ViewGeometry& view : vectors.views) {
            view.v = m_geometry.rowPitchMm * normalized(view.v);
        }
        request.geometry = std::move(vectors);
    }
    return project(m_backend, {{.geometry = grid, .type = ScalarType::Float32}, voxels}, request, progress);
}

Residual Sirt::residualOf(const ImagePtr& projections) const {
    const auto leastMm = static_cast<float>(leastOverlap * std::min(m_geometry.plane.suMm, m_geometry.plane.svMm));
    return m_backend.reconstructor().residual(*m_measured.values, projections.get(), *m_rayLengths, leastMm);
}

} // namespace raysum
