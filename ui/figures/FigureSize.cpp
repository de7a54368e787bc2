#include "ui/figures/FigureSize.h"

#include "core/Error.h"
#include "core/Format.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

double timesThatFit(QSize pixels, QSize logical) {
    return std::min(static_cast<double>(pixels.width()) / logical.width(),
                    static_cast<double>(pixels.height()) / logical.height());
}

int dpiOf(const FigureSettings& figure) {
    return figure.resolvedDpi().value_or(FigureSettings::screenDpi);
}

int checkedSide(double pixels, std::string_view subject) {
    const double whole = std::round(pixels);
    if (whole < 1 || whole > PixelSize::longestSide) {
        throw UsageError(
            formatted("{} gives {:.0f} pixels, and a side has from 1 to {}", subject, whole, PixelSize::longestSide));
    }
    return static_cast<int>(whole);
}

std::optional<int> sideOf(const FigureSettings& figure, const std::optional<FigureLength>& side,
                          std::string_view option) {
    if (!side) {
        return std::nullopt;
    }
    return checkedSide(side->pixelsAt(dpiOf(figure)), side->unit == FigureLength::Unit::Pixels
                                                          ? std::string(option)
                                                          : formatted("{} at {} dpi", option, dpiOf(figure)));
}

double pointsAtScaleOne(const FigureSettings& figure) {
    return AnnotationPainter::font().pixelSize() * 72.0 / dpiOf(figure);
}

/// The scale that gives text its point size.
std::optional<double> pointScale(const FigureSettings& figure) {
    if (!figure.resolvedDpi() && !figure.fontPoints) {
        return std::nullopt;
    }
    return figure.fontPoints.value_or(FigureSettings::defaultFontPoints) / pointsAtScaleOne(figure);
}

} // namespace

void requireSidesInLimits(const FigureSettings& figure) {
    (void)sideOf(figure, figure.width, "--width");
    (void)sideOf(figure, figure.height, "--height");
}

double proportionalScale(QSize pixels, const LayoutRoom& room) {
    const double least = timesThatFit(pixels, room.roomy);
    return std::clamp(1.0, least, std::max(least, timesThatFit(pixels, room.smallest)));
}

double figureScale(const FigureSettings& figure, QSize pixels, const LayoutRoom& room) {
    const std::optional<double> wanted = pointScale(figure);
    return wanted ? std::min(*wanted, timesThatFit(pixels, room.tightest)) : proportionalScale(pixels, room);
}

FigureSize figureSizeOf(const FigureRequest& request, PixelSize defaultSize, const LayoutRoom& room,
                        const std::function<double(double)>& fittedHeight) {
    const CaptureSettings& capture = request.capture;
    const FigureSettings& figure = capture.figure;
    PixelSize given = capture.size.value_or(defaultSize);
    if (const std::optional<int> width = sideOf(figure, figure.width, "--width")) {
        given = {*width, sideOf(figure, figure.height, "--height").value_or(0)};
    }
    FigureSize size{.pixels = {given.width, given.height > 0 ? given.height : PixelSize::longestSide}};
    size.scale = figureScale(figure, size.pixels, room);
    if (given.height == 0) {
        const double height = std::max(1.0, fittedHeight(given.width / size.scale) * size.scale);
        size.pixels.setHeight(checkedSide(height, "fitting the height to this width"));
    }
    if (request.previewSize) {
        size.reduction = std::min(1.0, timesThatFit(*request.previewSize, size.pixels));
    }
    const bool hasText = figure.annotations ? figure.annotations != Annotations() : !capture.plain;
    if (const std::optional<double> wanted = pointScale(figure); hasText && wanted && size.scale < 0.99 * *wanted) {
        size.warning = QObject::tr("the figure is too small for text of %1 points, so its text has %2")
                           .arg(*wanted * pointsAtScaleOne(figure), 0, 'g', 3)
                           .arg(size.scale * pointsAtScaleOne(figure), 0, 'f', 1);
    }
    return size;
}

RenderTarget figureTarget(const CaptureSettings& capture, QSize pixels, double scale, const Progress& progress) {
    return {.size = QSizeF(pixels) / scale,
            .scale = scale,
            .exported = true,
            .plain = capture.plain,
            .isAlone = capture.view != ViewName::Window,
            .progress = progress,
            .annotations = capture.figure.annotations,
            .background = capture.figure.background};
}

} // namespace raysum
