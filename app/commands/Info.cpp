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

std::string hexColor(Rgb color) {
    return formatted("#{:06x}", color & 0xFFFFFFU);
}

QJsonValue jsonName(const std::string& name) {
    return name.empty() ? QJsonValue() : QString::fromStdString(name);
}

QJsonValue jsonColor(std::optional<Rgb> color) {
    return color ? jsonName(hexColor(*color)) : QJsonValue();
}

void addFrameFields(const LoadReport& report, QJsonObject& json) {
    const FrameAxes& axes = report.frameAxes;
    QJsonArray names;
    QJsonArray colors;
    for (const ChannelInfo& channel : axes.channels) {
        names.append(jsonName(channel.name));
        colors.append(jsonColor(channel.color));
    }
    QJsonArray timesS;
    std::ranges::copy(axes.timesS, std::back_inserter(timesS));
    QJsonArray segments;
    for (const StoredSegment& stored : report.segments) {
        segments.append(QJsonObject{{"label", static_cast<qint64>(stored.segment.label)},
                                    {"name", jsonName(stored.segment.name)},
                                    {"color", jsonColor(stored.segment.color)}});
    }
    json["channels"] = axes.channelCount;
    json["times"] = axes.timeCount;
    json["channel_names"] = names;
    json["channel_colors"] = colors;
    json["times_s"] = timesS.isEmpty() ? QJsonValue() : timesS;
    json["segments"] = segments;
}

/// Only what tells more than the number of frames.
void printFrames(CommandRun& run, const LoadReport& report) {
    const FrameAxes& axes = report.frameAxes;
    const auto row = [&](const std::string& title, const std::string& name, std::optional<Rgb> color = {}) {
        if (!name.empty() || color) {
            run.print(formatted("{:12} {}{}{}", title, name, !name.empty() && color ? ", " : "",
                                color ? hexColor(*color) : ""));
        }
    };
    row("channels", axes.channelCount > 1 ? std::to_string(axes.channelCount) : "");
    for (std::size_t index = 0; index < axes.channels.size(); ++index) {
        row(formatted("channel {}", index), axes.channels[index].name, axes.channels[index].color);
    }
    if (axes.timeCount > 1) {
        row("time points", axes.timesS.empty() ? std::to_string(axes.timeCount)
                                               : formatted("{}, from {:.7g} to {:.7g} s", axes.timeCount,
                                                           axes.timesS.front(), axes.timesS.back()));
    }
    for (const StoredSegment& stored : report.segments) {
        row(formatted("label {}", stored.segment.label), stored.segment.name, stored.segment.color);
    }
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
    QJsonObject json{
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
    addFrameFields(report, json);
    return json;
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
    printFrames(run, report);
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
