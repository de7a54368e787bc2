#include "operations/Project.h"

#include "core/Error.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/FreeMemory.h"
#include "core/compute/HostImage.h"
#include "core/compute/VolumeCache.h"
#include "core/cpu/CpuBackend.h"
#include "core/geometry/ResultGeometry.h"
#include "core/geometry/WorldViews.h"
#include "core/projection/Project.h"
#include "io/ViewFile.h"
#include "operations/BlockProjector.h"
#include "operations/Convert.h"
#include "operations/OpenVolume.h"
#include "operations/OutputPath.h"
#include "operations/Statistics.h"
#include "operations/ViewList.h"
#include "operations/display/Composite.h"
#include "operations/scan/FreeViews.h"
#include "operations/scan/ResolveBeam.h"

namespace raysum {
namespace {

/// The selected voxels of a source, in memory if they fit, and else read again for each result.
class ProjectionSource {
public:
    ProjectionSource(const ProjectSettings& settings, const JobContext& job) : m_context(job.backend, job.warn) {
        const SourceSettings& source = settings.source;
        if (!settings.selection.selects() && !needsBinning(source)) {
            m_loader.emplace(source, job.step("Opening"));
        }
        if (const auto freeBytes = m_loader ? m_loader->slabBudgetBytes() : std::nullopt) {
            m_blocks.emplace(*m_loader, *freeBytes / 3, m_context);
            m_info = m_loader->info();
            job.warnOfAll(m_loader->report().warnings);
            m_scan = resolveScanFromHeader(withBeamTurnedToSide(settings.scan, m_info), m_info);
            return;
        }
        const OpenedVolume opened = m_loader ? readVolume(*m_loader, job.backend, job.step("Reading"))
                                             : openVolume(source, job.backend, job.step("Reading"));
        job.warnOfAll(opened.report.warnings);
        m_scan = resolveScan(withBeamTurnedToSide(settings.scan, opened.volume), opened.volume);
        if (settings.selection.selects()) {
            // On the host, so that the GPU needs room for the masked copy alone.
            CpuBackend host;
            const Selection selection = loadSelection(settings.selection, source, opened.report, job);
            const UploadedVolume whole = uploadVolume(host, opened.volume, ignoreProgress);
            m_cache.emplace(maskVolume(host, whole, selection, job.step("Selecting")).toHost());
        } else {
            m_cache.emplace(opened.volume, opened.onGpu);
        }
        m_info = m_cache->host().info();
    }

    [[nodiscard]] const VolumeInfo& info() const { return m_info; }
    [[nodiscard]] const ResolvedScan& scan() const { return m_scan; }
    [[nodiscard]] BackendKind backend() { return m_context.backend().kind(); }

    [[nodiscard]] Array project(const ProjectionRequest& request, const Progress& progress) {
        if (m_blocks) {
            return m_blocks->project(request, progress);
        }
        Array values;
        m_context.run([&](Backend& backend) {
            const UploadedVolume volume =
                m_cache->on(backend, {}, partOf(progress, {0, 0}), paddingRule(m_info, reductionOf(request)));
            values = raysum::project(backend, volume, request, progress)->values();
        });
        return values;
    }

private:
    ComputeContext m_context;
    std::optional<VolumeLoader> m_loader;
    std::optional<BlockProjector> m_blocks;
    std::optional<VolumeCache> m_cache;
    VolumeInfo m_info;
    ResolvedScan m_scan;
};

/// A stack of sinograms can be far larger than its volume, so it is made and written a few rows at a time.
void writeStack(ProjectionSource& source, RayProjectionRequest stack, const ProjectSettings& settings,
                const Progress& progress) {
    const VolumeInfo& volume = source.info();
    // Of four bytes each, held up to three times, beside the blocks of a volume that does not fit in memory.
    const BlockLimits limits{.resultCount = std::min(std::int64_t{1} << 26U, freeMemoryBytes() / 48)};
    const std::vector<Block> blocks = planBlocks(volume.size(), stack, limits);
    const auto share = [rows = stack.rows](std::int64_t row) {
        return static_cast<double>(row - rows.begin) / static_cast<double>(rows.count());
    };
    const auto produce = [&](const ChunkedImage::Take& take) {
        for (const Block& block : blocks) {
            stack.rows = block.rows;
            const Progress ofBlock = partOf(progress, {share(block.rows.begin), share(block.rows.end)});
            take(addArtifacts(source.project(stack, ofBlock), stack, settings.scan.artifacts));
            ofBlock(1);
        }
    };
    writeImage(settings.output.path, {resultShape(volume.size(), stack), ScalarType::Float32, produce},
               resultMetadata(volume.geometry, stack));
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

WrittenImage projectViewList(ProjectSettings settings, const JobContext& job) {
    const BeamKind beam =
        std::exchange(settings.scan.beam.kind, BeamKind::Parallel); // The list has the beam's geometry.
    if (beam == BeamKind::Fan) {
        throw UsageError("--geometry takes parallel rays or --beam cone, and no fan");
    }
    if (hasExtension(settings.output.path, ".png")) {
        throw UsageError("--geometry makes a stack of projections, which a .png cannot hold; use .npy, .tif or .nrrd");
    }
    ProjectionGeometry views{settings.scan.detector.columnCount.value_or(1), settings.scan.beam.rowCount.value_or(1),
                             readViewFile(settings.viewListPath, beam)};
    ProjectionSource source(settings, job);
    const ImageGeometry& volume = source.info().geometry;
    checkScan(source.scan(), settings.scan, source.info(), false, job);
    const RayProjectionRequest request =
        viewListRequest(std::move(views), volume, source.scan().reduction, source.scan().depthMm);
    writeViewList(settings.output.path, request, volume, std::bind_front(&ProjectionSource::project, &source),
                  job.step("Projecting"));
    return {source.backend(), resultShape(volume.size, request), ScalarType::Float32};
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
    writeViewFile(path, viewInWorld(scan.projectionGeometry().vectors(volume).views.front(), volume));
}

WrittenImage writeProjection(Command command, const ProjectSettings& settings, const JobContext& job) {
    const bool isSinogram = command == Command::Sinogram;
    if (!settings.viewListPath.empty()) {
        return projectViewList(settings, job);
    }
    if (!isSinogram && !angleOf(settings.scan.direction) &&
        !std::holds_alternative<AlongAxis>(settings.scan.direction)) {
        throw UsageError("project needs a direction: --axis, --angle, --from, --c-arm or --geometry");
    }
    requireFittingOutput(settings);
    ProjectionSource source(settings, job);
    const ResolvedScan& scan = source.scan();
    const VolumeInfo& volume = source.info();
    checkScan(scan, settings.scan, volume, isSinogram, job);

    const ProjectionRequest request = isSinogram ? scan.sinogramRequest() : scan.projectionRequest();
    requireRoomForImage(settings.output.path, resultShape(volume.size(), request), resultType(volume, request));
    if (!settings.savedViewPath.empty()) {
        saveViewGeometry(settings.savedViewPath, scan, volume.geometry);
    }
    const Progress progress = job.step("Projecting");
    if (scan.eachSlice) {
        writeStack(source, scan.sinogramRequest(), settings, progress);
        return {source.backend(), resultShape(volume.size(), request), ScalarType::Float32};
    }
    Array values = addArtifacts(source.project(request, progress), request, settings.scan.artifacts);
    if (const std::string& path = settings.output.path; hasExtension(path, ".png")) {
        const HostImage image(values);
        const ValueSample sample = valueSampleOf(image, volume, request, [&](const ProjectionRequest& turned) {
            return std::make_shared<HostImage>(source.project(turned, job.step("Choosing the contrast")));
        });
        savePicture(path, image, imagePlane(volume.geometry, request, scan.side),
                    resolveColorMapping(settings.display, sample, request, volume),
                    invocationOf(command, settings.source.path, settings));
    } else if (settings.keepsDimensions) {
        const ImageGeometry geometry = projectionInWorld(volume.geometry, request);
        job.warnOfAll(lostPositionWarnings(geometry, path));
        values = values.reshaped(shapeOf(geometry.size));
        writeImage(path, values, {geometry}, job.step("Writing"));
    } else {
        writeImage(path, values, resultMetadata(volume.geometry, request), job.step("Writing"));
    }
    return {source.backend(), values.shape(), values.type()};
}

} // namespace raysum
