#include "ui/window/Screenshot.h"

#include "ui/panels/MessageBar.h"
#include "ui/widgets/Throttle.h"

#include <QCoreApplication>
#include <QLayout>
#include <QMenuBar>
#include <QPainter>
#include <QStatusBar>

#include <cmath>
#include <numeric>

namespace raysum {
namespace {

/// Pixels for each logical one: 1 from the smallest layout up to the roomy one, and in proportion beyond them.
double scaleFor(QSize pixels, QSize smallest, QSize roomy) {
    const auto fit = [&](QSize logical) {
        return std::min(static_cast<double>(pixels.width()) / logical.width(),
                        static_cast<double>(pixels.height()) / logical.height());
    };
    return std::clamp(1.0, fit(roomy), std::max(fit(roomy), fit(smallest)));
}

/// Where a view goes in the screenshot.
struct Place {
    View* view;
    QRect pixels;
    double scale;
};

double viewScale(const View& view, QSize pixels) {
    return scaleFor(pixels, view.minimumSize(), {640, 520});
}

std::vector<Place> plainPlaces(MainWindow& window, QSize pixels) {
    const auto place = [&](ViewName name, const QRect& cell) {
        View& view = window.views().view(name);
        return Place{&view, cell, viewScale(view, cell.size())};
    };
    if (const auto& maximized = window.session().state().views.maximized) {
        return {place(*maximized, {{}, pixels})};
    }
    const QSize cell((pixels.width() + 1) / 2, (pixels.height() + 1) / 2);
    std::vector<Place> places;
    for (int index = 0; const ViewName name : ViewGrid::cells) {
        places.push_back(place(name, {{index % 2 * cell.width(), index / 2 * cell.height()}, cell}));
        ++index;
    }
    return places;
}

/// Draws all of the window but its views, and returns where those go.
std::vector<Place> drawControls(MainWindow& window, QImage& image) {
    std::ranges::for_each(window.findChildren<Throttle*>(), &Throttle::flush);
    QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest); // Or a longer text would be cut off.
    // Only the layout takes the screenshot's shape; a window manager need not grant the window itself that size.
    const bool asOnScreen = image.size() == window.size() * window.devicePixelRatio();
    const double scale = asOnScreen ? window.devicePixelRatio() : scaleFor(image.size(), {1100, 700}, {1600, 1080});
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

} // namespace

QImage renderView(View& view, QSize pixels, bool plain, const Progress& progress) {
    return view.renderImage(pixels, viewScale(view, pixels), plain, progress, true);
}

QImage renderWindow(MainWindow& window, QSize pixels, bool plain, const Progress& progress) {
    QImage image = allocateImage(pixels, QImage::Format_RGB32);
    image.fill(window.palette().color(QPalette::Window));
    const std::vector<Place> places = plain ? plainPlaces(window, pixels) : drawControls(window, image);
    const double effort = std::transform_reduce(places.begin(), places.end(), 0.0, std::plus(), effortOf);

    QPainter painter(&image);
    Interval share{0, 0};
    for (const Place& place : places) {
        share = {share.high, share.high + effortOf(place) / effort};
        painter.drawImage(place.pixels.topLeft(),
                          place.view->renderImage(place.pixels.size(), place.scale, plain, partOf(progress, share)));
    }
    painter.end();
    return image;
}

QImage drawWhenCurrent(const Session& session, const std::function<QImage()>& draw,
                       const std::function<void()>& meanwhile) {
    while (true) {
        meanwhile();
        if (!session.images().isCurrent()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            continue;
        }
        // Drawing is what finds out whether interop works. If it does not, the images are made again.
        if (QImage image = draw(); session.images().isCurrent()) {
            return image;
        }
    }
}

} // namespace raysum
