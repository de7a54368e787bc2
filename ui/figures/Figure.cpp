#include "ui/figures/Figure.h"

#include "core/Error.h"
#include "io/media/RasterWriter.h"
#include "io/support/AtomicFile.h"
#include "ui/figures/FigureSize.h"
#include "ui/figures/VectorFormats.h"

#include <QPainterStateGuard>

#include <utility>

namespace raysum {

FigureFormat figureFormatOf(const std::string& path) {
    if (hasExtension(path, ".pdf")) {
        return FigureFormat::Pdf;
    }
    return hasExtension(path, ".svg") ? FigureFormat::Svg : FigureFormat::Raster;
}

void requireDrawable(const CaptureSettings& capture, const std::string& path) {
    const FigureSettings& figure = capture.figure;
    requireSidesInLimits(figure);
    if (figure.sheet.count && (capture.view == ViewName::Window || capture.view == ViewName::Volume)) {
        throw UsageError("--sheet needs --view projection, slice, sinogram, reconstruction or fourier");
    }
    const bool turns = capture.view == ViewName::Projection || capture.view == ViewName::Reconstruction;
    if (figure.sheet.count && capture.over == MovieAxis::Angle && !turns &&
        !figure.annotations.value_or(Annotations()).testFlag(Annotation::Marks)) {
        throw UsageError(
            "the angle changes only the marks of this view; draw the marks, or make the sheet over slices");
    }
    if (figure.background != FigureBackground::Clear) {
        return;
    }
    if (hasExtension(path, ".jpg") || hasExtension(path, ".jpeg")) {
        throw UsageError("a JPEG cannot have a clear background; choose PNG, TIFF, PDF or SVG");
    }
    if (capture.view == ViewName::Window && !capture.plain) {
        throw UsageError("the window with its controls cannot have a clear background; choose one view");
    }
}

Figure paintFigure(const FigureRequest& request, FigureBase base, const std::function<void(QPainter&)>& paint) {
    if (request.format == FigureFormat::Raster) {
        QImage image = std::move(base.image);
        if (image.isNull()) {
            image = allocateImage(base.pixels, imageFormatFor(base.color));
            image.fill(base.color);
        }
        QPainter painter(&image);
        paint(painter);
        painter.end();
        return {.pixels = base.pixels, .image = image};
    }
    const VectorPage page{base.pixels, request.capture.figure.resolvedDpi().value_or(FigureSettings::screenDpi),
                          base.color, request.command};
    const auto paintAll = [&](QPainter& painter) {
        if (!base.image.isNull()) {
            painter.drawImage(0, 0, base.image);
        }
        paint(painter);
    };
    return {.pixels = base.pixels,
            .document = request.format == FigureFormat::Pdf ? paintPdf(page, paintAll) : paintSvg(page, paintAll)};
}

void paintView(QPainter& painter, const QPoint& corner, View& view, const RenderTarget& target,
               const RenderedLayers& layers) {
    const QPainterStateGuard guard(&painter);
    painter.translate(corner);
    painter.setClipRect(layers.image.rect());
    if (layers.background.alpha() > 0) {
        painter.fillRect(layers.image.rect(), layers.background);
    }
    if (!layers.covered.isEmpty()) {
        resetOpacity(painter);
        painter.drawImage(layers.covered.topLeft(), layers.image.copy(layers.covered));
    }
    view.paintAnnotations(painter, target);
}

void saveFigure(const std::string& path, const Figure& figure, const std::string& command, const Progress& progress) {
    if (!figure.image.isNull()) {
        saveImage(path, figure.image, command, progress);
        return;
    }
    progress(1);
    writeAtomically(path, [&](QIODevice& file) { file.write(figure.document); });
}

} // namespace raysum
