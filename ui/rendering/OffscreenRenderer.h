#pragma once

#include "core/compute/Progress.h"
#include "ui/rendering/ImageDrawState.h"
#include "ui/rendering/VolumeRenderParameters.h"

#include <QImage>

namespace raysum {

/// Throws Error if it does not fit in memory.
QImage allocateImage(QSize size, QImage::Format format);

/// With alpha only where the background needs it.
inline QImage::Format imageFormatFor(const QColor& background) {
    return background.alpha() < 255 ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32;
}

/// Draws into images, with an OpenGL context of its own, so that it needs no window. It works in tiles, between which
/// it calls `progress`, and from there it may be used again. Throws Error.
class OffscreenRenderer {
public:
    explicit OffscreenRenderer(std::function<void()> interopFailed);
    ~OffscreenRenderer();
    Q_DISABLE_COPY_MOVE(OffscreenRenderer)

    [[nodiscard]] QImage capture(const ImageDrawState& drawState, QSize size, const Progress& progress);

    /// One of the layers, on a transparent background. With an empty `progress`, it takes the largest tiles, which is
    /// quicker.
    [[nodiscard]] QImage capture(std::span<const VolumeRenderParameters> layers, std::size_t index,
                                 const Progress& progress);

private:
    struct Context;

    void fill(QImage& image, int tileSide, const Progress& progress, const std::function<void(const QRect&)>& draw);

    std::function<void()> m_interopFailed;
    std::unique_ptr<Context> m_context;
};

} // namespace raysum
