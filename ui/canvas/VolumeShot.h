#pragma once

#include "core/display/Look.h"
#include "core/display/SceneVolume.h"

#include <QRect>

class vtkRenderer; // NOLINT(cppcoreguidelines-virtual-class-destructor): VTK counts references

namespace raysum {

/// One volume rendering, in parallel projection and centred on the volume. Directions are in storage axes.
struct VolumeShot {
    std::shared_ptr<const SceneVolume> volume;
    VolumePreset preset = VolumePreset::General;
    Vec3 forward;
    Vec3 up;
    double heightMm = 0;
    QSize size;

    bool operator==(const VolumeShot&) const = default;
};

/// Fills a renderer with the shot's volume and transfer function, and a camera that sees `tile` of its pixels.
/// What `previous` already set up is kept.
void setUpVolumeShot(vtkRenderer& renderer, const VolumeShot& shot, const VolumeShot& previous, const QRect& tile);

} // namespace raysum
