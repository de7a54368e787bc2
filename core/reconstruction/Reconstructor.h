#pragma once

#include "core/compute/Progress.h"
#include "core/preprocessing/AxisTilt.h"
#include "core/preprocessing/FlatField.h"
#include "core/preprocessing/RingRemoval.h"
#include "core/reconstruction/RampFilter.h"
#include "core/reconstruction/Sinograms.h"

namespace raysum {

struct Residual {
    ImagePtr weighted;
    double sumOfSquares = 0; ///< Before the weights.
};

/// A back end's steps from measured values to slices. Each takes images on the host or on its device, and gives
/// Float32 on its device. A row or a slice has the same bytes in any block. Fbp and Sirt are written against this.
class Reconstructor {
public:
    Reconstructor() = default;
    virtual ~Reconstructor() = default;
    Reconstructor(const Reconstructor&) = delete;
    Reconstructor& operator=(const Reconstructor&) = delete;

    /// The memory that is free for images.
    [[nodiscard]] virtual std::int64_t roomBytes() = 0;

    /// Finite line integrals for `rows`, from values of any type. A row on either side of them serves to fill gaps.
    [[nodiscard]] virtual Sinograms correct(const Sinograms& stored, IndexRange rows,
                                            const FlatFieldCorrection& correction) = 0;
    [[nodiscard]] virtual Sinograms removeRings(const Sinograms& sinograms, const RingRemoval& removal,
                                                const Progress& progress) = 0;
    /// `sinograms` have the tilt's rowsFor(`rows`).
    [[nodiscard]] virtual Sinograms correctTilt(const Sinograms& sinograms, IndexRange rows, const AxisTilt& tilt) = 0;
    [[nodiscard]] virtual Sinograms filter(const Sinograms& sinograms, const RampFilter& filter,
                                           const Progress& progress) = 0;

    /// [slice, v, u], voxel by voxel, from sinograms that have the geometry's rowsFor(`slices`). It interpolates
    /// linearly, with 0 beyond the detector, and weights a sample by the square of the voxel's magnification over the
    /// axis's.
    [[nodiscard]] virtual ImagePtr backProject(const Sinograms& sinograms, const ScanGeometry& geometry,
                                               IndexRange slices, IndexRange views, const Progress& progress) = 0;

    // SIRT's two steps. A divisor may be one row or slice, which then serves for all. Where it is not above `least`,
    // the quotient is 0. A null image counts as zeros.

    /// (measured - projected) / divisor
    [[nodiscard]] virtual Residual residual(const Image& measured, const Image* projected, const Image& divisor,
                                            float least) = 0;
    /// max(estimate + change / divisor, `floor`), laid out as prepareVolume() would.
    [[nodiscard]] virtual ImagePtr update(const Image* estimate, const Image& change, const Image& divisor, float least,
                                          float floor) = 0;
};

/// Throws std::logic_error unless backProject() can take these.
void requireMatchingGeometry(const Sinograms& sinograms, const ScanGeometry& geometry, IndexRange slices,
                             IndexRange views);

/// Whether a geometry has too few slices for the kernels that take many at once.
inline bool hasFewSlices(const ScanGeometry& geometry) {
    return geometry.slices.count() < 4;
}

} // namespace raysum
