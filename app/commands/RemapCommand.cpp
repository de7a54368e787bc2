// The commands remap and grid, which differ only in what they open.

#include "app/Backends.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Format.h"
#include "io/ImageWriter.h"
#include "operations/OpenVolume.h"

namespace raysum {
namespace {

void run(const Options& options, const std::function<OpenedSource(const BackendChoice&)>& open) {
    requireOutput(options, valueFileExtensions());
    const BackendChoice choice = chooseBackend(options);
    const OpenedSource opened = open(choice);
    Volume volume = opened.volume;
    if (volume.orientation) {
        volume.warnings.push_back(formatted("the file does not keep the patient orientation, {}; to keep it, give "
                                            "--bin to the viewer or to the command that reads the source",
                                            axisCodes(*volume.orientation)));
    }
    std::ranges::for_each(volume.warnings, printWarning);
    const auto& spacingMm = volume.statedSpacingMm;
    writeImage(options.output, volume.voxels, {spacingMm.z, spacingMm.y, spacingMm.x});

    const BinningCounts counts = volume.binningCounts.value_or(BinningCounts());
    const Size3 size = volume.size();
    if (!options.json) {
        printLine(formatted("{} x {} x {} voxels: placed {}, outside {}, empty {}, collisions {}", size.x, size.y,
                            size.z, counts.placed, counts.outside, counts.empty, counts.collisions));
        return;
    }
    const auto number = [](std::int64_t count) { return static_cast<qint64>(count); };
    printJson({{"backend", backendName(opened.backend.value_or(BackendKind::Cpu))},
               {"output", QString::fromStdString(options.output)},
               {"peak_device_bytes", static_cast<qint64>(choice.peakDeviceBytes())},
               {"shape", QJsonArray{number(size.z), number(size.y), number(size.x)}},
               {"type", QString::fromUtf8(typeName(volume.voxels.type()))},
               {"placed", number(counts.placed)},
               {"outside", number(counts.outside)},
               {"empty", number(counts.empty)},
               {"collisions", number(counts.collisions)},
               {"warnings", jsonStrings(volume.warnings)}});
}

} // namespace

void runRemap(const Options& options) {
    run(options, [&](const BackendChoice& choice) {
        return openRemapped(options.source, options.matrix, choice, ignoreProgress);
    });
}

void runGrid(const Options& options) {
    run(options, [&](const BackendChoice& choice) { return openGrid(options.source, choice, ignoreProgress); });
}

} // namespace raysum
