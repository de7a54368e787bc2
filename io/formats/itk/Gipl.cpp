// Guy's Image Processing Lab. ITK reads only the header: it would make up the voxels that a truncated file lacks.

#include "core/Error.h"
#include "io/FormatRegistry.h"
#include "io/formats/itk/ItkModule.h"
#include "io/support/DirectionCosines.h"
#include "io/support/samples/ContiguousReader.h"

#include <QtEndian>

namespace raysum {
namespace {

constexpr std::int64_t giplHeaderBytes = 256;

bool isGipl(const FilePrefix& start) {
    const auto magic = std::ssize(start.bytes) < giplHeaderBytes ? 0 : qFromBigEndian<std::uint32_t>(&start.bytes[252]);
    return magic == 0xefffe9b0 || magic == 0x2ae389b8;
}

std::unique_ptr<ImageReader> openGipl(const Path& path, const SourceSettings& /*options*/,
                                      const Progress& /*progress*/) {
    FilePrefix start = readFilePrefix(path, giplHeaderBytes);
    start.bytes.resize(giplHeaderBytes);
    // ITK goes by the name.
    if (start.gzipped && !path.string().ends_with(".gipl.gz")) {
        throw Error("a gzipped GIPL file needs a name that ends in .gipl.gz");
    }
    const ItkHeader stated = openWithItk(ItkFormat::Gipl, path)->header();
    ImageInfo header = gridOf(stated);
    setPosition(header, stated.origin);
    const auto offset = qFromBigEndian<float>(&start.bytes[236]);
    const auto calibration = qFromBigEndian<float>(&start.bytes[240]);
    if (offset != 0 || (calibration != 0 && calibration != 1)) {
        header.warnings.emplace_back("its offset and calibration were not applied: the values are the stored ones");
    }
    return openContiguous(std::move(header), {.sample = stated.sample,
                                              .order = std::endian::big,
                                              .outerFrames = stated.volumes,
                                              .files = {{path, giplHeaderBytes}}});
}

} // namespace

Format giplFormat() {
    return {"GIPL", {"*.gipl", "*.gipl.gz"}, isGipl, openGipl};
}

} // namespace raysum
