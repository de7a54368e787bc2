#include "io/formats/Format.h"

#include "core/Error.h"
#include "core/Formatted.h"

namespace raysum {
namespace {

std::unique_ptr<VolumeReader> openFolder(const Path& folder, const SourceOptions& options, const Progress& progress) {
    for (const Format& format : volumeFormats()) {
        if (auto reader = format.openFolder != nullptr ? format.openFolder(folder, options, progress) : nullptr) {
            return reader;
        }
    }
    throw Error("the folder holds no DICOM images and no TIFF, PNG, JPEG or BMP slices; for another format, open the "
                "file itself");
}

std::unique_ptr<VolumeReader> openFile(const Path& file, const SourceOptions& options, const Progress& progress) {
    const FileStart start = readFileStart(file, 1U << 14U);
    if (start.bytes.empty()) {
        throw Error(start.gzipped ? "it is truncated, or was empty before it was compressed" : "the file is empty");
    }
    std::string names;
    for (const Format& format : volumeFormats()) {
        if (format.recognises(start)) {
            if (format.openFolder == nullptr && options.series.value_or(0) != 0) {
                throw UsageError(formatted("--series does not apply to {} files", format.name));
            }
            return format.open(file, options, progress);
        }
        names += formatted("{}{}", names.empty() ? "" : ", ", format.name);
    }
    throw Error(formatted("it is not a volume in a format that Raysum reads ({})", names));
}

std::vector<ListedPart> partsListedByFormat(const SourceOptions& options, const Progress& progress) {
    const Path path = pathFromUtf8(options.path);
    std::error_code error;
    const std::optional<FileStart> start =
        is_directory(path, error) ? std::nullopt : std::optional(readFileStart(path, 1U << 14U));
    for (const Format& format : volumeFormats()) {
        if (start ? format.recognises(*start) : format.openFolder != nullptr) {
            auto parts =
                format.listParts != nullptr ? format.listParts(path, options, progress) : std::vector<ListedPart>();
            if (start || !parts.empty()) {
                return parts;
            }
        }
    }
    return {};
}

} // namespace

std::vector<Format> volumeFormats() {
    return {nrrdFormat(), niftiFormat(), dicomFormat(), tiffFormat(), pictureFormat(), metaImageFormat()};
}

std::unique_ptr<VolumeReader> openReader(const SourceOptions& options, const Progress& progress) {
    const Path path = pathFromUtf8(options.path);
    std::error_code error;
    return is_directory(path, error) ? openFolder(path, options, progress) : openFile(path, options, progress);
}

std::vector<ListedPart> findParts(const SourceOptions& options, const Progress& progress) {
    std::vector<ListedPart> parts = options.raw ? std::vector<ListedPart>() : partsListedByFormat(options, progress);
    for (int index = 0, count = parts.empty() ? 1 : 0; index < count; ++index) {
        SourceOptions source = options;
        source.series = index;
        const VolumeHeader header = openReader(source, progress)->header();
        count = header.partCount;
        parts.push_back({source, formatted("Series {}", index), header.size,
                         [source] { return openReader(source, ignoreProgress); }});
    }
    return parts;
}

} // namespace raysum
