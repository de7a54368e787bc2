#include "ui/dialogs/Thumbnail.h"

#include "core/display/ValueSample.h"
#include "core/geometry/ImagePlane.h"

#include <cmath>

namespace raysum {

QImage thumbnailOf(const Volume& volume, int side) {
    const Size3 size = volume.size();
    const QSize shown =
        QSizeF(voxelAxis(volume.geometry, Axis::X).lengthMm(), voxelAxis(volume.geometry, Axis::Y).lengthMm())
            .scaled(side, side, Qt::KeepAspectRatio)
            .toSize()
            .expandedTo({1, 1});
    const Interval window = valueSampleOf(volume).autoWindow();
    QImage image(side, side, QImage::Format_Grayscale8);
    image.fill(0);
    for (int row = 0; row < shown.height(); ++row) {
        uchar* line = image.scanLine(row + (side - shown.height()) / 2) + (side - shown.width()) / 2;
        const std::int64_t start = indexOfPixel(row, shown.height(), size.y) * size.x;
        for (int column = 0; column < shown.width(); ++column) {
            const double stored = volume.voxels.valueAt(start + indexOfPixel(column, shown.width(), size.x));
            const double fraction =
                (volume.rescale.slope * stored + volume.rescale.intercept - window.low) / window.width();
            line[column] = static_cast<uchar>(255 * std::fmin(std::fmax(fraction, 0), 1));
        }
    }
    if (volume.shownInverted) {
        image.invertPixels();
    }
    return image;
}

} // namespace raysum
