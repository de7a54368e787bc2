#include "operations/Project.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/FreeMemory.h"
#include "core/geometry/ResultGeometry.h"
#include "core/geometry/WorldViews.h"
#include "io/GeometryFile.h"
#include "operations/Convert.h"
#include "operations/FrameSeries.h"
#include "operations/OutputPath.h"
#include "operations/ViewList.h"
#include "operations/display/UprightValues.h"
#include "operations/layers/LayerProjectors.h"
#include "operations/layers/PictureLayers.h"
#include "operations/layers/ProjectOverlay.h"
#include "operations/reconstruction/MeasuredSinogram.h"
#include "operations/scan/FreeViews.h"
#include "operations/scan/ResolveBeam.h"

namespace raysum {
namespace {

/// The request of the source's current frame.
using CurrentRequest = std::function<ProjectionRequest()>;

/// A stack can be far larger than its volume, so it is made a few rows or views at a time.
void produceResult(const ProjectionRequest& request, const Size3& size, const ProjectViews& project,
                   const ChunkedImage::Take& take, const Progress& progress) {
    const auto* rays = std::get_if<RayProjectionRequest>(&request);
    if (rays != nullptr && rays->layout == RayLayout::ProjectionStack) {
        produceViewList(*rays, project, take, progress);
        return;
    }
    if (rays == nullptr || rays->layout != RayLayout::SinogramStack) {
        take(project(request, progress));
        return;
    }
    const BlockLimits limits{.resultCount = resultValuesPerBlock()};
    const auto share = [rows = rays->rows](std::int64_t row) {
        return static_cast<double>(row - rows.begin) / static_cast<double>(rows.count());
    };
    RayProjectionRequest part = *rays;
    for (const Block& block : planBlocks(size, request, limits)) {
        part.rows = block.rows;
        const Progress ofBlock = partOf(progress, {share(block.rows.begin), share(block.rows.end)});
        take(project(part, ofBlock));
        ofBlock(1);
    }
}

void requireFittingLayers(const ProjectSettings& settings, const JobContext& job) {
    const LayerSettings& layers = settings.layers;
    const SavedLayer::Kind kind = settings.savedLayer.kind;
    const bool isPicture = hasExtension(settings.output.path, ".png");
    if (isPicture && settings.allTimes) {
        throw UsageError("--time all makes a series, which a .png cannot hold; use .npy, .tif or .nrrd, or raysum "
                         "movie --over time");
    }
    if (kind == SavedLayer::Kind::Source) {
        if (!isPicture && !layers.overlays.empty()) {
            job.warn(
                "these are the source's values alone; --layer overlay writes the overlay's, and a .png shows both");
        }
        if (!isPicture && !layers.labels.path.empty() && layers.labels.picked.empty()) {
            job.warn("--labels selects nothing without --label; --layer labels writes them, and a .png shows them");
        }
    } else if (layers.allChannels || settings.allTimes) {
        throw UsageError("--channel all and --time all are for the source, and not for another --layer");
    } else if (settings.selection.selects() || !layers.labels.picked.empty()) {
        throw UsageError(
            "--above, --below, --mask and --label select voxels of the source, and not of another --layer");
    }
}

void requireFittingOutput(const ProjectSettings& settings) {
    const std::string& path = settings.output.path;
    if (hasExtension(path, ".png") && settings.scan.allSlices) {
        throw UsageError("--all makes a stack of sinograms, which a .png cannot hold; use .npy, .tif or .nrrd");
    }
    if (hasExtension(path, ".png") && settings.keepsDimensions) {
        throw UsageError("--keep-dims makes a volume, which a .png cannot hold; use .nrrd, .nii, .nii.gz or .mha");
    }
}

void checkScan(const ResolvedScan& scan, const ScanSettings& settings, const VolumeInfo& volume, bool isSinogram,
               const JobContext& job) {
    if (scan.axis && settings.beam.kind != BeamKind::Parallel) {
        throw UsageError("axis projections use parallel rays; a fan or a cone needs --angle, or --from without a slab "
                         "and with an --about across that side");
    }
    requireOnDetector(settings.artifacts, scan.detector);
    for (const std::string& note : {scan.note, scan.detectorNote, obliqueSideWarning(settings.direction, volume),
                                    isSinogram ? scan.sinogramNote : std::string()}) {
        if (!note.empty()) {
            job.warn(note);
        }
    }
}

/// Channels with modes of their own, and frames that are binned, may each give another type.
bool framesMayDiffer(const ProjectSettings& settings) {
    const auto hasMode = [](const LayerStyle& style) { return style.mode.has_value(); };
    return (settings.layers.allChannels && std::ranges::any_of(settings.layers.channels, hasMode)) ||
           ((settings.layers.allChannels || settings.allTimes) && settings.source.bin > 1);
}

/// The values of the source, or of another layer along its rays.
struct SavedValues {
    ProjectViews project;
    ProjectionRequest request; ///< Of the first frame, with the layer's reduction.
    ScalarType type = ScalarType::Float32;
};

SavedValues savedValues(const ProjectSettings& settings, ProjectionSource& source, const ProjectionRequest& request,
                        const JobContext& job) {
    const ScalarType realType =
        std::holds_alternative<AxisProjectionRequest>(request) ? ScalarType::Float64 : ScalarType::Float32;
    if (settings.savedLayer.kind == SavedLayer::Kind::Overlay) {
        const auto overlay = std::make_shared<OverlayProjector>(
            settings.layers.overlays.at(settings.savedLayer.overlayIndex), settings.source, source, job);
        return {std::bind_front(&OverlayProjector::project, overlay), withReduction(request, overlay->reduction()),
                realType};
    }
    if (settings.savedLayer.kind == SavedLayer::Kind::Labels) {
        const auto labels = std::make_shared<LabelProjector>(source);
        return {std::bind_front(&LabelProjector::project, labels), request, realType};
    }
    const auto project = [&](const ProjectionRequest& part, const Progress& progress) {
        return addArtifacts(source.project(part, progress), part, settings.scan.artifacts);
    };
    return {project, request, framesMayDiffer(settings) ? realType : resultType(source.info(), request)};
}

WrittenImage writeSavedValues(const ProjectSettings& settings, ProjectionSource& source, const CurrentRequest& request,
                              const JobContext& job) {
    const std::string& path = settings.output.path;
    const ImageGeometry volume = source.info().geometry;
    const FrameSeries series{settings.layers.allChannels, settings.allTimes};
    const SavedValues values = savedValues(settings, source, request(), job);
    Shape shape = resultShape(volume.size, values.request);
    ImageMetadata metadata = resultMetadata(volume, values.request);
    if (settings.keepsDimensions) {
        metadata = {projectionInWorld(volume, values.request)};
        shape = shapeOf(metadata.geometry.size);
        job.warnOfAll(lostPositionWarnings(metadata.geometry, path));
    }
    std::optional<ImagePlane> upright;
    if (settings.output.upright) {
        upright = imagePlane(volume, values.request, source.scan().side);
        metadata.geometry = uprightGeometry(metadata.geometry, *upright);
        shape = {upright->vertical().count, upright->horizontal().count};
    }
    if (framesMayDiffer(settings) || settings.savedLayer.kind == SavedLayer::Kind::Labels) {
        metadata.sinogram.reset(); // It states one mode.
    }
    metadata.frames = series.dimensions(source.report().frameAxes);
    if (series.hasSeveral()) {
        job.warnOfAll(lostFrameWarnings(metadata.geometry, path));
    }
    if (metadata.frames.count() > 1 && source.scan().estimatedAttenuation) {
        job.warn("each frame's X-ray has a scale of its own, unless --units or --xray-scale gives one for all");
    }
    const auto produce = [&](int channel, int time, const ChunkedImage::Take& take, const Progress& progress) {
        const double reading = series.hasSeveral() ? 0.5 : 0;
        source.goToFrame(channel, time, partOf(progress, {0, reading}));
        const auto takeTurned = [&](const Array& image) { take(upright ? uprightValues(image, *upright) : image); };
        produceResult(request(), volume.size, values.project, takeTurned, partOf(progress, {reading, 1}));
    };
    shape = writeFrames(path, shape, values.type, metadata, produce, job.step("Projecting"));
    return {source.context().backend().kind(), shape, values.type};
}

WrittenImage writePicture(Command command, const ProjectSettings& settings, ProjectionSource& source,
                          const ProjectionRequest& request, const JobContext& job) {
    const std::vector<ShownLayer> layers = pictureLayers(command, settings, source, job);
    if (layers.empty()) {
        throw UsageError("every layer is hidden, so there is nothing to draw");
    }
    savePicture(settings.output.path, layers, imagePlane(source.info().geometry, request, source.scan().side),
                invocationOf(command, settings.source.path, settings));
    return {source.context().backend().kind(), layers.front().values->shape(), layers.front().values->type()};
}

ProjectionSource::Use useOfSource(const ProjectSettings& settings) {
    return settings.savedLayer.kind == SavedLayer::Kind::Source ? ProjectionSource::Use::Voxels
                                                                : ProjectionSource::Use::GeometryOnly;
}

WrittenImage projectViewList(ProjectSettings settings, const JobContext& job) {
    const BeamKind beam =
        std::exchange(settings.scan.beam.kind, BeamKind::Parallel); // The list has the beam's geometry.
    if (beam == BeamKind::Fan) {
        throw UsageError("--geometry takes parallel rays or --beam cone, and no fan");
    }
    if (hasExtension(settings.output.path, ".png")) {
        throw UsageError("--geometry makes a stack of projections, which a .png cannot hold; use .npy, .tif or .nrrd");
    }
    const ProjectionGeometry views{settings.scan.detector.columnCount.value_or(1),
                                   settings.scan.beam.rowCount.value_or(1),
                                   readGeometryFile(settings.geometryPath, beam)};
    ProjectionSource source(settings, job, useOfSource(settings));
    checkScan(source.scan(), settings.scan, source.info(), false, job);
    const auto request = [&] {
        return viewListRequest(views, source.info().geometry, source.scan().reduction, source.scan().depthMm);
    };
    return writeSavedValues(settings, source, request, job);
}

/// Of the slice, or the sum of slices, that a sinogram shows. An X-ray's attenuation has none.
double backgroundOf(const RayProjectionRequest& sinogram) {
    const auto& [mode, background, muPerMm, boneGain] = sinogram.reduction;
    const std::int64_t sliceCount = sinogram.layout == RayLayout::Sinogram ? sinogram.rows.count() : 1;
    return mode == ProjectionMode::Xray ? 0 : background.value_or(0) * static_cast<double>(sliceCount);
}

} // namespace

ImageMetadata resultMetadata(const ImageGeometry& volume, const ProjectionRequest& request) {
    ImageMetadata metadata{resultGeometry(volume, request)};
    if (const RayProjectionRequest* sinogram = asSinogram(request)) {
        const auto& [rotationAxis, anglesDeg, detector, beam, freeView] = sinogram->circular();
        const auto [u, v] = planeAxes(rotationAxis);
        metadata.sinogram = SinogramMetadata{.anglesDeg = anglesDeg,
                                             .centerOffset = detector.centerOffset,
                                             .pitchMm = detector.pitchMm,
                                             .beam = beam.kind,
                                             .sourceMm = beam.sourceMm,
                                             .detectorMm = beam.detectorMm,
                                             .mode = sinogram->reduction.mode,
                                             .background = backgroundOf(*sinogram),
                                             .nu = volume.size[u],
                                             .nv = volume.size[v],
                                             .suMm = volume.spacingMm[u],
                                             .svMm = volume.spacingMm[v],
                                             .spacingKnown = volume.spacingKnown[u] && volume.spacingKnown[v]};
    }
    return metadata;
}

void saveViewGeometry(const std::string& path, const ResolvedScan& scan, const ImageGeometry& volume) {
    if (scan.axis || scan.beam.kind == BeamKind::Fan) {
        throw UsageError("--save-geometry needs a view at an angle, such as --angle or --c-arm give, and no fan");
    }
    writeGeometryFile(path, viewInWorld(scan.projectionGeometry().vectors(volume).views.front(), volume));
}

WrittenImage writeProjection(Command command, const ProjectSettings& settings, const JobContext& job) {
    const bool isSinogram = command == Command::Sinogram;
    if (settings.measured != MeasuredSettings()) {
        return writeMeasuredSinogram(settings, job);
    }
    requireFittingLayers(settings, job);
    if (!settings.geometryPath.empty()) {
        return projectViewList(settings, job);
    }
    if (!isSinogram && !angleOf(settings.scan.direction) &&
        !std::holds_alternative<AlongAxis>(settings.scan.direction)) {
        throw UsageError("project needs a direction: --axis, --angle, --from, --c-arm or --geometry");
    }
    requireFittingOutput(settings);
    ProjectionSource source(settings, job, useOfSource(settings));
    checkScan(source.scan(), settings.scan, source.info(), isSinogram, job);
    if (!settings.geometryOutputPath.empty()) {
        saveViewGeometry(settings.geometryOutputPath, source.scan(), source.info().geometry);
    }
    const auto request = [&] {
        return isSinogram ? source.scan().sinogramRequest() : source.scan().projectionRequest();
    };
    return hasExtension(settings.output.path, ".png") ? writePicture(command, settings, source, request(), job)
                                                      : writeSavedValues(settings, source, request, job);
}

} // namespace raysum
