#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "operations/Convert.h"

#include <QJsonArray>

namespace raysum {
namespace {

QJsonArray jsonVector(const Vec3& vector) {
    return {vector.x + 0.0, vector.y + 0.0, vector.z + 0.0}; // Adding 0 turns -0 into 0.
}

/// A source that is no pyramid has one level.
std::vector<Size3> levelSizesOf(const LoadReport& report) {
    std::vector<Size3> sizes;
    std::ranges::transform(report.levels, std::back_inserter(sizes), &ImageGeometry::size);
    return sizes.empty() ? std::vector{report.stored.size} : sizes;
}

QJsonObject descriptionJson(const VolumeDescription& description) {
    const auto& [volume, report, values] = description;
    const ImageGeometry& geometry = volume.geometry;
    QJsonArray size;
    QJsonArray spacing;
    QJsonArray axes;
    for (const Axis axis : allAxes) {
        size.append(static_cast<qint64>(geometry.size[axis]));
        spacing.append(geometry.spacingKnown[axis] ? QJsonValue(geometry.spacingMm[axis]) : QJsonValue());
        axes.append(jsonVector(geometry.direction[axis]));
    }
    QJsonArray levelSizes;
    for (const Size3& ofLevel : levelSizesOf(report)) {
        levelSizes.append(jsonVector(toVec3(ofLevel)));
    }
    return {
        {"size", size},
        {"frames", report.frameCount},
        {"levels", levelSizes.size()},
        {"level_sizes", levelSizes},
        {"spacing_mm", spacing},
        {"origin_mm", geometry.positionKnown ? jsonVector(geometry.originMm) : QJsonValue()},
        {"axes", geometry.positionKnown ? axes : QJsonValue()},
        {"type", QString::fromUtf8(typeName(volume.type))},
        {"min", values.range ? QJsonValue(values.range->low) : QJsonValue()},
        {"max", values.range ? QJsonValue(values.range->high) : QJsonValue()},
        {"sum", values.sum},
        {"nan_count", static_cast<qint64>(values.nanCount)},
        {"orientation", geometry.relatesToPatient ? QJsonValue(axisCodes(geometry.direction).c_str()) : QJsonValue()},
        {"hounsfield", volume.hounsfield}};
}

void printDescription(CommandRun& run, const VolumeDescription& description) {
    const auto& [volume, report, values] = description;
    const ImageGeometry& geometry = volume.geometry;
    const auto row = [&](std::string_view name, const std::string& text) {
        run.print(formatted("{:13}{}", name, text));
    };
    const auto spacing = [&](Axis axis) {
        return geometry.spacingKnown[axis] ? formatted("{:.7g}", geometry.spacingMm[axis]) : "unknown";
    };
    const Vec3 originMm = geometry.originMm + Vec3();
    row("name", volume.name);
    row("size", formatted("{} x {} x {}", geometry.size.x, geometry.size.y, geometry.size.z));
    row("frames", std::to_string(report.frameCount));
    for (std::size_t level = 0; report.levels.size() > 1 && level < report.levels.size(); ++level) {
        const Size3& size = report.levels[level].size;
        row(formatted("level {}", level), formatted("{} x {} x {}", size.x, size.y, size.z));
    }
    row("spacing (mm)", formatted("{} x {} x {}", spacing(Axis::X), spacing(Axis::Y), spacing(Axis::Z)));
    row("origin (mm)",
        geometry.positionKnown ? formatted("{:.7g}, {:.7g}, {:.7g}", originMm.x, originMm.y, originMm.z) : "none");
    row("orientation", geometry.relatesToPatient ? axisCodes(geometry.direction) : "none");
    row("type", std::string(typeName(volume.type)));
    row("values", values.range ? formatted("{:.10g} to {:.10g}{}", values.range->low, values.range->high,
                                           volume.hounsfield ? " HU" : "")
                               : "none is finite");
    row("sum", formatNumber(values.sum));
    row("NaN voxels", std::to_string(values.nanCount));
}

} // namespace

void runInfo(const VolumeSettings& settings) {
    CommandRun run(settings.runtime);
    const VolumeDescription description = describeVolume(settings.source, run.job());
    run.job().warnOfAll(description.report.warnings);
    if (settings.output.json) {
        run.printJson(descriptionJson(description));
    } else {
        printDescription(run, description);
    }
}

} // namespace raysum
