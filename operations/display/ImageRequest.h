#pragma once

#include "core/preprocessing/ScanArtifacts.h"
#include "core/statistics/Selection.h"
#include "operations/display/DisplayImage.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

enum class ImageRole : std::uint8_t { Projection, Sinogram, Slice, Profile, Reconstruction, Fourier };

inline constexpr std::array allImageRoles{ImageRole::Projection, ImageRole::Slice,          ImageRole::Profile,
                                          ImageRole::Sinogram,   ImageRole::Reconstruction, ImageRole::Fourier};

/// The 3D view's detector, and the window as a whole, show the projection.
constexpr ImageRole imageRoleOf(ViewName view) {
    if (isDerivedFromSlice(view)) {
        return view == ViewName::Fourier ? ImageRole::Fourier : ImageRole::Reconstruction;
    }
    if (view == ViewName::Slice) {
        return ImageRole::Slice;
    }
    return view == ViewName::Sinogram ? ImageRole::Sinogram : ImageRole::Projection;
}

struct ScanPlan;

/// All that the values of a measured scan's image depend on. What does not bear on its role keeps the default.
struct ScanImageKey {
    ScanStage stage = ScanStage::Corrected;
    std::int64_t view = 0;
    std::int64_t row = 0;
    double axisColumn = 0;
    double tiltDeg = 0;
    CircularGeometry rays; ///< With the axis in the middle.
    FilterType filter = FilterType::Ramp;
    MethodSettings method;

    bool operator==(const ScanImageKey&) const = default;
};

struct ImageRequest {
    ImageRole role = ImageRole::Projection;
    ProjectionRequest request;
    std::optional<AnatomicalDirection> side;
    MemorySpace memory = MemorySpace::Host;
    Selection selection;
    ReconstructionRequest reconstruction;
    ScanArtifacts artifacts;
    bool valuesOnHost = false; ///< For a view that reads many of them, as a line profile does.

    // For a measured scan, of which `request` says only where the values lie.
    std::optional<ScanImageKey> ofScan;
    std::shared_ptr<const ScanPlan> plan;

    bool operator==(const ImageRequest&) const = default;
};

} // namespace raysum
