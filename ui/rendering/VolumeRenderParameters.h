#pragma once

#include "core/display/DisplaySettings.h"
#include "core/display/RenderVolume.h"

#include <QRect>

class vtkRenderer; // NOLINT(cppcoreguidelines-virtual-class-destructor): VTK counts references

namespace raysum {

/// One volume rendering, in parallel projection and centred on the volume. Directions are in storage axes.
struct VolumeRenderParameters {
    std::shared_ptr<const RenderVolume> volume;
    VolumePreset preset = VolumePreset::General;
    Vec3 forward;
    Vec3 up;
    double heightMm = 0;
    QSize size;

    bool operator==(const VolumeRenderParameters&) const = default;
};

/// Fills a renderer with the volume and its transfer function, and a camera that sees `tile` of its pixels.
/// What `previous` already set up is kept.
void setUpVolumeRendering(vtkRenderer& renderer, const VolumeRenderParameters& parameters,
                          const VolumeRenderParameters& previous, const QRect& tile);

} // namespace raysum
