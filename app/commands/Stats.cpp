#include "app/Backends.h"
#include "app/Console.h"
#include "app/commands/Commands.h"
#include "app/commands/Output.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "core/statistics/RawValueSelection.h"
#include "core/statistics/Region.h"
#include "core/statistics/Statistics.h"
#include "io/LoadMask.h"
#include "io/support/AtomicFile.h"
#include "operations/OpenVolume.h"

#include <algorithm>

namespace raysum {
namespace {

struct Report {
    Statistics figures;
    std::optional<Histogram> histogram;
    std::optional<double> rayVarianceTotal;
    BackendKind backend = BackendKind::Cpu;
};

void savePoints(const std::string& path, StatisticsCalculator& calculator, const Selection& selection,
                const Volume& volume) {
    const Size3 size = volume.size();
    writeAtomically(path, [&](QIODevice& file) {
        const auto write = [&file](std::string_view text) { writeBytes(file, std::as_bytes(std::span(text))); };
        const auto writeRows = [&](std::span<const std::int64_t> indices) {
            std::string rows;
            for (const std::int64_t index : indices) {
                rows += formatted("{},{},{},{}\n", index % size.x, index / size.x % size.y, index / size.x / size.y,
                                  formatNumber(realValue(volume.rescale, volume.voxels.valueAt(index))));
            }
            write(rows);
        };
        write("x,y,z,value\n");
        calculator.listVoxels(selection, writeRows, ignoreProgress);
    });
}

Report measure(StatisticsCalculator& calculator, const Selection& selection, const Volume& volume,
               const Options& options) {
    Report report{.figures = calculator.statistics(selection, ignoreProgress), .backend = calculator.backend()};
    if (options.histogramBins) {
        const Interval range = report.figures.range.value_or(Interval{0, 1}); // NumPy's for no values.
        report.histogram = calculator.histogram(selection, range, *options.histogramBins, ignoreProgress);
    }
    if (options.axis) {
        report.rayVarianceTotal = rayVarianceTotal(calculator, volume, selection, *options.axis, ignoreProgress);
    }
    if (!options.pointsOutput.empty()) {
        savePoints(options.pointsOutput, calculator, selection, volume);
    }
    return report;
}

QJsonObject jsonOf(const Report& report) {
    const auto& [count, sum, mean, variance, range, centroid, volumeMm3] = report.figures;
    QJsonObject json{{"backend", backendName(report.backend)},
                     {"count", static_cast<qint64>(count)},
                     {"sum", sum},
                     {"mean", mean ? QJsonValue(*mean) : QJsonValue()},
                     {"variance", variance ? QJsonValue(*variance) : QJsonValue()},
                     {"min", range ? QJsonValue(range->low) : QJsonValue()},
                     {"max", range ? QJsonValue(range->high) : QJsonValue()},
                     {"centroid", centroid ? QJsonArray{centroid->x, centroid->y, centroid->z} : QJsonValue()},
                     {"volume_mm3", volumeMm3}};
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
    return json;
}

void printAsText(const Report& report) {
    const auto row = [](std::string_view name, const std::string& text) {
        printLine(formatted("{:20}{}", name, text));
    };
    const auto text = [](std::optional<double> value) { return value ? formatted("{:.10g}", *value) : "none"; };
    const auto& [count, sum, mean, variance, range, centroid, volumeMm3] = report.figures;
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
    if (report.histogram) {
        const std::vector<double> edges = report.histogram->edges();
        printLine("");
        printLine(formatted("{:>16} {:>16} {:>12}", "from", "to", "count"));
        for (std::size_t bin = 0; bin + 1 < edges.size(); ++bin) {
            printLine(
                formatted("{:16.10g} {:16.10g} {:12}", edges[bin], edges[bin + 1], report.histogram->counts[bin]));
        }
    }
}

} // namespace

void runStats(const Options& options) {
    if (!options.pointsOutput.empty()) {
        requireSafeToWrite(options, options.pointsOutput);
    }
    const BackendChoice choice = chooseBackend(options);
    std::vector<std::string> warnings;
    const auto warn = [&](const std::string& message) { printWarning(warnings.emplace_back(message)); };

    const OpenedSource opened = openSource(options.source, choice, ignoreProgress);
    const Volume& volume = opened.volume;
    std::ranges::for_each(volume.warnings, warn);
    Selection selection = loadSelection(options, volume, warn);
    selection.box = options.box;
    selection = withinSlab(selection, resolveScan(options, volume), volume.size());

    Report report;
    ComputeContext(volume, choice, warn).use(ignoreProgress, [&](Projector& projector) {
        report = measure(*measurerOf(projector, volume), selection, volume, options);
        if (report.backend != projector.backend()) {
            warn("the volume does not fit in the GPU's memory, so the CPU measured it");
        }
    });
    if (options.json) {
        QJsonObject json = jsonOf(report);
        json["peak_device_bytes"] = static_cast<qint64>(choice.peakDeviceBytes());
        json["warnings"] = jsonStrings(warnings);
        printJson(json);
    } else {
        printAsText(report);
    }
}

} // namespace raysum
