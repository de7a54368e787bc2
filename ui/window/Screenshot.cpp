#include "ui/window/Screenshot.h"

#include "ui/figures/FigureSize.h"
#include "ui/figures/Sheet.h"
#include "ui/figures/Steps.h"
#include "ui/panels/MessageBar.h"
#include "ui/widgets/Throttle.h"

#include <QCoreApplication>
#include <QLayout>
#include <QMenuBar>
#include <QPainter>
#include <QStatusBar>

#include <cmath>
#include <numeric>
#include <utility>

namespace raysum {
namespace {

/// Where a view goes in the screenshot.
struct Place {
    View* view;
    QRect pixels;
    double scale;
};

LayoutRoom roomOf(const View& view, bool plain) {
    return {plain ? QSize(80, 60) : QSize(170, 100), view.minimumSize(), {640, 520}};
}

std::vector<Place> plainPlaces(MainWindow& window, const FigureSettings& figure, const FigureSize& size) {
    const QSize pixels = size.drawnPixels();
    const auto place = [&](ViewName name, const QRect& cell) {
        View& view = window.views().view(name);
        return Place{&view, cell,
                     size.reduction * figureScale(figure, cell.size() / size.reduction, roomOf(view, true))};
    };
    if (const auto& maximized = window.session().state().views.maximized) {
        return {place(*maximized, {{}, pixels})};
    }
    const ViewerState& state = window.session().state();
    const bool isGrid = state.views.hidden.empty();
    const auto views = isGrid ? std::vector(ViewGrid::cells.begin(), ViewGrid::cells.end()) : shownViews(state);
    const int columns = isGrid ? 2 : static_cast<int>(views.size());
    const QSize cell((pixels.width() + columns - 1) / columns, isGrid ? (pixels.height() + 1) / 2 : pixels.height());
    std::vector<Place> places;
    for (int index = 0; const ViewName name : views) {
        places.push_back(place(name, {{index % columns * cell.width(), index / columns * cell.height()}, cell}));
        ++index;
    }
    return places;
}

/// Draws all of the window but its views, and returns where those go.
std::vector<Place> drawControls(MainWindow& window, QImage& image, double scale) {
    std::ranges::for_each(window.findChildren<Throttle*>(), &Throttle::flush);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest); // Or a longer text would be cut off.
    // Only the layout takes the screenshot's shape; a window manager need not grant the window itself that size.
    const auto layOut = [&window](QSize size) {
        window.layout()->activate();
        const int menuHeight = window.menuBar()->height();
        window.menuBar()->resize(size.width(), menuHeight);
        window.layout()->setGeometry(QRect({}, size).adjusted(0, menuHeight, 0, 0));
    };
    // Their render widgets would follow the layout, to sizes that a graphics card may refuse.
    const QList<View*> views = window.findChildren<View*>();
    const auto enableViews = [&views](bool enabled) {
        for (View* view : views) {
            view->setUpdatesEnabled(enabled);
        }
    };
    // Messages are no part of a figure, and name the user's folders.
    window.statusBar()->clearMessage();
    auto* messages = window.findChild<MessageBar*>();
    const auto restore = qScopeGuard([&, hadMessages = messages->isVisible()] {
        messages->setVisible(hadMessages);
        layOut(window.size());
        enableViews(true);
    });
    enableViews(false);
    messages->hide();
    window.centralWidget()->layout()->activate();
    layOut((QSizeF(image.size()) / scale).toSize());

    image.setDevicePixelRatio(scale);
    QPainter painter(&image);
    for (QWidget* part : window.findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (part->isVisible() && !part->isWindow()) {
            part->render(&painter, part->pos(), {}, QWidget::DrawChildren);
        }
    }
    painter.end();
    image.setDevicePixelRatio(1);

    std::vector<Place> places;
    for (View* view : views) {
        if (view->isVisible()) {
            const QRectF pixels(QPointF(view->mapTo(&window, QPoint())) * scale, QSizeF(view->size()) * scale);
            places.push_back({view, pixels.toAlignedRect(), scale});
        }
    }
    return places;
}

/// A rendered volume takes many times as long as a 2D image.
double effortOf(const Place& place) {
    return place.view->name() == ViewName::Volume ? 10 : 1;
}

/// The controls need their room, so here the size of the text follows that of the picture.
double windowScale(const MainWindow& window, QSize pixels) {
    const bool asOnScreen = pixels == window.size() * window.devicePixelRatio();
    return asOnScreen ? window.devicePixelRatio() : proportionalScale(pixels, {{}, {1100, 700}, {1600, 1080}});
}

Figure drawWindow(MainWindow& window, const FigureRequest& request, const Progress& progress) {
    const CaptureSettings& capture = request.capture;
    const FigureSize size = figureSizeOf(request, defaultWindowSize, {{1, 1}, {1, 1}, {1, 1}}, [](double width) {
        return width * defaultWindowSize.height / defaultWindowSize.width;
    });
    const bool isClear = capture.figure.background == FigureBackground::Clear;
    FigureBase base{size.drawnPixels(), isClear ? QColor(Qt::transparent) : window.palette().color(QPalette::Window)};
    if (!capture.plain) {
        base.image = allocateImage(base.pixels, QImage::Format_RGB32);
        base.image.fill(base.color);
    }
    const std::vector<Place> places =
        capture.plain ? plainPlaces(window, capture.figure, size)
                      : drawControls(window, base.image, size.reduction * windowScale(window, size.pixels));
    const double effort = std::transform_reduce(places.begin(), places.end(), 0.0, std::plus(), effortOf);

    Figure figure = paintFigure(request, std::move(base), [&](QPainter& painter) {
        Interval share{0, 0};
        for (const Place& place : places) {
            share = {share.high, share.high + effortOf(place) / effort};
            const RenderTarget target =
                figureTarget(capture, place.pixels.size(), place.scale, partOf(progress, share));
            paintView(painter, place.pixels.topLeft(), *place.view, target, place.view->renderLayers(target));
        }
    });
    figure.pixels = size.pixels;
    return figure;
}

Figure drawView(View& view, const FigureRequest& request, const Progress& progress) {
    const CaptureSettings& capture = request.capture;
    const FigureSize size = figureSizeOf(request, defaultViewSize, roomOf(view, capture.plain), [&](double width) {
        RenderTarget target = figureTarget(capture, {}, 1, progress);
        target.size = {width, width};
        return view.fittedHeight(target);
    });
    const RenderTarget target = figureTarget(capture, size.drawnPixels(), size.drawnScale(), progress);
    RenderedLayers layers = view.renderLayers(target);
    Figure figure;
    if (request.format == FigureFormat::Raster) { // On the layers' own image, since two may not fit in memory.
        figure = paintFigure(request, {size.drawnPixels(), layers.background, std::move(layers.image)},
                             [&](QPainter& painter) { view.paintAnnotations(painter, target); });
    } else {
        figure = paintFigure(request, {size.drawnPixels(), layers.background},
                             [&](QPainter& painter) { paintView(painter, {}, view, target, layers); });
    }
    figure.pixels = size.pixels;
    figure.warning = size.warning;
    return figure;
}

/// Only once it is painted, since the resolution of an image would change the size of its widgets' fonts.
Figure withResolution(Figure figure, const FigureSettings& settings) {
    if (const std::optional<int> dpi = settings.resolvedDpi(); dpi && !figure.image.isNull()) {
        const int dotsPerMeter = qRound(*dpi / 0.0254);
        figure.image.setDotsPerMeterX(dotsPerMeter);
        figure.image.setDotsPerMeterY(dotsPerMeter);
    }
    return figure;
}

} // namespace

Figure drawFigure(Session& session, View& view, const FigureRequest& request, const Progress& progress) {
    const FigureSettings& settings = request.capture.figure;
    requireDrawable(request.capture);
    if (settings.sheet.count) {
        return withResolution(drawSheet(session, dynamic_cast<ImageView&>(view), request, progress), settings);
    }
    const auto draw = [&] { return drawView(view, request, progress); };
    return withResolution(drawWhenCurrent(session, draw, [&] { progress(0); }), settings);
}

Figure drawFigure(MainWindow& window, const FigureRequest& request, const Progress& progress) {
    if (request.capture.view != ViewName::Window) {
        return drawFigure(window.session(), window.views().view(request.capture.view), request, progress);
    }
    requireDrawable(request.capture);
    const auto draw = [&] { return drawWindow(window, request, progress); };
    return withResolution(drawWhenCurrent(window.session(), draw, [&] { progress(0); }), request.capture.figure);
}

} // namespace raysum
