// TIFF, through libtiff, which finds and decodes pages. What the pages mean is put together here.

#include "io/formats/tiff/Tiff.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/raster/SliceFolder.h"
#include "io/formats/tiff/Descriptions.h"
#include "io/formats/tiff/VendorTags.h"

namespace raysum {
namespace tiff {

bool startsAsTiff(const FilePrefix& start) {
    using namespace std::string_view_literals;
    const std::string_view mark = std::string_view(start.bytes).substr(0, 4);
    return mark == "II*\0"sv || mark == "MM\0*"sv || mark == "II+\0"sv || mark == "MM\0+"sv;
}

std::unique_ptr<ImageReader> open(const Path& path, const SourceSettings& options, const Progress& progress) {
    if (isGzipFile(path)) {
        throw Error("it is a gzipped TIFF file; unpack it first");
    }
    Tags tags = readTags(path);
    if (isOme(tags.description)) {
        return openStack(omeStack(path, tags.description, options.series, progress));
    }
    requireSeries(options.series, 1);
    RawTiff file(path);
    if (std::optional<TiffStack> lsm = lsmStack(path, file, progress)) {
        return openStack(std::move(*lsm));
    }
    const std::vector<Page> pages = scanPages(path, progress);
    TiffStack stack = plainStack(path, pages);
    if (const std::uint64_t first = stack.planes.front().page.directory; first != pages.front().directory) {
        tags = readTags(path, first);
    }
    const RawTiff::Directory directory = file.directory(stack.planes.front().page.directory);
    if (isImageJ(tags.description)) {
        applyImageJ(tags, stack);
        applyImageJChannels(file, directory, stack);
    } else {
        applyShape(tags.description, stack);
        applyResolution(tags, stack);
        applyStk(file, directory, stack);
        applyMicroscopePixelSize(file, directory, stack);
    }
    applyNoData(file, directory, stack);
    warnOfVendorLayout(file, directory, tags, stack);
    return openStack(std::move(stack));
}

bool isPartOfSet(const Path& path) {
    const QString description = readTags(path).description;
    return isOme(description) && omeSpansFiles(description);
}

void requireSeries(std::optional<int> series, std::int64_t count) {
    if (series && (*series < 0 || *series >= count)) {
        throw UsageError(formatted("there is no --series {}: it has {} series, counted from 0", *series, count));
    }
}

} // namespace tiff

Format tiffFormat() {
    const auto listSeries = [](const Path& path, const SourceSettings& options, const Progress& progress) {
        return isFolder(path) ? raster::listSliceSets(path, options, progress) : tiff::listImages(path, options);
    };
    return {"TIFF",
            {"*.tif", "*.tiff", "*.btf", "*.tf8", "*.lsm", "*.stk"},
            tiff::startsAsTiff,
            tiff::open,
            raster::openSliceFolder,
            listSeries};
}

} // namespace raysum
