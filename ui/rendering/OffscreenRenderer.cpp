#include "ui/rendering/OffscreenRenderer.h"

#include "core/Error.h"
#include "core/Format.h"
#include "ui/rendering/VtkRenderContext.h"

#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QPainter>

namespace raysum {
namespace {

constexpr int largeTile = 1024; // What every OpenGL 3.2 can do.
constexpr int smallTile = 256;  // A fraction of a second of ray casting in software.

/// The side of the fewest equal tiles that cover a length. One size for all spares VTK making its buffers again.
int evenSide(int length, int longestSide) {
    const int count = (length + longestSide - 1) / longestSide;
    return (length + count - 1) / count;
}

ImageDrawState tileOf(ImageDrawState drawState, QSize size, const QRect& tile) {
    const QTransform toPixels = QTransform::fromScale(size.width(), size.height());
    const QTransform toTile = QTransform::fromTranslate(-tile.x(), -tile.y()) *
                              QTransform::fromScale(1.0 / tile.width(), 1.0 / tile.height());
    drawState.textureToView *= toPixels * toTile;
    // Rounded in the whole image, so that all tiles agree on the edge.
    drawState.clip = toTile.mapRect(QRectF(drawState.clipPixels(size) & tile));
    return drawState;
}

} // namespace

QImage allocateImage(QSize size, QImage::Format format) {
    QImage image(size, format);
    if (image.isNull()) {
        throw Error(formatted("an image of {}x{} does not fit in memory", size.width(), size.height()));
    }
    return image;
}

struct OffscreenRenderer::Context {
    Context() {
        surface.create();
        openGl.create();
    }

    ~Context() {
        if (!enter()) {
            leaveCurrentContext();
        }
    }

    Q_DISABLE_COPY_MOVE(Context)

    /// Fails for good once the context is lost.
    bool enter() { return openGl.makeCurrent(&surface); }

    QOffscreenSurface surface;
    QOpenGLContext openGl;
    std::unique_ptr<VtkRenderContext> vtk;
};

OffscreenRenderer::OffscreenRenderer(std::function<void()> interopFailed) : m_interopFailed(std::move(interopFailed)) {}

OffscreenRenderer::~OffscreenRenderer() = default;

QImage OffscreenRenderer::capture(const ImageDrawState& drawState, QSize size, const Progress& progress) {
    QImage image = allocateImage(size, imageFormatFor(drawState.background));
    fill(image, largeTile, progress,
         [&](const QRect& tile) { m_context->vtk->draw(tileOf(drawState, size, tile), tile.size()); });
    return image;
}

QImage OffscreenRenderer::capture(std::span<const VolumeRenderParameters> layers, std::size_t index,
                                  const Progress& progress) {
    QImage image = allocateImage(layers[index].size, QImage::Format_ARGB32_Premultiplied);
    fill(image, progress ? smallTile : largeTile, progress ? progress : ignoreProgress,
         [&](const QRect& tile) { m_context->vtk->draw(layers, index, tile); });
    return image;
}

void OffscreenRenderer::fill(QImage& image, int tileSide, const Progress& progress,
                             const std::function<void(const QRect&)>& draw) {
    // Null if the context is lost, be it in the middle of the tile. The next call makes a new one.
    const auto tryToDraw = [&](const QRect& tile) {
        if (!m_context) {
            m_context = std::make_unique<Context>();
        }
        if (m_context->enter()) {
            if (!m_context->vtk) {
                m_context->vtk = std::make_unique<VtkRenderContext>(m_interopFailed);
            }
            draw(tile);
            if (QImage drawn = m_context->vtk->read(); m_context->enter()) {
                return drawn;
            }
        }
        m_context.reset();
        return QImage();
    };
    const QSize side(evenSide(image.width(), tileSide), evenSide(image.height(), tileSide));
    const int columns = (image.width() + side.width() - 1) / side.width();
    const int count = columns * ((image.height() + side.height() - 1) / side.height());
    QPainter painter(&image);
    painter.setCompositionMode(QPainter::CompositionMode_Source);
    for (int index = 0; index < count; ++index) {
        const QRect tile({index % columns * side.width(), index / columns * side.height()}, side);
        QImage drawn = tryToDraw(tile);
        if (drawn.isNull()) {
            drawn = tryToDraw(tile);
        }
        if (drawn.isNull()) {
            throw Error("OpenGL cannot draw off the screen: the graphics driver has failed, or does not offer that");
        }
        painter.drawImage(tile.topLeft(), drawn);
        progress((index + 1.0) / count);
    }
}

} // namespace raysum
