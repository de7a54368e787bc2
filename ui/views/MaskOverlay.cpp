#include "ui/views/MaskOverlay.h"

#include "core/compute/Image.h"
#include "ui/model/VoxelFilter.h"

#include <QPainterStateGuard>

namespace raysum {
namespace {

constexpr std::int64_t longestSide = 768;

QImage tintImage(const Volume& volume, const AxisProjectionRequest& slice, const Selection& selection, QRgb color) {
    const auto [u, v] = planeAxes(slice.axis);
    const Size3 size = volume.size();
    const Size3 strides = volume.strides();
    const VoxelFilter isSelected(volume, selection);
    QImage image(static_cast<int>(std::min(size[u], longestSide)), static_cast<int>(std::min(size[v], longestSide)),
                 QImage::Format_ARGB32_Premultiplied);
    for (int row = 0; row < image.height(); ++row) {
        auto* line = reinterpret_cast<QRgb*>(image.scanLine(row));
        const std::int64_t start =
            slice.slab.begin * strides[slice.axis] + indexOfPixel(row, image.height(), size[v]) * strides[v];
        for (int column = 0; column < image.width(); ++column) {
            const std::int64_t index = start + indexOfPixel(column, image.width(), size[u]) * strides[u];
            line[column] = isSelected(index) ? color : 0;
        }
    }
    return image;
}

} // namespace

void MaskOverlay::draw(const AnnotationPainter& annotator, const Viewport& viewport,
                       const std::shared_ptr<const Volume>& volume, const AxisProjectionRequest& slice,
                       const Selection& selection) {
    if (selection == Selection()) {
        return;
    }
    const QColor color = faded(annotator.colors().selection, 0.45F);
    if (const std::tuple wanted(slice, selection, color); wanted != m_drawn || m_volume.lock() != volume) {
        m_image = tintImage(*volume, slice, selection, qPremultiply(color.rgba()));
        m_drawn = wanted;
        m_volume = volume;
    }
    QPainter& painter = annotator.painter();
    const QPainterStateGuard guard(&painter);
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing, false);
    painter.setTransform(
        QTransform::fromScale(1.0 / m_image.width(), 1.0 / m_image.height()) * viewport.textureToScreen(), true);
    resetOpacity(painter);
    painter.drawImage(0, 0, m_image);
}

} // namespace raysum
