// DICOM, through ITK's GDCM. ITK's own series reader overlooks tilt, uneven gaps, dose scaling and the geometry of
// multi-frame files, so GDCM only parses and decompresses, and the volume is assembled here.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/dicom/series/StackReader.h"
#include "io/support/MessageText.h"

#include <algorithm>

namespace raysum {
namespace dicom {
namespace {

void warnOfLeftOut(const std::vector<Path>& paths, std::string_view why, std::vector<std::string>& warnings) {
    if (!paths.empty()) {
        warnings.push_back(formatted("left out {} {}: {}{}", counted(std::ssize(paths), "file"), why,
                                     quoted(QString::fromStdString(nameOf(paths.front()))),
                                     paths.size() > 1 ? " and more" : ""));
    }
}

std::string listSeries(const std::vector<Series>& all) {
    constexpr std::size_t mostListed = 20;
    std::string list;
    for (std::size_t index = 0; index < std::min(all.size(), mostListed); ++index) {
        list += formatted("{}{}: {}", index == 0 ? "" : "; ", index, describeSeries(all[index], all));
    }
    return all.size() > mostListed ? list + "; ..." : list;
}

/// The series that a file or a folder gives access to.
struct Contents {
    std::vector<Series> series;
    std::optional<int> own; ///< The series of the file that was named.
    std::vector<std::string> warnings;
};

Contents contentsOf(const Folder& folder) {
    Contents contents{.series = groupIntoSeries(folder.images)};
    warnOfLeftOut(folder.empty, folder.empty.size() > 1 ? "that are empty" : "that is empty", contents.warnings);
    std::map<std::string, std::vector<Path>> byCause;
    for (const auto& [path, cause] : folder.unreadable) {
        byCause[cause].push_back(path);
    }
    for (const auto& [cause, paths] : byCause) {
        warnOfLeftOut(paths, formatted("that cannot be read ({})", cause), contents.warnings);
    }
    return contents;
}

Contents contentsOfFolder(const Path& path, const Progress& progress) {
    const Folder folder = scanFolder(path, Depth::WithSubfolders, progress);
    Contents contents = contentsOf(folder);
    warnOfLeftOut(folder.strays, "of another kind", contents.warnings);
    return contents;
}

Contents contentsAroundFile(const Path& path, const Progress& progress) {
    const SharedFile file = std::make_shared<DicomFile>(readFile(path));
    if (file->error) {
        throw Error(*file->error);
    }
    if (file->isMultiFrame()) {
        return {.series = groupIntoSeries({file})};
    }
    Folder folder = scanFolder(absolute(path).parent_path(), Depth::ThisFolder, progress);
    if (std::ranges::none_of(
            folder.images, [&](const SharedFile& other) { return other->pixels.path.filename() == path.filename(); })) {
        folder.images.push_back(file); // A scan passes over hidden files.
    }
    Contents contents = contentsOf(folder);
    // The file itself may have been passed over as a copy. Its numbers tell its pass.
    const auto own = std::ranges::find_if(contents.series, [&](const Series& series) {
        const bool anyOrder = !isPass(series, contents.series);
        return std::ranges::any_of(series, [&](const Slice& slice) {
            return belongTogether(slice, {file}) && (anyOrder || slice.image().order == file->images.front().order);
        });
    });
    contents.own = static_cast<int>(own - contents.series.begin());
    return contents;
}

Contents findContents(const Path& path, const Progress& progress) {
    if (!isFolder(path) && isDiscIndex(path)) {
        Contents disc = contentsOfFolder(absolute(path).parent_path(), progress);
        if (disc.series.empty()) {
            throw Error("it is the index of a disc, but its folder holds no DICOM images");
        }
        return disc;
    }
    return isFolder(path) ? contentsOfFolder(path, progress) : contentsAroundFile(path, progress);
}

std::unique_ptr<ImageReader> open(const Path& path, const SourceSettings& options, const Progress& progress) {
    auto [all, own, warnings] = findContents(path, progress);
    if (all.empty()) {
        return nullptr;
    }
    const std::optional<int> choice = options.series ? options.series : own;
    const int index = choice.value_or(0);
    if (index < 0 || index >= std::ssize(all)) {
        throw UsageError(formatted("there is no --series {}: it has {} series, counted from 0", index, all.size()));
    }
    if (isPass(all[index], all)) {
        warnings.push_back(formatted("it was scanned in passes that interleave or overlap, so each counts as a series; "
                                     "opened {}",
                                     describeSeries(all[index], all)));
    }
    if (!choice && all.size() > 1) {
        warnings.push_back(
            formatted("opened the largest of {} series; --series picks another. {}", all.size(), listSeries(all)));
    }
    return openSeries(all[index], static_cast<int>(all.size()), std::move(warnings));
}

std::vector<ListedSeries> listSeries(const Path& path, const SourceSettings& options, const Progress& progress) {
    const Contents contents = findContents(path, progress);
    std::vector<ListedSeries> listed;
    for (const Series& series : contents.series) {
        SourceSettings source = options;
        source.series = static_cast<int>(listed.size());
        const DicomFile& file = *series.front().file;
        listed.push_back(
            {source,
             titleOf(series, contents.series).toStdString(),
             {file.columns, file.rows, std::ssize(stackSeries(series).slices)},
             [series, count = static_cast<int>(contents.series.size())] { return openSeries(series, count, {}); }});
    }
    return listed;
}

bool recognises(const FilePrefix& start) {
    return startsAsDicom(start.bytes);
}

} // namespace
} // namespace dicom

Format dicomFormat() {
    return {"DICOM",           {"*.dcm", "*.dicom", "*.ima", "*.dcm.gz", "DICOMDIR"},
            dicom::recognises, dicom::open,
            dicom::open,       dicom::listSeries};
}

} // namespace raysum
