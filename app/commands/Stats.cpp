#include "app/Backends.h"
#include "app/commands/CommandRun.h"
#include "app/commands/Commands.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "operations/Statistics.h"

#include <QJsonArray>

namespace raysum {
namespace {

QJsonObject valuesJson(const Statistics& statistics) {
    const auto& [count, sum, mean, variance, range, centroid, volumeMm3] = statistics;
    return {{"count", static_cast<qint64>(count)},
            {"mean", mean ? QJsonValue(*mean) : QJsonValue()},
            {"variance", variance ? QJsonValue(*variance) : QJsonValue()},
            {"min", range ? QJsonValue(range->low) : QJsonValue()},
            {"max", range ? QJsonValue(range->high) : QJsonValue()},
            {"centroid", centroid ? QJsonArray{centroid->x, centroid->y, centroid->z} : QJsonValue()},
            {"volume_mm3", volumeMm3}};
}

QJsonArray labelsJson(const std::vector<LabelStatistics>& labels) {
    QJsonArray list;
    for (const auto& [segment, statistics] : labels) {
        QJsonObject json = valuesJson(statistics);
        json["label"] = static_cast<qint64>(segment.label);
        if (!segment.name.empty()) {
            json["name"] = QString::fromStdString(segment.name);
        }
        list.append(json);
    }
    return list;
}

void printLabels(const std::vector<LabelStatistics>& labels, CommandRun& run) {
    run.print("");
    run.print(formatted("{:>8} {:>12} {:>14} {:>14} {:>14} {:>14}  name", "label", "count", "mean", "min", "max",
                        "volume (mm^3)"));
    for (const auto& [segment, statistics] : labels) {
        const Interval range = statistics.range.value_or(Interval{NAN, NAN});
        run.print(formatted("{:8} {:12} {:14.8g} {:14.8g} {:14.8g} {:14.8g}{}{}", segment.label, statistics.count,
                            statistics.mean.value_or(NAN), range.low, range.high, statistics.volumeMm3,
                            segment.name.empty() ? "" : "  ", segment.name));
    }
}

QJsonObject statisticsJson(const StatisticsReport& report, const CommandRun& run) {
    QJsonObject json = valuesJson(report.statistics);
    json["sum"] = report.statistics.sum;
    json["backend"] = backendName(report.backend);
    json["peak_device_bytes"] = static_cast<qint64>(run.job().backend.peakDeviceBytes());
    if (report.histogram) {
        QJsonArray edges;
        QJsonArray counts;
        for (const double edge : report.histogram->edges()) {
            edges.append(edge);
        }
        for (const std::int64_t inBin : report.histogram->counts) {
            counts.append(static_cast<qint64>(inBin));
        }
        json["histogram"] = QJsonObject{{"edges", edges}, {"counts", counts}};
    }
    if (report.rayVarianceTotal) {
        json["ray_variance_total"] = *report.rayVarianceTotal;
    }
    if (report.labels) {
        json["labels"] = labelsJson(*report.labels);
    }
    return json;
}

void printStatistics(const StatisticsReport& report, CommandRun& run) {
    const auto row = [&](std::string_view name, const std::string& text) {
        run.print(formatted("{:20}{}", name, text));
    };
    const auto text = [](std::optional<double> value) { return value ? formatted("{:.10g}", *value) : "none"; };
    const auto& [count, sum, mean, variance, range, centroid, volumeMm3] = report.statistics;
    row("count", std::to_string(count));
    row("sum", formatNumber(sum));
    row("mean", text(mean));
    row("variance", text(variance));
    row("min", range ? text(range->low) : "none");
    row("max", range ? text(range->high) : "none");
    row("centroid", centroid ? formatted("{:.7g}, {:.7g}, {:.7g}", centroid->x, centroid->y, centroid->z) : "none");
    row("volume (mm^3)", text(volumeMm3));
    if (report.rayVarianceTotal) {
        row("ray variance total", text(report.rayVarianceTotal));
    }
    if (report.labels) {
        printLabels(*report.labels, run);
    }
    if (report.histogram) {
        const std::vector<double> edges = report.histogram->edges();
        run.print("");
        run.print(formatted("{:>16} {:>16} {:>12}", "from", "to", "count"));
        for (std::size_t bin = 0; bin + 1 < edges.size(); ++bin) {
            run.print(
                formatted("{:16.10g} {:16.10g} {:12}", edges[bin], edges[bin + 1], report.histogram->counts[bin]));
        }
    }
}

} // namespace

void runStats(const StatisticsSettings& settings, const std::string& batchSource) {
    CommandRun run(settings.runtime, batchSource);
    const StatisticsReport report = computeStatistics(settings, run.job());
    if (settings.output.json) {
        run.printJson(statisticsJson(report, run));
    } else {
        printStatistics(report, run);
    }
}

} // namespace raysum
