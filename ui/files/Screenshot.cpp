#include "ui/files/Screenshot.h"

#include "core/Error.h"
#include "ui/panels/MessageBar.h"

#include <QLayout>
#include <QMenuBar>
#include <QPainter>
#include <QStatusBar>

#include <cmath>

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

void drawPlainViews(MainWindow& window, QImage& image) {
    QPainter painter(&image);
    const auto& maximised = window.session().options().maximised;
    if (maximised) {
        painter.drawImage(0, 0, renderView(window.views().view(*maximised), image.size(), true));
        return;
    }
    const QSize cell((image.width() + 1) / 2, (image.height() + 1) / 2);
    for (int index = 0; const ViewName name : ViewGrid::order) {
        painter.drawImage(index % 2 * cell.width(), index / 2 * cell.height(),
                          renderView(window.views().view(name), cell, true));
        ++index;
    }
}

} // namespace

QImage renderView(View& view, QSize pixels, bool plain) {
    return view.renderImage(pixels, scaleFor(pixels, view.minimumSize(), {640, 520}), plain);
}

QImage renderWindow(MainWindow& window, QSize pixels, bool plain) {
    QImage image(pixels, QImage::Format_RGB32);
    if (image.isNull()) {
        throw Error("a picture of that size does not fit in memory");
    }
    image.fill(window.palette().color(QPalette::Window));

    if (plain) {
        drawPlainViews(window, image);
        return image;
    }

    // Only the layout takes the picture's shape; a window manager need not grant the window itself that size.
    const bool asOnScreen = pixels == window.size() * window.devicePixelRatio();
    const double scale = asOnScreen ? window.devicePixelRatio() : scaleFor(pixels, {1100, 700}, {1600, 1080});
    const auto layOut = [&window](QSize size) {
        window.layout()->activate();
        const int menuHeight = window.menuBar()->height();
        window.menuBar()->resize(size.width(), menuHeight);
        window.layout()->setGeometry(QRect({}, size).adjusted(0, menuHeight, 0, 0));
    };
    // Messages are no part of a figure, and name the user's folders.
    window.statusBar()->clearMessage();
    auto* messages = window.findChild<MessageBar*>();
    const auto restore = qScopeGuard([&, hadMessages = messages->isVisible()] {
        messages->setVisible(hadMessages);
        layOut(window.size());
    });
    messages->hide();
    window.centralWidget()->layout()->activate();
    layOut((QSizeF(pixels) / scale).toSize());

    image.setDevicePixelRatio(scale);
    QPainter painter(&image);
    for (QWidget* part : window.findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (part->isVisible() && !part->isWindow()) {
            part->render(&painter, part->pos(), {}, QWidget::DrawChildren);
        }
    }
    painter.end();

    image.setDevicePixelRatio(1);
    painter.begin(&image);
    for (View* view : window.findChildren<View*>()) {
        if (view->isVisible()) {
            const QRect place =
                QRectF(QPointF(view->mapTo(&window, QPoint())) * scale, QSizeF(view->size()) * scale).toAlignedRect();
            painter.drawImage(place.topLeft(), view->renderImage(place.size(), scale, false));
        }
    }
    painter.end();
    return image;
}

} // namespace raysum
