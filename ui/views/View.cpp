#include "ui/views/View.h"

#include <QEvent>

namespace raysum {

View::View(Session& session, ViewName name)
    : m_session(session), m_name(name), m_canvas(new Canvas(this)), m_overlay(new QWidget(this)) {
    setAccessibleName(viewTitle(name));
    setMinimumSize(240, 180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_overlay->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_overlay->installEventFilter(this);

    connect(&session, &Session::changed, this, [this] { refresh(); });
    connect(&session.pictures(), &LivePictures::changed, this, [this] { refresh(); });
    connect(m_canvas, &Canvas::interopFailed, &session.pictures(), &LivePictures::giveUpInterop);
}

void View::refresh() {
    if (isVisible()) {
        m_canvas->present(stage(screenSurface()));
        m_overlay->update();
    }
}

void View::resizeEvent(QResizeEvent* /*event*/) {
    m_canvas->setGeometry(rect());
    m_overlay->setGeometry(rect());
    refresh();
}

bool View::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_overlay && event->type() == QEvent::Show) {
        refresh();
    }
    if (watched == m_overlay && event->type() == QEvent::Paint) {
        QPainter painter(m_overlay);
        annotate(Annotator(painter, ink()), screenSurface());
    }
    return false;
}

QImage View::renderImage(QSize pixels, double scale, bool plain) {
    const Surface surface{.size = QSizeF(pixels) / scale, .scale = scale, .exported = true, .plain = plain};
    QImage image = m_canvas->capture(stage(surface), pixels);
    QPainter painter(&image);
    painter.scale(scale, scale);
    annotate(Annotator(painter, ink()), surface);
    painter.end();
    return image;
}

Stage View::emptyStage(const Surface& surface) const {
    const bool black = surface.plain && m_session.options().theme == Theme::Dark;
    return {.background = black ? QColor(Qt::black) : ink().canvas};
}

Stage View::pictureStage(const Surface& surface, const Picture& picture, const QTransform& textureToScreen) const {
    Stage stage = emptyStage(surface);
    stage.pixels = picture.pixels;
    stage.textureToView = textureToScreen * QTransform::fromScale(1 / surface.size.width(), 1 / surface.size.height());
    stage.colouring = colouringOf(look(), picture, m_session.volume());
    stage.nearest = look().nearest;
    return stage;
}

QString viewTitle(ViewName name) {
    const std::array titles{View::tr("Projection"), View::tr("Sinogram"), View::tr("Slice"), View::tr("Volume"),
                            View::tr("Whole window")};
    return titles.at(static_cast<std::size_t>(name));
}

} // namespace raysum
