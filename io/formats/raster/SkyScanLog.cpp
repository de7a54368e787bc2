#include "io/formats/raster/SkyScanLog.h"

#include "core/Error.h"
#include "core/NumberText.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"

#include <algorithm>

namespace raysum::raster {
namespace {

struct Log {
    QString name;
    Vec3 spacingMm;
};

std::optional<double> lastValue(const QStringList& lines, const QString& name) {
    std::optional<double> value;
    for (const QString& line : lines) {
        if (line.section('=', 0, 0).trimmed().compare(name, Qt::CaseInsensitive) == 0) {
            const QString text = line.section('=', 1).trimmed().replace(',', '.');
            value = knownSpacing(parseNumber(text.toStdString()).value_or(0));
        }
    }
    return value;
}

std::optional<Log> readLog(const Path& path) {
    const QString name = QString::fromStdString(nameOf(path));
    if (!name.endsWith(".log", Qt::CaseInsensitive)) {
        return std::nullopt;
    }
    QStringList lines;
    try {
        lines = HeaderLines(readHeaderText(path)).rest();
    } catch (const Error&) {
        return std::nullopt;
    }
    const std::optional<double> acquired = lastValue(lines, "Image Pixel Size (um)");
    if (!acquired) {
        return std::nullopt;
    }
    // A reconstruction may have coarser pixels than the scan, and may skip slices.
    const double pixelMm = lastValue(lines, "Pixel Size (um)").value_or(*acquired) / 1000;
    return Log{name, {pixelMm, pixelMm, pixelMm * lastValue(lines, "Section to Section Step").value_or(1)}};
}

} // namespace

void applySkyScanLog(const std::vector<Path>& files, const Path& slice, ImageInfo& header) {
    std::vector<Log> logs;
    for (const Path& file : files) {
        if (const std::optional<Log> log = readLog(file)) {
            logs.push_back(*log);
        }
    }
    // The slices a_rec0001.bmp and so on belong to a_rec.log rather than to a.log.
    const QString sliceName = QString::fromStdString(nameOf(slice));
    const auto closeness = [&](const Log& log) {
        return sliceName.startsWith(log.name.chopped(4), Qt::CaseInsensitive) ? log.name.size() : 0;
    };
    const auto best = std::ranges::max_element(logs, {}, closeness);
    if (best != logs.end() && (logs.size() == 1 || closeness(*best) > 0)) {
        header.spacingMm = {knownSpacing(best->spacingMm.x), knownSpacing(best->spacingMm.y),
                            knownSpacing(best->spacingMm.z)};
        header.warnings.push_back("the spacing was taken from " + quoted(best->name));
    }
}

} // namespace raysum::raster
