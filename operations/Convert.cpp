#include "operations/Convert.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "io/ImageWriter.h"
#include "io/VolumeLoader.h"
#include "io/formats/points/PointFile.h"
#include "operations/AssumedSpacing.h"
#include "operations/FrameSeries.h"
#include "operations/OpenVolume.h"

namespace raysum {
namespace {

void forEachSlab(VolumeLoader& loader, const Progress& progress, const std::function<void(const Volume&)>& use) {
    constexpr std::int64_t voxelsPerSlab = std::int64_t{1} << 25U;
    const Size3 size = loader.size();
    const auto share = [&](std::int64_t z) { return static_cast<double>(z) / static_cast<double>(size.z); };
    for (const IndexRange& slab : splitRange({0, size.z}, ceilDivide(voxelsPerSlab, size.x * size.y))) {
        use(loader.read(slab, partOf(progress, {share(slab.begin), share(slab.end)})));
    }
}

void warnOfLostPosition(const ImageGeometry& source, const ImageGeometry& written, const std::string& path,
                        const JobContext& job) {
    if (source.relatesToPatient && !written.relatesToPatient) {
        job.warn(formatted("a volume sent through a matrix keeps neither its position nor the patient orientation, {}",
                           axisCodes(source.direction)));
    }
    job.warnOfAll(lostPositionWarnings(written, path));
}

/// The geometry to write, so that the result lies where its source does: also where that is only by the defaults for a
/// position or a spacing that it does not state.
ImageGeometry placedGeometry(ImageGeometry stored, const SourceSettings& source) {
    const bool statesSpacing = source.spacingMm || stored.spacingKnown == PerAxis<bool>{true, true, true};
    const bool joinsVoxels = source.downsample > 1 || source.bin > 1;
    if (stored.positionKnown && joinsVoxels) {
        stored.spacingKnown = {true, true, true};
    }
    ImageGeometry placed = binnedGeometry(stored, source);
    placed.positionKnown = stored.positionKnown || (placed.originMm != Vec3() && (statesSpacing || !joinsVoxels));
    return placed;
}

/// A sinogram stays one, unless its values were changed.
ConvertedVolume copySlabs(const SourceSettings& source, const FrameSeries& series, const std::string& path,
                          const JobContext& job) {
    VolumeLoader loader(series.frameOf(source, 0, 0), job.step("Opening"));
    const VolumeInfo info = loader.info();
    const LoadReport report = loader.report();
    job.warnOfAll(report.warnings);
    if (report.frameCount > 1 && source.frame == 0 && !source.channel && !source.time && !series.hasSeveral()) {
        job.warn(formatted("only the first of {} frames is written; --frame picks another, and --channel all and "
                           "--time all write them all",
                           report.frameCount));
    }
    if (series.hasSeveral()) {
        job.warnOfAll(lostFrameWarnings(info.geometry, path));
    }
    warnOfLostPosition(report.stored, info.geometry, path, job);
    const auto produce = [&](int channel, int time, const ChunkedImage::Take& take, const Progress& progress) {
        if (series.hasSeveral()) {
            loader.setFrame(series.frameOf(source, channel, time), partOf(progress, {0, 0}));
        }
        forEachSlab(loader, progress, [&](const Volume& slab) { take(slab.voxels); });
    };
    const ImageMetadata metadata{keepsWorldPosition(path) ? placedGeometry(report.stored, source) : info.geometry,
                                 info.rescale, report.sinogram, true, series.dimensions(report.frameAxes)};
    return {{BackendKind::Cpu,
             writeFrames(path, shapeOf(info.size()), info.type, metadata, produce, job.step("Converting")), info.type}};
}

} // namespace

ImageMetadata metadataOfOpened(const VolumeInfo& volume, const LoadReport& report, SourceSettings source,
                               const std::string& path) {
    ImageGeometry geometry = withoutAssumedSpacing(volume.geometry, report.stored, source);
    if (keepsWorldPosition(path) && !geometry.positionKnown && !isPointList(source)) {
        source.spacingMm = geometry == volume.geometry ? source.spacingMm : std::nullopt;
        geometry = placedGeometry(report.stored, source);
    }
    return {geometry, volume.rescale, source.drawing.empty() ? report.sinogram : std::nullopt, true};
}

std::vector<std::string> lostPositionWarnings(const ImageGeometry& geometry, const std::string& path) {
    if (!geometry.relatesToPatient || keepsWorldPosition(path)) {
        return {};
    }
    return {formatted("this format keeps neither the position nor the patient orientation, {}; .nrrd, .nii, .nii.gz "
                      "and .mha do",
                      axisCodes(geometry.direction))};
}

std::vector<std::string> lostFrameWarnings(const ImageGeometry& geometry, const std::string& path) {
    if (!hasExtension(path, ".mha")) {
        return {};
    }
    return {formatted("this format does not say which dimensions are channels or time{}; .nrrd, .nii and .nii.gz do",
                      geometry.positionKnown ? ", and then keeps no position" : "")};
}

VolumeDescription describeVolume(SourceSettings source, const JobContext& job) {
    source.asStored = true;
    if (needsMoreThanLoading(source)) {
        const OpenedVolume opened = openVolume(source, job.backend, job.step("Reading"));
        return {opened.volume.info(), opened.report, volumeStatistics(opened.volume)};
    }
    VolumeLoader loader(source, job.step("Opening"));
    VolumeStatistics values;
    forEachSlab(loader, job.step("Reading"), [&](const Volume& slab) { values.merge(volumeStatistics(slab)); });
    return {loader.info(), loader.report(), values};
}

ConvertedVolume convertVolume(Command command, const VolumeSettings& settings, const JobContext& job) {
    const SourceSettings& source = settings.source;
    const std::string& path = settings.output.path;
    const FrameSeries series{settings.allChannels, settings.allTimes};
    if (command == Command::Convert && !needsMoreThanLoading(source)) {
        return copySlabs(source, series, path, job);
    }
    if (series.hasSeveral()) {
        throw UsageError(
            "--bin, --draw and lists of points are converted one frame at a time; --downsample works on all");
    }
    if (source.gridSize && !source.crop && source.bin == 1) {
        requireRoomForImage(path, shapeOf(*source.gridSize), ScalarType::UInt8, true); // The type comes of the values.
    }
    const Progress progress = job.step("Binning");
    const OpenedVolume opened = command == Command::Remap ? openRemapped(source, settings.matrix, job.backend, progress)
                                : command == Command::Grid ? openGrid(source, job.backend, progress)
                                                           : openVolume(source, job.backend, progress);
    const Volume& volume = opened.volume;
    job.warnOfAll(opened.report.warnings);
    warnOfLostPosition(opened.report.stored, volume.geometry, path, job);
    ImageMetadata metadata{.geometry = volume.geometry, .keepsType = command == Command::Convert};
    if (settings.matrix.empty() && keepsWorldPosition(path)) {
        SourceSettings applied = source;
        if (opened.isPointList) {
            applied.spacingMm.reset(); // The grid has it already, in mm.
        }
        metadata.geometry = placedGeometry(opened.report.stored, applied);
    }
    writeImage(path, volume.voxels, metadata, job.step("Writing"));
    return {{opened.binnedOn.value_or(BackendKind::Cpu), volume.voxels.shape(), volume.type},
            opened.report.binningCounts};
}

} // namespace raysum
