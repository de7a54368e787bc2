#include "ui/views/View.h"

#include "ui/canvas/Canvas.h"
#include "ui/model/Edits.h"

#include <QMouseEvent>
#include <QtConcurrentMap>

namespace raysum {

View::View(Session& session, ViewName name)
    : m_session(session), m_name(name), m_canvas(new Canvas(this)),
      m_darkroom([&session] { session.pictures().giveUpInterop(); }) {
    setAccessibleName(viewTitle(name));
    setMinimumSize(240, 180);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);

    connect(&session, &Session::changed, this, [this] { refresh(); });
    connect(&session.pictures(), &LivePictures::changed, this, [this] { refresh(); });
    connect(&session, &Session::volumeChanged, this, [this] { m_drag = {}; });
    connect(m_canvas, &Canvas::frameSubmitted, this, &View::frameSwapped);
    connect(m_canvas, &Canvas::aboutToDraw, this, &View::prepareFrame);
    connect(m_canvas, &Canvas::interopFailed, &session.pictures(), &LivePictures::giveUpInterop);
}

void View::refresh() {
    m_stale = true;
    m_canvas->update();
}

void View::prepareFrame() {
    if (!m_stale) {
        return;
    }
    // The first view of a frame prepares the others too, so that their annotations are drawn at the same time.
    QList<View*> views = window()->findChildren<View*>();
    views.removeIf([this](const View* view) { return view == this || !view->m_stale || !view->isVisible(); });
    views << this;
    for (View* view : std::as_const(views)) {
        view->m_stale = false;
        view->m_canvas->setStage(view->stage(view->screenSurface()));
    }
    QtConcurrent::blockingMap(views, [](View* view) {
        const Surface surface = view->screenSurface();
        view->m_canvas->overlay().redraw(surface.pixelSize(), surface.scale, [&](QPainter& painter) {
            view->annotate(Annotator(painter, view->ink()), surface);
        });
    });
}

void View::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
    m_canvas->setGeometry(rect());
}

void View::mousePressEvent(QMouseEvent* event) {
    m_session.setActiveView(m_name);
    m_drag = m_session.hasVolume() ? dragFor(*event) : Drag();
    m_beforePress = m_session.options();
    m_pressedAt = positionOf(*event);
    if (m_drag.move && !m_drag.click) {
        m_drag.move(m_pressedAt);
    }
}

void View::mouseMoveEvent(QMouseEvent* event) {
    constexpr double trembling = 3;
    if ((positionOf(*event) - m_pressedAt).manhattanLength() > trembling) {
        m_drag.click = nullptr;
    }
    if (m_drag.move && !m_drag.click) {
        m_drag.move(positionOf(*event));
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

bool View::event(QEvent* event) {
    constexpr std::array redrawing{QEvent::Show, QEvent::DevicePixelRatioChange, QEvent::PaletteChange};
    if (std::ranges::find(redrawing, event->type()) != redrawing.end()) {
        refresh();
    }
    return QWidget::event(event);
}

QImage View::renderImage(QSize pixels, double scale, bool plain, const Progress& progress) {
    const double stageShare = 1 - annotationShare();
    const Surface surface{.size = QSizeF(pixels) / scale,
                          .scale = scale,
                          .exported = true,
                          .plain = plain,
                          .progress = partOf(progress, {stageShare, 1})};
    QImage image = m_darkroom.capture(stage(surface), pixels, partOf(progress, {0, stageShare}));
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
    const std::array titles{View::tr("Projection"), View::tr("Sinogram"),     View::tr("Slice"),
                            View::tr("Volume"),     View::tr("Whole window"), View::tr("Reconstruction")};
    return titles.at(static_cast<std::size_t>(name));
}

} // namespace raysum
