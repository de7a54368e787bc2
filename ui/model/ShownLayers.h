#pragma once

#include "operations/layers/LayerAppearance.h"
#include "ui/model/Session.h"

namespace raysum {

LayerAppearance appearanceOf(const Session& session, const Layer& layer);

/// Null until it is ready, and for most hidden layers.
const DisplayImage* imageOf(const Session& session, ViewName view, const Layer& layer);

/// `image` is the layer's in that view.
ResolvedColorMapping colorMappingOf(const Session& session, ViewName view, const Layer& layer,
                                    const DisplayImage& image);

/// The visible layers of a view, bottom first, all of one angle. None before its first image, or if all are hidden.
/// Their plane is that of ImageScheduler::displayImage(). The 3D view's detector has the projection's.
std::vector<ShownLayer> shownLayers(const Session& session, ViewName view);

/// One layer of the 3D view.
struct ShownVolume {
    std::string name;
    Blending blending = Blending::Opaque;
    double opacity = 1;
    std::shared_ptr<const Volume> volume;             ///< Its geometry places an overlay in the world.
    std::shared_ptr<const RenderVolume> renderVolume; ///< Null for labels, which cannot be averaged.
    ResolvedColorMapping colorMapping;                ///< The slice's, so its window is in voxel values.
    std::vector<Segment> segments;
};

/// The visible layers whose copies for the 3D view are ready, bottom first.
std::vector<ShownVolume> shownVolumes(const Session& session);

} // namespace raysum
