#pragma once

#include "core/geometry/rays/Rays.h"
#include "operations/settings/Options.h"

namespace raysum {

/// What options mean for one volume, with every default filled in. The window and the commands both get their
/// requests from here.
struct ResolvedScan {
    std::optional<Axis> axis; ///< The projection's; none at an angle.
    std::optional<AnatomicalDirection>
        side; ///< Where rays along an axis, a fan or a cone look from, if it is a side of a patient.
    Axis rotationAxis = Axis::Z;
    double angleDeg = 0;
    IndexRange slab; ///< Along `axis`.
    std::optional<Interval> depthMm;
    std::int64_t slice = 0;
    IndexRange sinogramSlices;
    IndexRange sinogramRows; ///< The same, or for a cone the detector's rows that stand for them.
    bool eachSlice = false;
    std::vector<double> anglesDeg;
    SliceGrid plane;
    Detector detector;
    Beam beam; ///< Parallel along an axis, for the sinogram too.
    Reduction reduction;
    Vec3 rayDirection; ///< The projection's, in storage axes. Of a fan or a cone, the central ray's.
    std::string note;  ///< What was assumed on the user's behalf, if anything.

    [[nodiscard]] ProjectionRequest projectionRequest() const;
    [[nodiscard]] ProjectionRequest sinogramRequest() const;
    [[nodiscard]] ProjectionRequest sliceRequest() const;

    /// The 3D view's detector, and the window as a whole, show the projection.
    [[nodiscard]] ProjectionRequest request(ViewName view) const;

    /// The sinogram's one row at `angleDeg`.
    [[nodiscard]] ProjectionRequest profileRequest() const;

    /// There is no median at an angle, so the sinogram beside a median along an axis shows the mean.
    [[nodiscard]] Reduction sinogramReduction() const;
};

/// Throws UsageError for an option that does not fit the volume.
ResolvedScan resolveScan(const Options& options, const Volume& volume);

/// Fills in what the viewer starts with: a direction, the background of a CT, and so on.
Options withViewerDefaults(Options options, const Volume& volume);

inline VolumePreset presetOf(const Options& options, const Volume& volume) {
    return options.preset.value_or(volume.hounsfield ? VolumePreset::Bone : VolumePreset::General);
}

inline const Reduction& reductionOf(const ProjectionRequest& request) {
    return std::visit([](const auto& each) -> const Reduction& { return each.reduction; }, request);
}

/// Whether a result's values are on the voxels' own scale.
bool showsVoxelValues(const ProjectionRequest& request);

/// The unit vectors, in storage axes, of the detector position t and of the depth d at an angle.
Vec3 detectorDirection(Axis rotationAxis, double angleDeg);
Vec3 depthDirection(Axis rotationAxis, double angleDeg);

/// The angle from 0 up to 360 whose rays run in a direction that lies in the plane across `rotationAxis`.
double angleAlong(Axis rotationAxis, const Vec3& direction);

/// The same angle, from 0 up to 360.
double wrappedDeg(double angleDeg);

/// `count` indices around `middle`, moved or cut so that they lie within 0:`limit`.
IndexRange rangeAround(std::int64_t middle, std::int64_t count, std::int64_t limit);

} // namespace raysum
