// The commands project and sinogram, which differ only in their request.

#include "app/Backends.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Error.h"
#include "core/measure/CpuMeasurer.h"
#include "core/measure/Region.h"
#include "core/options/BeamSetup.h"
#include "core/reconstruction/Faults.h"
#include "core/work/FreeMemory.h"
#include "io/LoadErrors.h"
#include "io/LoadMask.h"
#include "io/OpenSource.h"
#include "io/SlabProjector.h"
#include "io/writing/SaveValues.h"
#include "ui/model/PictureMaker.h"
#include "ui/picture/Colouring.h"
#include "ui/picture/SaveImage.h"

namespace raysum {
namespace {

Backend savePicture(Engine engine, const PictureOrder& order, const Options& options) {
    PictureMaker maker(std::move(engine));
    const Picture picture = maker.make(order, ignoreProgress);
    const Colouring colouring = colouringOf(options.look(options.view), picture, maker.engine().volume());
    saveImage(options.output, plainImage(picture, colouring),
              {order.kind == PictureKind::Sinogram ? Command::Sinogram : Command::Project, options});
    return picture.backend;
}

/// A stack of sinograms can be far larger than its volume, so it is made a few slices at a time.
std::vector<Request> piecesOf(const Request& request) {
    // Of four bytes each, held up to three times, beside the slabs of a volume that is read in parts.
    const std::int64_t valuesPerPiece = std::min(std::int64_t{1} << 26U, freeMemoryBytes() / 48);
    const auto* stack = std::get_if<SinogramRequest>(&request);
    if (stack == nullptr || !stack->eachSlice) {
        return {request};
    }
    const std::int64_t step =
        std::max<std::int64_t>(1, valuesPerPiece / (std::ssize(stack->anglesDeg) * stack->detector.binCount));
    std::vector<Request> pieces;
    for (std::int64_t slice = stack->slices.begin; slice < stack->slices.end; slice += step) {
        std::get<SinogramRequest>(pieces.emplace_back(request)).slices = {slice,
                                                                          std::min(slice + step, stack->slices.end)};
    }
    return pieces;
}

Backend saveNumbers(Engine engine, const Request& request, const Options& options) {
    Backend backend = Backend::Cpu;
    const auto produce = [&](const ValueStream::Take& take) {
        for (const Request& piece : piecesOf(request)) {
            Array values;
            engine.use(ignoreProgress, [&](Projector& projector) {
                values = projector.project(piece, ignoreProgress)->values();
                backend = projector.backend();
            });
            take(asScanned(values, piece, options.faults));
        }
    };
    const Volume& volume = engine.volume();
    saveValues(options.output, {resultShape(volume, request), resultType(volume, request), produce},
               resultSpacingMm(volume, request));
    return backend;
}

/// For a volume that does not fit in memory, one that reads it again for each result.
Engine engineFor(VolumeSource& source, const BackendChoice& choice, const SliceObserver& upload,
                 const Engine::Warn& warn) {
    try {
        return {source.read({0, source.size().z}, ignoreProgress, upload), choice, warn};
    } catch (const VolumeTooLarge& error) {
        const auto make = [=, &source, mostBytes = error.figures().availableBytes / 3](const Volume&, const Progress&) {
            return makeSlabProjector(source, mostBytes, choice, warn);
        };
        return {outlineOf(source), {make, false}, warn};
    }
}

void run(const Options& options, PictureKind kind) {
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
    const SliceObserver upload = selects(options) ? SliceObserver() : choice.expectVolume();
    std::optional<VolumeSource> source;
    Engine engine = selects(options) || needsRegridding(options.source)
                        ? Engine(openSource(options.source, choice, ignoreProgress).volume, choice, warn)
                        : engineFor(source.emplace(options.source, ignoreProgress), choice, upload, warn);
    std::ranges::for_each(engine.volume().warnings, warn);

    const Setup setup = resolve(withBeamTurnedToSide(options, engine.volume()), engine.volume());
    if (setup.axis && options.beam != BeamKind::Parallel) {
        throw UsageError("rays along an axis are parallel; a fan or a cone needs --angle, or --from without a slab and "
                         "with an --about across that side");
    }
    if (!setup.note.empty()) {
        warn(setup.note);
    }
    requireOnDetector(options.faults, setup.detector);
    if (selects(options)) {
        // The selected voxels become the volume itself, so that they also hold where the CPU takes over from the GPU.
        const Selection selection = loadSelection(options, engine.volume(), warn);
        engine = Engine(restrictedCopy(engine.volume(), selection, ignoreProgress), choice, warn);
    }
    const Volume volume = engine.volume();
    const Request request = kind == PictureKind::Sinogram ? setup.sinogramRequest() : setup.projectionRequest();

    const PictureOrder order{.kind = kind, .request = request, .side = setup.side, .faults = options.faults};
    const Backend backend = wantsPicture ? savePicture(std::move(engine), order, options)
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
    run(options, PictureKind::Projection);
}

void runSinogram(const Options& options) {
    run(options, PictureKind::Sinogram);
}

} // namespace raysum
