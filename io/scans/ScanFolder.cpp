#include "io/scans/ScanFolder.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/raster/FolderScan.h"
#include "io/formats/raster/SliceFolder.h"
#include "io/support/ErrorContext.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"

#include <QRegularExpression>

#include <map>

namespace raysum::scans {
namespace {

/// More pictures of one name than this are no previews.
constexpr std::int64_t mostPreviews = 9;

QStringList wordsInName(const Path& name) {
    static const QRegularExpression gap("[^a-z]+");
    return QString::fromStdString(name.string()).toLower().split(gap, Qt::SkipEmptyParts);
}

/// The short ones are those of neutron imaging (ob, dc), Octopus (io, di), ESRF (ref) and ALS (bak, drk).
std::optional<Reference> referenceNamedBy(const QString& word) {
    if (matches(word, "dark.*|.*dark(field)?s?|.*drk|d[cfi]")) {
        return Reference::Dark;
    }
    if (matches(word, "(flat|white|bright).*|.*flat(field)?s?|openbeams?|ob|ff|io|refs?|refhst|bak")) {
        return Reference::Flat;
    }
    return std::nullopt;
}

/// The last word that tells decides. Images that are "flat_corrected" are projections.
std::optional<Reference> referenceNamedBy(const QStringList& words, const QStringList& ofSample) {
    std::optional<Reference> kind;
    for (const QString& word : words) {
        if (matches(word, ".*corr(ected)?|norm(ali[sz]ed)?")) {
            return std::nullopt;
        }
        if (const std::optional<Reference> named = referenceNamedBy(word); named && !ofSample.contains(word)) {
            kind = named;
        }
    }
    return kind;
}

/// True for "flat_field_after", but not for "white_pine".
bool namesNothingElse(const QStringList& words) {
    return std::ranges::all_of(words, [](const QString& word) {
        return referenceNamedBy(word) ||
               matches(word, "fields?|images?|img|frames?|current|before|after|pre|post|start|end|[a-z]");
    });
}

struct SortedFiles {
    std::vector<Path> others; ///< The projections, with whatever else lies among them.
    std::vector<Path> flats;
    std::vector<Path> darks;

    std::vector<Path>& of(std::optional<Reference> kind) {
        return !kind ? others : (kind == Reference::Flat ? flats : darks);
    }

    [[nodiscard]] std::vector<Path> references() const {
        std::vector<Path> both = flats;
        both.insert(both.end(), darks.begin(), darks.end());
        return both;
    }

    [[nodiscard]] std::int64_t imageCount() const { return std::ranges::count_if(others, raster::hasRasterName); }
};

/// By subfolder, with the empty name for the folder itself, to which subfolders of flats and darks count.
std::map<Path, SortedFiles> sortByFolder(const Path& folder, const QStringList& wordsOfSample) {
    std::map<Path, SortedFiles> sorted{{Path(), SortedFiles()}};
    for (const Path& file : visibleFiles(folder, 1)) {
        const Path subfolder = file.lexically_relative(folder).parent_path();
        if (!raster::hasRasterName(file)) {
            sorted[subfolder].others.push_back(file);
            continue;
        }
        const QStringList words = wordsInName(subfolder);
        if (const auto kind = namesNothingElse(words) ? referenceNamedBy(words, {}) : std::nullopt) {
            sorted[Path()].of(kind).push_back(file);
        } else {
            sorted[subfolder].of(referenceNamedBy(wordsInName(file.stem()), wordsOfSample)).push_back(file);
        }
    }
    return sorted;
}

/// As in any folder of slices, the projections may lie in one subfolder.
SortedFiles sortFiles(const Path& folder, const QStringList& wordsOfSample) {
    const std::map<Path, SortedFiles> sorted = sortByFolder(folder, wordsOfSample);
    SortedFiles files = sorted.at(Path());
    const std::int64_t own = files.imageCount();
    QStringList richer;
    for (const auto& [subfolder, within] : sorted) {
        if (own <= mostPreviews && within.imageCount() > std::max<std::int64_t>(own, 1)) {
            richer << QString::fromStdString(subfolder.string());
            files.others = within.others;
            files.flats.insert(files.flats.end(), within.flats.begin(), within.flats.end());
            files.darks.insert(files.darks.end(), within.darks.begin(), within.darks.end());
        }
    }
    if (richer.size() > 1 && !files.references().empty()) {
        throw Error(formatted("it has images in the folders {}; open one of them", quotedList(richer)));
    }
    return files;
}

/// If the names leave no projections, the commonest is that of the sample, such as "white_pine".
SortedFiles sortScanFiles(const Path& folder) {
    SortedFiles files = sortFiles(folder, {});
    std::map<QStringList, std::int64_t> counts;
    for (const Path& file : files.references()) {
        ++counts[wordsInName(file.stem())];
    }
    const auto commonest = std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    if (files.imageCount() < 2 && commonest != counts.end() && commonest->second > mostPreviews &&
        !namesNothingElse(commonest->first)) {
        return sortFiles(folder, commonest->first);
    }
    return files;
}

/// Each may be a stack, and of a type of its own.
std::vector<ImageSubset> openEach(const std::vector<Path>& files) {
    std::vector<ImageSubset> sets;
    sets.reserve(files.size());
    for (const Path& file : files) {
        sets.push_back(ImageSubset::allOf(std::make_shared<ImageStack>(SourceSettings{file.string()}, ignoreProgress)));
    }
    return sets;
}

ImageSubset openOthers(const SortedFiles& files, const SourceSettings& source, const Progress& progress) {
    return ImageSubset::allOf(std::make_shared<ImageStack>(source, [&] {
        std::vector<Path> pictures;
        std::ranges::copy_if(files.others, std::back_inserter(pictures), raster::hasRasterName);
        if (pictures.size() == 1) {
            SourceSettings stack = source;
            stack.path = pictures.front().string();
            return openReader(stack, progress);
        }
        std::unique_ptr<ImageReader> reader = raster::openSliceFiles(files.others, source, progress);
        if (!reader) {
            throw Error("by their names, its pictures are all flats and darks");
        }
        return reader;
    }));
}

SortedFiles withFolderInErrors(const std::string& folder, const std::function<SortedFiles(const Path&)>& sort) {
    try {
        return sort(pathFromUtf8(folder));
    } catch (...) {
        rethrowWithContext(folder);
    }
}

} // namespace

std::optional<ScanContents> openScanFolder(const SourceSettings& source, const Progress& progress) {
    const SortedFiles files = withFolderInErrors(source.path, sortScanFiles);
    if (files.references().empty()) {
        return std::nullopt;
    }
    const auto openReferences = [flats = files.flats, darks = files.darks](Reference kind,
                                                                           std::vector<std::string>& warnings) {
        const std::vector<Path>& named = kind == Reference::Flat ? flats : darks;
        if (!named.empty()) {
            warnings.push_back(formatted("took {} in it as {}s, by name: {}{}", counted(std::ssize(named), "file"),
                                         nounOf(kind), quoted(QString::fromStdString(nameOf(named.front()))),
                                         named.size() > 1 ? " and more" : ""));
        }
        return openEach(named);
    };
    return ScanContents{openOthers(files, source, progress), openReferences};
}

std::vector<Path> referenceFilesIn(const Path& folder) {
    return sortScanFiles(folder).references();
}

std::vector<ImageSubset> openReferenceFolder(const std::string& folder, Reference kind, const Progress& progress) {
    SortedFiles files = withFolderInErrors(folder, [](const Path& path) { return sortFiles(path, {}); });
    if (!files.of(kind).empty()) {
        return openEach(files.of(kind));
    }
    if (files.references().empty()) {
        return {ImageSubset::allOf(std::make_shared<ImageStack>(SourceSettings{folder}, progress))};
    }
    if (files.imageCount() == 0) {
        throw Error(formatted("cannot open {}: by their names, none of its pictures is a {}", folder, nounOf(kind)));
    }
    return {openOthers(files, {folder}, progress)};
}

} // namespace raysum::scans
