#pragma once

#include "core/compute/Backend.h"
#include "core/reconstruction/Reconstructor.h"

namespace raysum {

/// Sums of squares, which add up over the blocks of a volume.
struct ResidualNorms {
    double ofResidual = 0;
    double ofMeasured = 0;

    /// The norm of (projected - measured) over that of the measured.
    [[nodiscard]] double relative() const { return ofMeasured > 0 ? std::sqrt(ofResidual / ofMeasured) : 0; }
};

/// The simultaneous iterative reconstruction technique (Gilbert, J. Theor. Biol. 36, 1972): x += C B R (p - A x), with
/// Joseph's projector A, the voxel-driven back-projector B, and the inverses R and C of what they make of ones.
class Sirt {
public:
    /// Reconstructs a slice for each row of `measured`, from zeros. A cone's are all rows. The back end must outlive
    /// it.
    Sirt(Backend& backend, ScanGeometry geometry, Sinograms measured, bool nonNegative, const Progress& progress);

    /// Changes nothing if it throws.
    void iterate(const Progress& progress);

    [[nodiscard]] int iterationCount() const { return m_iterationCount; }
    /// [slice, v, u]; null before the first iteration.
    [[nodiscard]] const ImagePtr& estimate() const { return m_estimate; }
    /// Of that estimate.
    [[nodiscard]] ResidualNorms norms() const { return {m_residual.sumOfSquares, m_measuredSquares}; }

private:
    [[nodiscard]] ImagePtr projected(const ImagePtr& voxels, const Progress& progress) const;
    [[nodiscard]] Residual residualOf(const ImagePtr& projections) const;

    Backend& m_backend;
    ScanGeometry m_geometry;
    Sinograms m_measured;
    bool m_nonNegative;
    ImagePtr m_rayLengths; ///< Unless the rays are a cone's, of one row. `m_coverage` is then of one slice.
    ImagePtr m_coverage;
    ImagePtr m_estimate;
    Residual m_residual;
    double m_measuredSquares = 0;
    int m_iterationCount = 0;
};

} // namespace raysum
