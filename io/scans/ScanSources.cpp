#include "io/scans/ScanSources.h"

#include "core/Format.h"
#include "io/AngleFile.h"
#include "io/FormatRegistry.h"
#include "io/LoadErrors.h"
#include "io/formats/Raw.h"
#include "io/scans/Hdf5Scan.h"
#include "io/scans/ScanFolder.h"
#include "io/support/TextHeader.h"

namespace raysum::scans {
namespace {

void readTiltAngles(const Path& file, ScanContents& contents) {
    try {
        contents.takeAngles(readAngleFile(file.string()), {}, nameOf(file));
    } catch (const Error& error) {
        contents.warnings.emplace_back(error.what());
    }
}

/// Those of a raw scan may be raw too: as many whole pictures of its layout as the file holds.
ImageSubset openReferenceFile(const std::string& path, const SourceSettings& scan, const Progress& progress) {
    SourceSettings source{.path = path};
    try {
        return ImageSubset::allOf(std::make_shared<ImageStack>(source, progress));
    } catch (const UnknownFormat&) {
        // Not passed on, since the advice to give a layout would be taken for the scan's.
        if (!scan.raw) {
            throw Error(formatted("cannot open {}: it is not in a format that Raysum reads", path));
        }
    }
    source.raw = scan.raw;
    Size3& size = source.raw->size;
    const std::int64_t lineBytes = size.x * static_cast<std::int64_t>(bytesPerValue(scan.raw->type));
    const std::int64_t stepBytes = size.z == 1 ? lineBytes : lineBytes * size.y;
    const std::int64_t bytes = unpackedSize(pathFromUtf8(path)) - scan.raw->offsetBytes;
    if (bytes < stepBytes || bytes % stepBytes != 0) {
        throw Error(
            formatted("cannot open {}: its {} bytes are no whole number of pictures of {}×{}, as --raw has them", path,
                      bytes, size.x, size.y));
    }
    (size.z == 1 ? size.y : size.z) = bytes / stepBytes;
    return ImageSubset::allOf(std::make_shared<ImageStack>(source, progress));
}

} // namespace

std::optional<Path> tiltFileOf(const SourceSettings& source) {
    const Path path = pathFromUtf8(source.path);
    const Path unpacked = path.extension() == ".gz" ? Path(path).replace_extension() : path;
    // IMOD's tomogram has the name of its tilt series.
    if (source.raw || !isRegularFile(path) ||
        matches(QString::fromStdString(unpacked.extension().string()), R"(\.rec)")) {
        return std::nullopt;
    }
    for (const char* extension : {".tlt", ".rawtlt"}) {
        for (const Path& file : {Path(unpacked).replace_extension(extension), Path(unpacked).concat(extension)}) {
            if (isRegularFile(file) && mrcFormat().recognises(readFilePrefix(path, 1U << 10U))) {
                return file;
            }
        }
    }
    return std::nullopt;
}

ScanContents openContents(const SourceSettings& source, const Progress& progress) {
    const bool isPlainFolder = isFolder(pathFromUtf8(source.path)) && !source.raw;
    if (std::optional<ScanContents> known = isPlainFolder ? openScanFolder(source, progress) : openHdf5Scan(source)) {
        return *std::move(known);
    }
    ScanContents contents{ImageSubset::allOf(std::make_shared<ImageStack>(source, progress))};
    if (const std::optional<Path> tilts = tiltFileOf(source); tilts && !contents.isSinogram()) {
        readTiltAngles(*tilts, contents);
    }
    return contents;
}

std::vector<ImageSubset> openReferenceSource(const std::string& path, Reference kind, const SourceSettings& scan,
                                             std::vector<std::string>& warnings, const Progress& progress) {
    if (isFolder(pathFromUtf8(path))) {
        return openReferenceFolder(path, kind, progress);
    }
    const std::optional<ScanContents> other = openHdf5Scan({.path = path});
    if (!other) {
        return {openReferenceFile(path, scan, progress)};
    }
    if (std::vector<ImageSubset> own = other->openReferences(kind, warnings); !own.empty()) {
        return own;
    }
    if (other->projections.indices.empty()) {
        throw Error(formatted("cannot open {}: it holds no {}s", path, nounOf(kind)));
    }
    warnings.push_back(formatted("{} marks no pictures as {}s, so its projections were averaged", path, nounOf(kind)));
    return {other->projections};
}

} // namespace raysum::scans
