#include "ui/views/View.h"

#include "ui/model/Edits.h"

#include <QMouseEvent>

namespace raysum {

View::View(Session& session, ViewName name)
    : m_session(session), m_name(name), m_canvas(new Canvas(this)), m_overlay(new QWidget(this)) {
    setAccessibleName(viewTitle(name));
    setMinimumSize(240, 180);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    m_overlay->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_overlay->installEventFilter(this);

    connect(&session, &Session::changed, this, [this] { refresh(); });
    connect(&session.pictures(), &LivePictures::changed, this, [this] { refresh(); });
    connect(&session, &Session::volumeChanged, this, [this] { m_drag = {}; });
    connect(m_canvas, &Canvas::frameSwapped, this, &View::frameSwapped);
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

void View::mousePressEvent(QMouseEvent* event) {
    m_session.setActiveView(m_name);
    m_drag = m_session.hasVolume() ? dragFor(*event) : Drag();
    m_beforePress = m_session.options();
    m_pressedAt = event->position();
    if (m_drag.move && !m_drag.click) {
        m_drag.move(m_pressedAt);
    }
}

void View::mouseMoveEvent(QMouseEvent* event) {
    constexpr double trembling = 3;
    if ((event->position() - m_pressedAt).manhattanLength() > trembling) {
        m_drag.click = nullptr;
    }
    if (m_drag.move && !m_drag.click) {
        m_drag.move(event->position());
    }
}

void View::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const Drag drag = std::exchange(m_drag, {}); drag.click) {
        drag.click();
    }
    refresh();
}

void View::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        mousePressEvent(event);
        return;
    }
    m_drag = {};
    // The first click has picked something, which the user did not mean.
    if (m_beforePress && m_beforePress->source == m_session.options().source) {
        m_session.change([this](Options& options) { options = *m_beforePress; });
    }
    edit::toggleMaximised(m_session);
}

void View::focusInEvent(QFocusEvent* event) {
    if (event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason) {
        m_session.setActiveView(m_name);
    }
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

void View::drawHeading(const Annotator& annotator, const Surface& surface, const QString& detail) const {
    annotator.heading(surface.rect(), viewTitle(m_name), detail);
    if (!surface.exported && m_session.activeView() == m_name) {
        annotator.painter().fillRect(QRectF(0, 8, 3, 14), palette().highlight());
    }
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
