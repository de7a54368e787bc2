#pragma once

#include "core/geometry/rays/Rays.h"
#include "operations/settings/ScanSettings.h"

namespace raysum {

/// What ScanSettings mean for one volume, with every default filled in. The window and the commands both get their
/// requests from here.
struct ResolvedScan {
    std::optional<Axis> axis; ///< The projection's; none at an angle.
    /// Where rays along an axis, a fan, a cone or a C-arm look from, if it is a side of a patient.
    std::optional<AnatomicalDirection> side;
    Axis rotationAxis = Axis::Z;
    double angleDeg = 0; ///< About `rotationAxis`. For a C-arm, that of the nearest projection in the sinogram.
    IndexRange slab;     ///< Along `axis`.
    std::optional<Interval> depthMm;
    std::int64_t slice = 0;
    IndexRange sinogramSlices;
    IndexRange sinogramRows;   ///< The same, or for a cone the detector's rows that stand for them.
    std::int64_t rowCount = 0; ///< The detector's.
    bool eachSlice = false;
    std::vector<double> anglesDeg;
    SliceGrid plane;
    Detector detector;
    Beam beam; ///< Parallel along an axis, for the sinogram too.
    /// The projection's, if it is a free view. The detector and the beam above are then the sinogram's alone.
    std::optional<CircularGeometry> freeGeometry;
    Reduction reduction;
    std::optional<AttenuationModel> estimatedAttenuation; ///< Of an X-ray whose values have no known unit.
    Vec3 rayDirection;                                    ///< The projection's central ray, in storage axes.
    std::string note;                                     ///< What was assumed on the user's behalf, if anything.
    std::string sinogramNote;                             ///< The same for the sinogram alone.
    std::string detectorNote; ///< Says so if the default detector does not hold the whole volume.

    /// The sinogram's, with the current angle alone.
    [[nodiscard]] CircularGeometry geometry() const { return {rotationAxis, {angleDeg}, detector, beam}; }
    [[nodiscard]] CircularGeometry projectionGeometry() const { return freeGeometry.value_or(geometry()); }

    [[nodiscard]] ProjectionRequest projectionRequest() const;
    [[nodiscard]] RayProjectionRequest sinogramRequest() const;
    [[nodiscard]] AxisProjectionRequest sliceRequest() const;
    /// The sinogram's one row at `angleDeg`.
    [[nodiscard]] RayProjectionRequest profileRequest() const;

    /// There is no median at an angle, so the sinogram beside a median along an axis shows the mean.
    [[nodiscard]] Reduction sinogramReduction() const;
};

/// Whether an X-ray takes the values as Hounsfield units, and so has a bone gain.
bool takesHounsfield(const XraySettings& xray, const VolumeInfo& volume);

/// Throws UsageError for a setting that does not fit the volume.
ResolvedScan resolveScan(const ScanSettings& settings, const Volume& volume);

/// The same without voxels, which only an X-ray of unknown units needs.
ResolvedScan resolveScanFromHeader(const ScanSettings& settings, const VolumeInfo& volume);

/// Throws UsageError, which names `option`.
void requireInside(std::string_view option, const IndexRange& range, const VolumeInfo& volume, Axis axis);
void requireInside(std::string_view option, const std::optional<Box>& box, const VolumeInfo& volume);

/// `count` indices around `middle`, moved or cut so that they lie within 0:`limit`.
IndexRange rangeAround(std::int64_t middle, std::int64_t count, std::int64_t limit);

} // namespace raysum
