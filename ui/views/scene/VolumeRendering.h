#pragma once

#include "ui/model/ShownLayers.h"
#include "ui/rendering/OffscreenRenderer.h"

namespace raysum {

/// How the rendering of one layer is coloured and blended.
struct VolumeBlending {
    Blending blending = Blending::Opaque;
    double opacity = 1;
    ResolvedColorMapping colorMapping;

    bool operator==(const VolumeBlending&) const = default;
};

/// The layers of the 3D view, bottom first.
struct VolumeLayers {
    std::vector<VolumeRenderParameters> parameters;
    std::vector<VolumeBlending> looks;

    /// `camera` has all but the layer's own parameters.
    void add(const ShownVolume& layer, const ImageGeometry& base, VolumeRenderParameters camera);

    [[nodiscard]] bool isEmpty() const { return looks.empty(); }
    bool operator==(const VolumeLayers&) const = default;
};

/// Each layer is ray cast alone, and the images are blended, as in napari. So a colour or a window casts no ray again.
struct VolumeRendering {
    VolumeLayers layers;
    std::vector<QImage> rayCasts;
    QImage image; ///< Null without layers.
};

/// Takes from `before` the ray casts that still hold. Throws Error.
VolumeRendering renderVolumes(OffscreenRenderer& renderer, const VolumeLayers& layers, const VolumeRendering& before,
                              const Progress& progress);

/// Whether renderVolumes() would have to cast rays.
bool needsRayCast(const VolumeLayers& layers, const VolumeRendering& before);

/// Makes and keeps the small coloured copy of a label map that the 3D view renders.
class LabelRenderVolume {
public:
    const std::shared_ptr<const RenderVolume>& of(const ShownVolume& labels);

private:
    std::weak_ptr<const Volume> m_labels;
    std::vector<Segment> m_segments;
    std::shared_ptr<const RenderVolume> m_volume;
};

} // namespace raysum
