#include "io/formats/raster/FolderScan.h"

#include "core/Error.h"
#include "io/formats/raster/FileNamePattern.h"
#include "io/formats/raster/RasterDecoder.h"
#include "io/formats/tiff/Tiff.h"
#include "io/support/samples/Samples.h"

#include <QRegularExpression>

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>

namespace raysum::raster {
namespace {

QString lowerName(const Path& path) {
    return QString::fromStdString(nameOf(path)).toLower();
}

QString patternOf(const Path& path) {
    return withoutNumbers(lowerName(path)).replace(".tiff", ".tif").replace(".jpeg", ".jpg");
}

Entry inspect(const Path& path) {
    constexpr std::size_t signatureBytes = 32;
    Entry entry{.path = path, .pattern = patternOf(path)};
    try {
        const FilePrefix start = readFilePrefix(path, signatureBytes);
        const bool isTiff = tiff::startsAsTiff(start);
        if (isTiff || rasterFormat().recognises(start)) {
            entry.kind = kindOf(openRaster(path, isTiff)->header(), isTiff);
        } else {
            entry.error = start.bytes.empty() ? "the file is empty" : "the content is not an image";
        }
    } catch (const Error& error) {
        entry.error = error.what();
    }
    return entry;
}

void addByNumbers(const std::vector<Entry>& entries, std::vector<SliceSet>& series) {
    QStringList names;
    for (const Entry& entry : entries) {
        names << lowerName(entry.path);
    }
    for (const auto& [frames, afterGap, channelCount] : arrangeNames(names)) {
        SliceSet set{.depth = std::ssize(frames.front()),
                     .afterGap = afterGap ? std::optional(entries[*afterGap].path) : std::nullopt,
                     .channelCount = channelCount};
        for (const std::vector<std::size_t>& frame : frames) {
            std::ranges::transform(frame, std::back_inserter(set.files), [&](std::size_t at) { return entries[at]; });
        }
        series.push_back(std::move(set));
    }
}

/// Adds images of one kind as one series, or as several if their names tell them apart.
void addByName(const std::vector<Entry>& alike, std::vector<SliceSet>& series) {
    std::map<QString, std::vector<Entry>> byPattern;
    for (const Entry& entry : alike) {
        byPattern[entry.pattern].push_back(entry);
    }
    std::size_t numbered = 0;
    for (const auto& [pattern, entries] : byPattern) {
        numbered += entries.size() > 1 ? entries.size() : 0;
    }
    if (2 * numbered < alike.size()) {
        series.push_back({alike, std::ssize(alike)});
        return;
    }
    for (const auto& [pattern, entries] : byPattern) {
        addByNumbers(entries, series);
    }
}

} // namespace

SliceKind kindOf(const ImageInfo& header, bool tiff) {
    return {.tiff = tiff,
            .size = header.size,
            .type = header.type,
            .frameCount = header.frameCount,
            .color = std::ranges::count(header.warnings, luminanceNote) > 0};
}

std::unique_ptr<ImageReader> openRaster(const Path& path, bool tiff, Background background) {
    return tiff ? tiffFormat().open(path, {}, ignoreProgress) : openPicture(path, background);
}

bool hasRasterName(const Path& path) {
    static const QRegularExpression extension(R"(^[^.].*\.(tiff?|btf|tf8|png|jpe?g|bmp)$)");
    return lowerName(path).contains(extension);
}

std::vector<Entry> scanFiles(const std::vector<Path>& paths, const Progress& progress) {
    constexpr std::int64_t filesPerStep = 64;
    const std::int64_t count = std::ssize(paths);
    std::vector<Entry> entries(paths.size());
    for (std::int64_t done = 0; done < count; done += filesPerStep) {
        progress(static_cast<double>(done) / static_cast<double>(count));
        tbb::parallel_for(done, std::min(done + filesPerStep, count),
                          [&](std::int64_t index) { entries[index] = inspect(paths[index]); });
    }
    return entries;
}

std::vector<SliceSet> findSeries(const std::vector<Entry>& entries) {
    std::vector<std::vector<Entry>> byKind;
    for (const Entry& entry : entries) {
        if (entry.kind && entry.kind->size.z == 1) {
            const auto alike = std::ranges::find(byKind, entry.kind, [](const auto& all) { return all.front().kind; });
            (alike != byKind.end() ? *alike : byKind.emplace_back()).push_back(entry);
        }
    }
    std::vector<SliceSet> series;
    for (const std::vector<Entry>& alike : byKind) {
        addByName(alike, series);
    }
    // Of two sets with as many files, the smaller images are previews.
    std::ranges::stable_sort(series, std::greater(), [](const SliceSet& set) {
        const SliceKind& kind = *set.files.front().kind;
        return std::tuple(set.files.size(), kind.size.x * kind.size.y, bytesPerValue(kind.type), kind.tiff);
    });
    return series;
}

} // namespace raysum::raster
