// FreeSurfer's MGH, and MGZ, which is the same gzipped. ITK reads only the header: it would make up the voxels that a
// truncated file lacks, and hold all frames at once.

#include "core/Error.h"
#include "io/FormatRegistry.h"
#include "io/formats/itk/ItkModule.h"
#include "io/support/DirectionCosines.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <QtEndian>

namespace raysum {
namespace {

constexpr std::int64_t mghHeaderBytes = 284;

/// The version, three sizes, the frame count, the type and the degrees of freedom.
std::int32_t mghWord(const FilePrefix& start, std::size_t index) {
    return qFromBigEndian<std::int32_t>(&start.bytes[4 * index]);
}

std::int16_t mghRasFlag(const FilePrefix& start) {
    return qFromBigEndian<std::int16_t>(&start.bytes[28]);
}

bool isMgh(const FilePrefix& start) {
    // Newer versions keep an intent above the lowest byte.
    if (start.bytes.size() < 30 || (mghWord(start, 0) & 0xff) != 1) {
        return false;
    }
    return matches(QString::fromStdString(nameOf(start.path)), R"(.*\.(mgh|mgz|mgh\.gz))") ||
           (mghWord(start, 0) == 1 && mghRasFlag(start) == 1 && mghWord(start, 5) >= 0 && mghWord(start, 5) <= 10 &&
            std::min({mghWord(start, 1), mghWord(start, 2), mghWord(start, 3), mghWord(start, 4)}) > 0);
}

std::unique_ptr<ImageReader> openMgh(const Path& path, const SourceSettings& /*options*/,
                                     const Progress& /*progress*/) {
    const FilePrefix start = readFilePrefix(path, mghHeaderBytes);
    if (std::ssize(start.bytes) < mghHeaderBytes) {
        throw Error("it is truncated within its MGH header");
    }
    if (const int type = mghWord(start, 5); type < 0 || type == 2 || type > 4) {
        throw Error("its MGH type is none of uchar, short, int and float; mri_convert -odt float makes one that is");
    }
    const ItkHeader stated = openWithItk(ItkFormat::Mgh, path)->header();
    ImageInfo header{.size = stated.size};
    if (mghRasFlag(start) > 0) {
        header = gridOf(stated);
        setAxisDirections(header, stated.directions, stated.origin, true);
    }
    return openContiguous(std::move(header), {.sample = stated.sample,
                                              .order = std::endian::big,
                                              .outerFrames = mghWord(start, 4),
                                              .files = {{path, mghHeaderBytes}}});
}

} // namespace

Format mghFormat() {
    return {"MGH", {"*.mgh", "*.mgz", "*.mgh.gz"}, isMgh, openMgh};
}

} // namespace raysum
