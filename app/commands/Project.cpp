// The commands project and sinogram, which differ only in their request.

#include "app/Backends.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Error.h"
#include "core/options/Setup.h"
#include "io/LoadVolume.h"
#include "io/SaveValues.h"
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

Backend saveNumbers(Engine engine, const Request& request, const Options& options) {
    Array values;
    Backend backend = Backend::Cpu;
    engine.use(ignoreProgress, [&](Projector& projector) {
        values = projector.project(request, ignoreProgress)->values();
        backend = projector.backend();
    });
    saveValues(options.output, values, resultSpacingMm(engine.volume(), request));
    return backend;
}

void run(const Options& options, PictureKind kind) {
    std::vector<std::string> extensions = valueFileExtensions();
    extensions.emplace_back(".png");
    requireOutput(options, extensions);
    const bool wantsPicture = hasExtension(options.output, ".png");
    if (wantsPicture && options.allSlices) {
        throw UsageError("--all makes a stack of sinograms, which a .png cannot hold; use .npy");
    }
    const BackendChoice choice = chooseBackend(options.backend);

    const Volume volume = loadVolume(options.source, ignoreProgress);
    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& message) {
        printWarning(message);
        warnings.push_back(message);
    };
    std::ranges::for_each(volume.warnings, warn);

    const Setup setup = resolve(options, volume);
    const Request request = kind == PictureKind::Sinogram ? setup.sinogramRequest() : setup.projectionRequest();
    Engine engine(volume, choice, warn);
    const Backend backend = wantsPicture ? savePicture(std::move(engine), {kind, request, setup.side}, options)
                                         : saveNumbers(std::move(engine), request, options);
    if (options.json) {
        QJsonArray shape;
        for (const std::int64_t count : resultShape(volume, request)) {
            shape.append(static_cast<qint64>(count));
        }
        printJson({{"backend", backendName(backend)},
                   {"output", QString::fromStdString(options.output)},
                   {"shape", shape},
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
