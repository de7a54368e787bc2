#include "tests/io/support/TiffFiles.h"

#include <QTemporaryFile>

#include <tiffio.h>

#include <stdexcept>

namespace raysum::test {
namespace {

void require(bool succeeded) {
    if (!succeeded) {
        throw std::runtime_error("libtiff cannot write this page");
    }
}

void setTags(TIFF* file, const TiffPage& page) {
    for (const auto& [tag, value] : std::initializer_list<std::pair<int, int>>{
             {TIFFTAG_SUBFILETYPE, page.reduced ? FILETYPE_REDUCEDIMAGE : 0},
             {TIFFTAG_IMAGEWIDTH, page.width},
             {TIFFTAG_IMAGELENGTH, page.height},
             {TIFFTAG_BITSPERSAMPLE, page.bits},
             {TIFFTAG_SAMPLEFORMAT, page.sampleFormat},
             {TIFFTAG_SAMPLESPERPIXEL, page.samplesPerPixel},
             {TIFFTAG_PLANARCONFIG, page.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
             {TIFFTAG_COMPRESSION, page.compression},
             {TIFFTAG_PHOTOMETRIC, page.photometric},
             {TIFFTAG_RESOLUTIONUNIT, page.resolutionUnit}}) {
        require(TIFFSetField(file, tag, value) == 1);
    }
    if (page.alpha) {
        const std::uint16_t extra = EXTRASAMPLE_UNASSALPHA;
        TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, &extra);
    }
    if (page.photometric == PHOTOMETRIC_PALETTE) {
        const std::vector<std::uint16_t> shades(std::size_t{1} << page.bits, 40000);
        TIFFSetField(file, TIFFTAG_COLORMAP, shades.data(), shades.data(), shades.data());
    }
    if (page.photometric == PHOTOMETRIC_YCBCR) {
        TIFFSetField(file, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    }
    if (!page.description.isEmpty()) {
        TIFFSetField(file, TIFFTAG_IMAGEDESCRIPTION, page.description.constData());
    }
    if (page.resolution > 0) {
        TIFFSetField(file, TIFFTAG_XRESOLUTION, page.resolution);
        TIFFSetField(file, TIFFTAG_YRESOLUTION, page.resolution / (page.squarePixels ? 1 : 2));
    }
}

void writeStrips(TIFF* file, TiffPage page) {
    TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, page.rowsPerStrip);
    const int rows = page.height * (page.planar ? page.samplesPerPixel : 1);
    for (int row = 0; row < rows; ++row) {
        require(TIFFWriteScanline(file, page.samples.data() + row * (page.samples.size() / rows), row % page.height,
                                  row / page.height) == 1);
    }
}

void writeTiles(TIFF* file, const TiffPage& page) {
    TIFFSetField(file, TIFFTAG_TILEWIDTH, page.tileSize);
    TIFFSetField(file, TIFFTAG_TILELENGTH, page.tileSize);
    const qsizetype rowBytes = page.samples.size() / page.height;
    const qsizetype tileRowBytes = TIFFTileRowSize(file);
    for (int y = 0; y < page.height; y += page.tileSize) {
        for (int x = 0; x < page.width; x += page.tileSize) {
            QByteArray tile;
            for (int row = y; row < y + page.tileSize; ++row) {
                tile += page.samples.mid(row * rowBytes + x / page.tileSize * tileRowBytes, tileRowBytes)
                            .leftJustified(tileRowBytes);
            }
            require(TIFFWriteTile(file, tile.data(), x, y, 0, 0) > 0);
        }
    }
}

} // namespace

QByteArray tiffFile(const TiffPages& pages, const QByteArray& mode) {
    QTemporaryFile result;
    require(result.open());
    const std::unique_ptr<TIFF, void (*)(TIFF*)> file(
        TIFFOpen(QFile::encodeName(result.fileName()).constData(), QByteArray('w' + mode).constData()), TIFFClose);
    for (const TiffPage& page : pages) {
        setTags(file.get(), page);
        if (page.tileSize > 0) {
            writeTiles(file.get(), page);
        } else {
            writeStrips(file.get(), page);
        }
        require(TIFFWriteDirectory(file.get()) == 1);
    }
    return result.readAll();
}

TiffPages countingPages(int count, const TiffPage& first) {
    TiffPages pages(count);
    pages.front() = first;
    for (int index = 0; index < count; ++index) {
        pages[index].samples = QByteArray(1, static_cast<char>(index)) + static_cast<char>(100 + index);
    }
    return pages;
}

} // namespace raysum::test
