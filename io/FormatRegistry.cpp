#include "io/FormatRegistry.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/LoadErrors.h"
#include "io/formats/Raw.h"
#include "io/formats/UnsupportedFormats.h"
#include "io/formats/raster/SliceFolder.h"
#include "io/support/MessageText.h"

#include <algorithm>

namespace raysum {
namespace {

std::unique_ptr<ImageReader> openFolder(const Path& folder, const SourceSettings& options, const Progress& progress) {
    for (const Format& format : volumeFormats()) {
        if (auto reader = format.openFolder != nullptr ? format.openFolder(folder, options, progress) : nullptr) {
            return reader;
        }
    }
    throw FolderWithoutSlices(
        "the folder holds no DICOM images and no TIFF, PNG, JPEG or BMP slices; for another format, open the "
        "file itself");
}

/// Null if no format recognises the file.
std::unique_ptr<ImageReader> openRecognised(const Path& file, const SourceSettings& options, const Progress& progress) {
    const FilePrefix start = readFilePrefix(file, 1U << 14U);
    if (start.bytes.empty()) {
        throw Error(start.gzipped ? "it is truncated, or was empty before it was compressed" : "the file is empty");
    }
    // Which options apply depends on what it holds.
    if (const Format zip = zipFormat(); zip.recognises(start) && !dicomFormat().recognises(start)) {
        return zip.open(file, options, progress);
    }
    for (const Format& format : volumeFormats()) {
        if (format.recognises(start)) {
            if (format.openFolder == nullptr && options.series.value_or(0) != 0) {
                throw UsageError(formatted("--series does not apply to {} files", format.name));
            }
            if (!format.hasDatasets && !options.dataset.empty()) {
                throw UsageError(formatted("--dataset does not apply to {} files", format.name));
            }
            return format.open(file, options, progress);
        }
    }
    return nullptr;
}

std::unique_ptr<ImageReader> openFile(const Path& file, const SourceSettings& options, const Progress& progress) {
    if (auto reader = openRecognised(file, options, progress)) {
        return reader;
    }
    const std::optional<Path> header = headerNaming(file);
    if (auto reader = header ? openRecognised(*header, options, progress) : nullptr) {
        return reader;
    }
    refuseUnsupportedFormat(readFilePrefix(file, 1U << 10U));
    const std::optional<Path> description = descriptionBeside(file);
    throw UnknownFormat(formatted("it is not a volume in a format that Raysum reads; if it holds bare voxels, give "
                                  "their layout, as in --raw 256x256x100:uint16{}",
                                  description ? formatted(" ({} may state it)", nameOf(*description)) : ""));
}

std::vector<ListedSeries> seriesListedByFormat(const SourceSettings& options, const Progress& progress) {
    const Path path = pathFromUtf8(options.path);
    const std::optional<FilePrefix> start =
        isFolder(path) ? std::nullopt : std::optional(readFilePrefix(path, 1U << 14U));
    for (const Format& format : volumeFormats()) {
        if (start ? format.recognises(*start) : format.openFolder != nullptr) {
            auto listed =
                format.listSeries != nullptr ? format.listSeries(path, options, progress) : std::vector<ListedSeries>();
            if (start || !listed.empty()) {
                return listed;
            }
        }
    }
    return {};
}

std::vector<Path> filesOfSeries(const ListedSeries& series) {
    try {
        return series.open()->header().files;
    } catch (const Error&) {
        return {};
    }
}

} // namespace

std::vector<Format> volumeFormats() {
    // An MRC file of 348 columns starts as a NIfTI file does. A Zarr store is known without a scan of its folder.
    // DICOM's preamble may start as any other format does.
    return {zarrFormat(),     dicomFormat(), nrrdFormat(),  npyFormat(),    hdf5Format(),   legacyVtkFormat(),
            vtkImageFormat(), mrcFormat(),   niftiFormat(), tiffFormat(),   rasterFormat(), metaImageFormat(),
            zipFormat(),      giplFormat(),  mghFormat(),   bioRadFormat(), brukerFormat(), geAndSiemensFormat()};
}

std::unique_ptr<ImageReader> openReader(const SourceSettings& options, const Progress& progress) {
    const Path path = pathFromUtf8(options.path);
    if (options.raw) {
        if (isFolder(path)) {
            throw UsageError("--raw describes one file, not a folder");
        }
        return openRaw(path, *options.raw);
    }
    auto reader = isFolder(path) ? openFolder(path, options, progress) : openFile(path, options, progress);
    if (const ImageInfo& header = reader->header();
        header.size.z == 1 && header.frameCount > 1 && !options.channel && !options.time) {
        reader->warn(formatted("it is a single slice with {} frames, such as channels or time points; {}",
                               header.frameCount, frameAdvice));
    }
    return reader;
}

std::vector<ListedSeries> findAllSeries(const SourceSettings& options, const Progress& progress) {
    std::vector<ListedSeries> listed =
        options.raw ? std::vector<ListedSeries>() : seriesListedByFormat(options, progress);
    for (int index = 0, count = listed.empty() ? 1 : 0; index < count; ++index) {
        SourceSettings source = options;
        source.series = index;
        const ImageInfo header = openReader(source, progress)->header();
        count = header.seriesCount;
        listed.push_back({source, formatted("Series {}", index), header.size,
                          [source] { return openReader(source, ignoreProgress); }});
    }
    return listed;
}

std::vector<Path> filesOfAllSeries(const std::string& source) {
    try {
        std::vector<Path> files;
        for (const ListedSeries& series : findAllSeries({.path = source}, ignoreProgress)) {
            std::ranges::copy(filesOfSeries(series), std::back_inserter(files));
        }
        return files;
    } catch (const Error&) {
        return {};
    } catch (const std::filesystem::filesystem_error&) {
        return {};
    }
}

} // namespace raysum
