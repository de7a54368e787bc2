#pragma once

#include "ui/views/View.h"

namespace raysum {

enum class FigureFormat : std::uint8_t { Raster, Pdf, Svg };

FigureFormat figureFormatOf(const std::string& path);

struct FigureRequest {
    CaptureSettings capture;
    FigureFormat format = FigureFormat::Raster;
    std::string command;              ///< The line that makes the same figure, for its metadata.
    std::optional<QSize> previewSize; ///< The figure is drawn no larger than this, with the same layout.
};

/// A screenshot that is ready to be saved.
struct Figure {
    QSize pixels;        ///< Also of a preview, those of the figure itself.
    QImage image;        ///< Null for a PDF or an SVG.
    QByteArray document; ///< The whole PDF or SVG.
    QString warning;
};

/// What a figure is painted on.
struct FigureBase {
    QSize pixels;
    QColor color;
    QImage image; ///< If there is one, it has that size and takes the colour's place.
};

/// Throws UsageError for choices that do not go together, or with that file. It needs no volume.
void requireDrawable(const CaptureSettings& capture, const std::string& path = {});

/// Gives `paint` a painter for the request's format, which counts in pixels. Throws Error.
Figure paintFigure(const FigureRequest& request, FigureBase base, const std::function<void(QPainter&)>& paint);

/// A view's layers as an image, and its annotations as text and lines.
void paintView(QPainter& painter, const QPoint& corner, View& view, const RenderTarget& target,
               const RenderedLayers& layers);

/// If it throws, the path stays as it was. For any thread.
void saveFigure(const std::string& path, const Figure& figure, const std::string& command, const Progress& progress);

} // namespace raysum
