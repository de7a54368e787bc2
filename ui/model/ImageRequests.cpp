#include "ui/model/ImageRequests.h"

#include "operations/layers/ProjectOverlay.h"
#include "ui/model/LayerStyles.h"
#include "ui/model/Playback.h"
#include "ui/model/ViewPose.h"

namespace raysum {
namespace {

/// A reconstruction needs sums along the sinogram's rays, whatever the other views show.
ImageRequest reconstructionRequest(const ViewerState& state, const ResolvedScan& scan, const Volume& volume,
                                   bool playing) {
    ScanSettings settings = state.scan;
    settings.mode = ProjectionMode::Sum;
    if (scan.beam.kind == BeamKind::Parallel) {
        settings.beam = {};
    }
    const auto& [isShown, filter, showsDifference, buildsUp, method] = state.reconstruction;
    ReconstructionRequest wanted{
        .difference = showsDifference, .viewCount = std::ssize(scan.anglesDeg), .slices = scan.sinogramSlices};
    if (method.kind == ReconstructionMethod::Sirt) {
        wanted.method = method;
    } else {
        wanted.filter = filter;
        if (playing || buildsUp) {
            wanted.viewCount = nearestSinogramRow(scan.anglesDeg, scan.angleDeg).index + 1;
        }
    }
    return {.role = ImageRole::Reconstruction,
            .request = resolveScan(settings, volume).sinogramRequest(),
            .reconstruction = wanted};
}

std::vector<ImageRequest> baseRequests(const ViewerState& state, const ResolvedScan& scan, const Volume& volume,
                                       const Selection& selection, bool playing) {
    const Selection projected = state.selection.tintOnly ? Selection() : selection;
    ScanArtifacts artifacts = state.scan.artifacts;
    if (!artifacts.photons && !artifacts.deadColumn) {
        artifacts = {};
    }
    const auto hasLine = [&](ViewName view) { return state.views[view].line.has_value(); };
    std::vector<ImageRequest> requests{
        {.role = ImageRole::Projection,
         .request = scan.projectionRequest(),
         .side = scan.side,
         .selection = projected,
         .valuesOnHost = hasLine(ViewName::Projection)},
        {.role = ImageRole::Slice, .request = scan.sliceRequest(), .valuesOnHost = hasLine(ViewName::Slice)},
        {.role = ImageRole::Sinogram,
         .request = scan.sinogramRequest(),
         .selection = projected,
         .artifacts = artifacts,
         .valuesOnHost = hasLine(ViewName::Sinogram)}};
    if (!isOffPlane(scan)) { // No view draws it otherwise.
        requests.push_back({.role = ImageRole::Profile, .request = scan.profileRequest(), .selection = projected});
    }
    if (state.reconstruction.isShown) {
        ImageRequest& reconstruction = requests.emplace_back(reconstructionRequest(state, scan, volume, playing));
        reconstruction.selection = projected;
        reconstruction.artifacts = artifacts;
    }
    if (state.views.showsFourier) {
        requests.push_back({.role = ImageRole::Fourier, .request = scan.sliceRequest(), .selection = projected});
    }
    return requests;
}

LayerRequest requestOf(const Layer& layer, const ViewerState& state, ImageRequest image) {
    const bool isProjected =
        image.role == ImageRole::Projection || image.role == ImageRole::Sinogram || image.role == ImageRole::Profile;
    const LayerStyle style = styleOf(state.layers, layer.id);
    if (layer.id.kind == LayerKind::Channel) {
        if (isProjected && state.layers.allChannels) {
            image.request =
                withReduction(image.request, channelReduction(style, state.scan, image.request, *layer.volume));
        }
        return {layer.id, layer.volume, std::move(image)};
    }
    if (isProjected) { // Labels ignore it, and so are not made again for another mode.
        image.request = withReduction(image.request, layer.id == labelsLayer ? Reduction{ProjectionMode::Max}
                                                                             : overlayReduction(style, *layer.volume));
    }
    return {layer.id, layer.volume, {.role = image.role, .request = std::move(image.request), .side = image.side}};
}

} // namespace

std::vector<LayerRequests> imageRequestsFor(const ViewerState& state, const ResolvedScan& scan,
                                            const std::vector<Layer>& layers, int activeChannel,
                                            const Selection& selection, bool playing) {
    const Layer& active = layers.at(activeChannel);
    std::vector<LayerRequests> all;
    for (const ImageRequest& image : baseRequests(state, scan, *active.volume, selection, playing)) {
        LayerRequests& requests = all.emplace_back(1, requestOf(active, state, image));
        if (image.role == ImageRole::Profile || image.role == ImageRole::Reconstruction ||
            image.role == ImageRole::Fourier) {
            continue;
        }
        for (const Layer& layer : layers) {
            if (layer.id != active.id && !isHidden(state.layers, layer.id)) {
                requests.push_back(requestOf(layer, state, image));
            }
        }
    }
    return all;
}

} // namespace raysum
