#include "io/formats/tiff/Pages.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/tiff/TiffFile.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <algorithm>

namespace raysum::tiff {
namespace {

/// The bytes that a strip or a tile must have. libtiff shortens the stated count of a lone strip to fit the file.
std::uint64_t chunkBytes(const TiffFile& file, const PageLayout& layout, std::uint32_t chunk, bool plainStrips) {
    if (!plainStrips) {
        return TIFFGetStrileByteCount(file.handle(), chunk);
    }
    const std::int64_t rows =
        std::clamp<std::int64_t>(file.tagOr<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), 1, layout.height);
    const std::int64_t firstRow = chunk % ((layout.height + rows - 1) / rows) * rows;
    return TIFFVStripSize64(file.handle(), std::min(rows, layout.height - firstRow));
}

Page readPage(const TiffFile& file) {
    TIFF* handle = file.handle();
    const auto role = file.tagOr<std::uint32_t>(TIFFTAG_SUBFILETYPE, 0);
    Page page{.layout = layoutOf(file),
              .directory = TIFFCurrentDirOffset(handle),
              .auxiliary = (role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0,
              .order = TIFFIsBigEndian(handle) != 0 ? std::endian::big : std::endian::little};
    const PageLayout& layout = page.layout;
    sizeProduct(layout.width, layout.height);

    const bool tiled = TIFFIsTiled(handle) != 0;
    const bool plainStrips =
        !tiled && file.tagOr<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
    const std::uint32_t chunks = tiled ? TIFFNumberOfTiles(handle) : TIFFNumberOfStrips(handle);
    const std::uint64_t start = TIFFGetStrileOffset(handle, 0);
    std::uint64_t end = start;
    bool adjoining = true;
    for (std::uint32_t chunk = 0; chunk < chunks; ++chunk) {
        const std::uint64_t offset = TIFFGetStrileOffset(handle, chunk);
        const std::uint64_t bytes = chunkBytes(file, layout, chunk, plainStrips);
        if (offset == 0 || bytes == 0) {
            throw Error("it is incomplete: a part of a page was never written");
        }
        if (offset > file.size() || bytes > file.size() - offset) {
            throw Error("it is truncated, or its header is wrong: a page reaches past the end of the file");
        }
        adjoining = adjoining && offset == end;
        end = offset + bytes;
    }

    const int narrowest = layout.sampleFormat == SAMPLEFORMAT_IEEEFP ? 32 : 8;
    if (plainStrips && adjoining && layout.bits >= narrowest && std::has_single_bit<unsigned>(layout.bits) &&
        !layout.needsRendering() && file.tagOr<std::uint16_t>(TIFFTAG_FILLORDER, 0) != FILLORDER_LSB2MSB) {
        page.denseOffset = static_cast<std::int64_t>(start);
    }
    return page;
}

} // namespace

bool PageLayout::needsRendering() const {
    const bool otherSpace = photometric == PHOTOMETRIC_SEPARATED || photometric == PHOTOMETRIC_YCBCR ||
                            (photometric >= PHOTOMETRIC_CIELAB && photometric <= PHOTOMETRIC_ITULAB);
    return (otherSpace && samples >= 3) || photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV;
}

bool PageLayout::isColor() const {
    return needsRendering() || (photometric == PHOTOMETRIC_RGB && samples >= 3);
}

int PageLayout::channels() const {
    return isColor() ? 1 : samples - (endsInAlpha ? 1 : 0);
}

SampleType PageLayout::sampleType() const {
    using Kind = SampleType::Kind;
    if (depth != 1) {
        throw Error("its pages are blocks with a depth of their own, which Raysum does not read");
    }
    if (needsRendering()) {
        return {};
    }
    const auto bytes = static_cast<int>(std::bit_ceil<unsigned>((bits + 7) / 8));
    if (sampleFormat == SAMPLEFORMAT_IEEEFP && (bits == 16 || bits == 32 || bits == 64)) {
        return {Kind::Float, std::max(bytes, 4)};
    }
    if (sampleFormat == SAMPLEFORMAT_COMPLEXINT || sampleFormat == SAMPLEFORMAT_COMPLEXIEEEFP) {
        throw Error("it holds complex numbers, which Raysum does not read");
    }
    // Programs disagree on the byte order of 24-bit samples.
    if (sampleFormat == SAMPLEFORMAT_IEEEFP || bits < 1 || (bits > 16 && bits != 32 && bits != 64)) {
        throw Error(formatted("it holds {}-bit {}, which Raysum does not read", bits,
                              sampleFormat == SAMPLEFORMAT_IEEEFP ? "floats" : "integers"));
    }
    return {sampleFormat == SAMPLEFORMAT_INT ? Kind::Signed : Kind::Unsigned, bytes};
}

std::int64_t PageLayout::byteCount() const {
    return sizeProduct(sizeProduct(width, height), sizeProduct(samples, sampleType().bytes));
}

PageLayout layoutOf(const TiffFile& file) {
    PageLayout layout{.width = file.tagOr<std::uint32_t>(TIFFTAG_IMAGEWIDTH, 0),
                      .height = file.tagOr<std::uint32_t>(TIFFTAG_IMAGELENGTH, 0),
                      .depth = file.tagOr<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1),
                      .bits = file.tagOr<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1),
                      .sampleFormat = file.tagOr<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
                      .photometric = file.tagOr<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
                      .samples = file.tagOr<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)};
    if (layout.samples > 1) {
        layout.planar = file.tagOr<std::uint16_t>(TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
        std::uint16_t count = 0;
        const std::uint16_t* extras = nullptr;
        layout.endsInAlpha = TIFFGetField(file.handle(), TIFFTAG_EXTRASAMPLES, &count, &extras) == 1 && count > 0 &&
                             extras[count - 1] != EXTRASAMPLE_UNSPECIFIED;
    }
    return layout;
}

std::vector<Page> scanPages(const Path& path, const Progress& progress) {
    constexpr std::size_t pagesPerStep = 256;
    TiffFile file(path);
    std::vector<Page> pages{readPage(file)};
    while (file.nextDirectory()) {
        pages.push_back(readPage(file));
        if (pages.size() % pagesPerStep == 0) {
            progress(0);
        }
    }
    return pages;
}

Tags readTags(const Path& path, std::optional<std::uint64_t> directory) {
    const TiffFile file(path, directory);
    Tags tags{.description = decodeText(file.tagOr<const char*>(TIFFTAG_IMAGEDESCRIPTION, "")),
              .resolution = {file.tagOr(TIFFTAG_XRESOLUTION, 0.0F), file.tagOr(TIFFTAG_YRESOLUTION, 0.0F), 0}};
    const auto unit = file.tagOr<std::uint16_t>(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
    if (unit == RESUNIT_INCH || unit == RESUNIT_CENTIMETER) {
        tags.unitMm = unit == RESUNIT_INCH ? 25.4 : 10;
    }
    return tags;
}

} // namespace raysum::tiff
