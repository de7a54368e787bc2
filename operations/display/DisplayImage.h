#pragma once

#include "core/compute/BackendKind.h"
#include "core/display/ValueSample.h"
#include "core/geometry/ImagePlane.h"
#include "operations/display/DepthCoding.h"
#include "operations/settings/ReconstructionSettings.h"

namespace raysum {

/// How a slice is to be reconstructed.
struct ReconstructionRequest {
    FilterType filter = FilterType::Ramp;
    bool difference = false;
    std::int64_t viewCount = 0; ///< How many of the sinogram's angles, from the first.
    MethodSettings method;
    IndexRange slices; ///< Of the volume. Several are summed.

    bool operator==(const ReconstructionRequest&) const = default;
};

/// The filtered sinogram that FBP back-projects.
struct FilteredRows {
    Array values; ///< [view, column]
    double greatest = 0;
    CircularGeometry rays;
};

struct ReconstructionInfo {
    ReconstructionRequest reconstruction;
    double rmsError = 0; ///< Against the true slice, which a measured scan has not.
    BeamKind beam = BeamKind::Parallel;
    int iterationCount = 0;                       ///< Of SIRT, so far.
    double residual = 0;                          ///< Of those, for a measured scan.
    bool isLikeTheSlice = false;                  ///< Its values are, so that one window suits both.
    std::shared_ptr<const FilteredRows> filtered; ///< Not for SIRT, a cone or a measured scan.
};

/// A finished result, with all that a view needs to show it.
struct DisplayImage {
    /// Of `pixels`. Every OpenGL that VTK runs on has textures this large.
    static constexpr int longestSide = 8192;

    ProjectionRequest request;
    ImagePlane layout;
    std::optional<ViewGeometry> view; ///< Of a projection at an angle.
    ImagePtr result;
    DisplayBuffer pixels;
    std::shared_ptr<const ValueSample> valueSample;
    BackendKind backend = BackendKind::Cpu;
    std::string deviceName;
    double projectionMs = 0;
    bool masked = false;  ///< Of selected voxels only.
    bool preview = false; ///< From a downsampled copy of the volume.
    std::optional<ReconstructionInfo> reconstructionInfo;
    std::optional<DepthCoding> depthCoding; ///< In the mode Depth, whose `result` and `pixels` are the maxima.
    bool isPartial = false;                 ///< SIRT has iterations to go.
    bool holdsContrast = false;             ///< Its sample is that of a scan's slice with another axis.

    [[nodiscard]] bool isFinal() const { return !preview && !isPartial && !holdsContrast; }
};

} // namespace raysum
