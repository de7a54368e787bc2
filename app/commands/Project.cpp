// The commands project and sinogram, which differ only in their request.

#include "app/Backends.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Error.h"
#include "core/compute/FreeMemory.h"
#include "core/cpu/CpuBackend.h"
#include "core/preprocessing/ScanArtifacts.h"
#include "core/statistics/Region.h"
#include "io/ImageWriter.h"
#include "io/LoadErrors.h"
#include "io/LoadMask.h"
#include "operations/OpenVolume.h"
#include "operations/SlabProjector.h"
#include "operations/display/Composite.h"
#include "operations/display/ImageProducer.h"
#include "operations/scan/ResolveBeam.h"
#include "ui/display/SaveImage.h"

namespace raysum {
namespace {

BackendKind savePicture(ComputeContext engine, const ImageRequest& imageRequest, const Options& options) {
    ImageProducer producer(std::move(engine));
    const DisplayImage displayImage = producer.make(imageRequest, ignoreProgress);
    const ResolvedColorMapping colorMapping =
        resolveColorMapping(options.display(options.view), displayImage, producer.engine().volume());
    saveImage(options.output, plainImage(displayImage, colorMapping),
              {imageRequest.kind == ImageRole::Sinogram ? Command::Sinogram : Command::Project, options});
    return displayImage.backend;
}

/// A stack of sinograms can be far larger than its volume, so it is made a few slices at a time.
std::vector<ProjectionRequest> piecesOf(const ProjectionRequest& request) {
    // Of four bytes each, held up to three times, beside the slabs of a volume that is read in parts.
    const std::int64_t valuesPerPiece = std::min(std::int64_t{1} << 26U, freeMemoryBytes() / 48);
    const auto* stack = std::get_if<SinogramRequest>(&request);
    if (stack == nullptr || !stack->eachSlice) {
        return {request};
    }
    const std::int64_t step =
        std::max<std::int64_t>(1, valuesPerPiece / (std::ssize(stack->anglesDeg) * stack->detector.columnCount));
    std::vector<ProjectionRequest> pieces;
    for (std::int64_t slice = stack->slices.begin; slice < stack->slices.end; slice += step) {
        std::get<SinogramRequest>(pieces.emplace_back(request)).slices = {slice,
                                                                          std::min(slice + step, stack->slices.end)};
    }
    return pieces;
}

BackendKind saveNumbers(ComputeContext engine, const ProjectionRequest& request, const Options& options) {
    BackendKind backend = BackendKind::Cpu;
    const auto produce = [&](const ChunkedImage::Take& take) {
        for (const ProjectionRequest& piece : piecesOf(request)) {
            Array values;
            engine.use(ignoreProgress, [&](Projector& projector) {
                values = projector.project(piece, ignoreProgress)->values();
                backend = projector.backend();
            });
            take(addArtifacts(values, piece, options.artifacts));
        }
    };
    const Volume& volume = engine.volume();
    writeImage(options.output, {resultShape(volume, request), resultType(volume, request), produce},
               resultSpacingMm(volume, request));
    return backend;
}

/// For a volume that does not fit in memory, one that reads it again for each result.
ComputeContext engineFor(VolumeLoader& source, const BackendChoice& choice, const SliceReadyCallback& upload,
                         const ComputeContext::Warn& warn) {
    try {
        return {source.read({0, source.size().z}, ignoreProgress, upload), choice, warn};
    } catch (const VolumeTooLarge& error) {
        const auto make = [=, &source, mostBytes = error.figures().availableBytes / 3](const Volume&, const Progress&) {
            return makeSlabProjector(source, mostBytes, choice, warn);
        };
        return {outlineOf(source), {make, false}, warn};
    }
}

void run(const Options& options, ImageRole kind) {
    std::vector<std::string> extensions = valueFileExtensions();
    extensions.emplace_back(".png");
    requireOutput(options, extensions);
    const bool wantsPicture = hasExtension(options.output, ".png");
    if (wantsPicture && options.allSlices) {
        throw UsageError("--all makes a stack of sinograms, which a .png cannot hold; use .npy, .tif or .nrrd");
    }
    const BackendChoice choice = chooseBackend(options);

    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& message) {
        if (std::ranges::count(warnings, message) == 0) {
            printWarning(warnings.emplace_back(message));
        }
    };
    const SliceReadyCallback upload = selects(options) ? SliceReadyCallback() : choice.expectVolume();
    std::optional<VolumeLoader> source;
    ComputeContext engine =
        selects(options) || needsBinning(options.source)
            ? ComputeContext(openSource(options.source, choice, ignoreProgress).volume, choice, warn)
            : engineFor(source.emplace(options.source, ignoreProgress), choice, upload, warn);
    std::ranges::for_each(engine.volume().warnings, warn);

    const ResolvedScan scan = resolveScan(withBeamTurnedToSide(options, engine.volume()), engine.volume());
    if (scan.axis && options.beam != BeamKind::Parallel) {
        throw UsageError("rays along an axis are parallel; a fan or a cone needs --angle, or --from without a slab and "
                         "with an --about across that side");
    }
    if (!scan.note.empty()) {
        warn(scan.note);
    }
    requireOnDetector(options.artifacts, scan.detector);
    if (selects(options)) {
        // The selected voxels become the volume itself, so that they also hold where the CPU takes over from the GPU.
        const Selection selection = loadSelection(options, engine.volume(), warn);
        engine = ComputeContext(maskedCopy(engine.volume(), selection, ignoreProgress), choice, warn);
    }
    const Volume volume = engine.volume();
    const ProjectionRequest request = kind == ImageRole::Sinogram ? scan.sinogramRequest() : scan.projectionRequest();

    const ImageRequest imageRequest{
        .kind = kind, .request = request, .side = scan.side, .artifacts = options.artifacts};
    const BackendKind backend = wantsPicture ? savePicture(std::move(engine), imageRequest, options)
                                             : saveNumbers(std::move(engine), request, options);
    if (options.json) {
        printJson({{"backend", backendName(backend)},
                   {"output", QString::fromStdString(options.output)},
                   {"peak_device_bytes", static_cast<qint64>(choice.peakDeviceBytes())},
                   {"shape", jsonShape(resultShape(volume, request))},
                   {"type", QString::fromUtf8(typeName(resultType(volume, request)))},
                   {"warnings", jsonStrings(warnings)}});
    }
}

} // namespace

void runProject(const Options& options) {
    run(options, ImageRole::Projection);
}

void runSinogram(const Options& options) {
    run(options, ImageRole::Sinogram);
}

} // namespace raysum
