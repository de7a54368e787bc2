#include "ui/dialogs/FigurePreview.h"

#include "ui/widgets/Controls.h"

#include <QCoreApplication>
#include <QScopedValueRollback>
#include <QVBoxLayout>

#include <utility>

namespace raysum {
namespace {

constexpr QSize previewRoom(560, 420);

/// Shows where a figure is clear.
QBrush checkerboard() {
    QImage squares(2, 2, QImage::Format_RGB32);
    squares.fill(Qt::white);
    squares.setPixel(0, 0, qRgb(221, 221, 221));
    squares.setPixel(1, 1, qRgb(221, 221, 221));
    return QBrush(squares.scaled(16, 16));
}

} // namespace

FigurePreview::FigurePreview(Draw draw)
    : m_draw(std::move(draw)), m_picture(makePlainLabel()), m_note(makeHint("capturePreviewNote", {})) {
    applyLabels(*m_picture, {"capturePreview", tr("Preview")});
    m_picture->setFixedSize(previewRoom);
    m_picture->setAlignment(Qt::AlignCenter);
    m_picture->setWordWrap(true);
    m_note->setAlignment(Qt::AlignCenter);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_picture);
    column->addWidget(m_note);
    column->addStretch();
    m_timer.setSingleShot(true);
    m_timer.setInterval(80);
    m_timer.callOnTimeout(this, &FigurePreview::drawNow);
}

void FigurePreview::redraw() {
    m_isOutdated = true;
    if (isVisible()) {
        m_timer.start();
    }
}

void FigurePreview::showEvent(QShowEvent* /*event*/) {
    m_timer.start();
}

void FigurePreview::hideEvent(QHideEvent* /*event*/) {
    m_isOutdated = true;
    m_timer.stop();
}

void FigurePreview::drawNow() {
    if (m_isDrawing) { // The one before handles this event, and has yet to end.
        m_timer.start();
        return;
    }
    const QScopedValueRollback drawing(m_isDrawing, true);
    m_isOutdated = false;
    const Progress keepResponding = [this](double /*fractionDone*/) {
        QCoreApplication::processEvents();
        if (m_isOutdated) {
            throw Cancelled();
        }
    };
    try {
        showFigure(m_draw(previewRoom * devicePixelRatio(), keepResponding));
    } catch (const Cancelled&) {
        m_note->clear();
    } catch (const std::exception& error) { // Qt's event loop lets none through.
        m_picture->setText(QString::fromUtf8(error.what()));
        m_note->clear();
    }
}

void FigurePreview::showFigure(const Figure& figure) {
    QImage shown(figure.image.size(), QImage::Format_RGB32);
    QPainter painter(&shown);
    painter.fillRect(shown.rect(), checkerboard());
    painter.drawImage(0, 0, figure.image);
    painter.end();
    shown.setDevicePixelRatio(devicePixelRatio());
    m_picture->setPixmap(QPixmap::fromImage(shown));
    const QString size = tr("%1 × %2 pixels").arg(figure.pixels.width()).arg(figure.pixels.height());
    m_note->setText(figure.warning.isEmpty() ? size : size + "; " + figure.warning);
}

} // namespace raysum
