// DICOM, through ITK's GDCM. ITK's own series reader overlooks tilt, uneven gaps, dose scaling and the geometry of
// multi-frame files, so GDCM only parses and decompresses, and the volume is assembled here.

#include "core/Error.h"
#include "core/Formatted.h"
#include "io/formats/Format.h"
#include "io/formats/dicom/StackReader.h"
#include "io/reading/Wording.h"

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
        list += formatted("{}{}: {}", index == 0 ? "" : "; ", index, describeSeries(all[index]));
    }
    return all.size() > mostListed ? list + "; ..." : list;
}

std::unique_ptr<VolumeReader> openChosen(const std::vector<Series>& all, std::optional<int> choice,
                                         std::vector<std::string> warnings) {
    const int index = choice.value_or(0);
    if (index < 0 || index >= std::ssize(all)) {
        throw UsageError(formatted("there is no --series {}: it has {} series, counted from 0", index, all.size()));
    }
    if (!choice && all.size() > 1) {
        warnings.push_back(
            formatted("opened the largest of {} series; --series picks another. {}", all.size(), listSeries(all)));
    }
    return openSeries(all[index], std::move(warnings));
}

std::vector<std::string> warningsAbout(const Folder& folder) {
    std::vector<std::string> warnings;
    warnOfLeftOut(folder.unreadable, "without a readable DICOM image", warnings);
    return warnings;
}

std::unique_ptr<VolumeReader> openFolder(const Path& path, const SourceOptions& options, const Progress& progress) {
    const Folder folder = scanFolder(path, Depth::WithSubfolders, progress);
    if (folder.images.empty()) {
        return nullptr;
    }
    std::vector<std::string> warnings = warningsAbout(folder);
    warnOfLeftOut(folder.strays, "of another kind", warnings);
    return openChosen(groupIntoSeries(folder.images), options.series, std::move(warnings));
}

std::unique_ptr<VolumeReader> openFile(const Path& path, const SourceOptions& options, const Progress& progress) {
    if (isGzipFile(path)) {
        throw Error("it is a gzipped DICOM file; unpack it first");
    }
    const SharedFile file = std::make_shared<File>(readFile(path));
    if (file->fault) {
        throw Error(*file->fault);
    }
    if (file->images.size() > 1) {
        return openChosen(groupIntoSeries({file}), options.series, {});
    }
    Folder folder = scanFolder(absolute(path).parent_path(), Depth::ThisFolder, progress);
    if (std::ranges::none_of(
            folder.images, [&](const SharedFile& other) { return other->pixels.path.filename() == path.filename(); })) {
        folder.images.push_back(file); // A scan passes over hidden files.
    }
    const std::vector<Series> all = groupIntoSeries(folder.images);
    const auto own =
        std::ranges::find_if(all, [&](const Series& series) { return belongTogether(series.front(), {file}); });
    return openChosen(all, options.series.value_or(static_cast<int>(own - all.begin())), warningsAbout(folder));
}

bool recognises(const FileStart& start) {
    return startsAsDicom(start.bytes);
}

} // namespace
} // namespace dicom

Format dicomFormat() {
    return {"DICOM", {"*.dcm", "*.dicom", "*.ima"}, dicom::recognises, dicom::openFile, dicom::openFolder};
}

} // namespace raysum
