#pragma once

#include <QByteArray>
#include <QList>

#include <tiff.h>

#include <vector>

namespace raysum::test {

/// A page for libtiff to write.
struct TiffPage {
    QByteArray samples; ///< Row by row, packed as TIFF has them, in this machine's byte order.
    int width = 2;
    int height = 1;
    int bits = 8;
    int sampleFormat = SAMPLEFORMAT_UINT;
    int photometric = PHOTOMETRIC_MINISBLACK;
    int samplesPerPixel = 1;
    bool planar = false;
    bool alpha = false;
    int compression = COMPRESSION_NONE;
    int rowsPerStrip = 1;
    int tileSize = 0;
    bool reduced = false;
    QByteArray description;
    double resolution = 0; ///< Along x; along y it is half of that, unless the pixels are square.
    bool squarePixels = false;
    int resolutionUnit = RESUNIT_NONE;
};

using TiffPages = std::vector<TiffPage>;

/// `mode` takes libtiff's letters: b for big-endian, 8 for BigTIFF.
QByteArray tiffFile(const TiffPages& pages, const QByteArray& mode = {});

/// Pages of two bytes each: 0 and 100, 1 and 101, and so on. The first has the tags of `first`.
TiffPages countingPages(int count, const TiffPage& first = {});

} // namespace raysum::test
