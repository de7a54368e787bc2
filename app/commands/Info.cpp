#include "app/Backends.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "core/image/VolumeStatistics.h"
#include "io/VolumeLoader.h"
#include "operations/OpenVolume.h"

namespace raysum {
namespace {

void printAsJson(const Volume& volume, const VolumeStatistics& summary) {
    QJsonArray size;
    QJsonArray spacing;
    for (const Axis axis : allAxes) {
        size.append(static_cast<qint64>(volume.size()[axis]));
        const auto& stated = volume.statedSpacingMm[axis];
        spacing.append(stated ? QJsonValue(*stated) : QJsonValue());
    }
    printJson({{"size", size},
               {"frames", volume.frameCount},
               {"spacing_mm", spacing},
               {"type", QString::fromUtf8(typeName(volume.voxels.type()))},
               {"min", summary.range ? QJsonValue(summary.range->low) : QJsonValue()},
               {"max", summary.range ? QJsonValue(summary.range->high) : QJsonValue()},
               {"sum", summary.sum},
               {"nan_count", static_cast<qint64>(summary.nanCount)},
               {"orientation", volume.orientation ? QJsonValue(axisCodes(*volume.orientation).c_str()) : QJsonValue()},
               {"hounsfield", volume.hounsfield},
               {"warnings", jsonStrings(volume.warnings)}});
}

void printAsText(const Volume& volume, const VolumeStatistics& summary) {
    const auto row = [](std::string_view name, const std::string& text) {
        printLine(formatted("{:13}{}", name, text));
    };
    const auto spacing = [&](Axis axis) {
        const auto& stated = volume.statedSpacingMm[axis];
        return stated ? formatted("{:.7g}", *stated) : "unknown";
    };
    row("name", volume.name);
    row("size", formatted("{} x {} x {}", volume.size().x, volume.size().y, volume.size().z));
    row("frames", std::to_string(volume.frameCount));
    row("spacing (mm)", formatted("{} x {} x {}", spacing(Axis::X), spacing(Axis::Y), spacing(Axis::Z)));
    row("orientation", volume.orientation ? axisCodes(*volume.orientation) : "none");
    row("type", std::string(typeName(volume.voxels.type())));
    row("values", summary.range ? formatted("{:.10g} to {:.10g}{}", summary.range->low, summary.range->high,
                                            volume.hounsfield ? " HU" : "")
                                : "none is finite");
    row("sum", formatNumber(summary.sum));
    row("NaN voxels", std::to_string(summary.nanCount));
}

void print(const Options& options, const Volume& volume, const VolumeStatistics& summary) {
    for (const std::string& warning : volume.warnings) {
        printWarning(warning);
    }
    (options.json ? printAsJson : printAsText)(volume, summary);
}

} // namespace

void runInfo(const Options& options) {
    constexpr std::int64_t voxelsPerSlab = std::int64_t{1} << 25U;
    SourceSettings asStored = options.source;
    asStored.asStored = true;
    if (needsBinning(asStored)) {
        const Volume volume = openSource(asStored, chooseBackend(options), ignoreProgress).volume;
        print(options, volume, volumeStatistics(volume));
        return;
    }
    VolumeLoader source(asStored, ignoreProgress);
    const Size3 size = source.size();
    const std::int64_t step = ceilDivide(voxelsPerSlab, size.x * size.y);
    Volume volume;
    VolumeStatistics summary;
    for (std::int64_t z = 0; z < size.z; z += step) {
        volume = {}; // Frees the slab before.
        volume = source.read({z, std::min(z + step, size.z)}, ignoreProgress);
        summary.merge(volumeStatistics(volume));
    }
    volume.voxels = Array({size.z, size.y, size.x}, source.type(), nullptr);
    print(options, volume, summary);
}

} // namespace raysum
