#include "ui/views/View.h"

#include "ui/display/FigureColors.h"
#include "ui/display/Formatting.h"
#include "ui/model/TimePlayer.h"
#include "ui/model/ViewActions.h"
#include "ui/rendering/RenderWidget.h"

#include <QMouseEvent>
#include <QtConcurrentMap>

namespace raysum {

View::View(Session& session, ViewName name)
    : m_session(session), m_name(name), m_renderWidget(new RenderWidget(this)),
      m_offscreenRenderer([&session] { session.images().disableInterop(); }) {
    setAccessibleName(viewTitle(name));
    setMinimumSize(240, 180);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);

    connect(&session, &Session::changed, this, [this] { refresh(); });
    connect(&session.images(), &ImageScheduler::changed, this, [this] { refresh(); });
    connect(&session, &Session::volumeChanged, this, [this] { m_drag = {}; });
    connect(m_renderWidget, &RenderWidget::frameSubmitted, this, &View::frameSwapped);
    connect(m_renderWidget, &RenderWidget::aboutToDraw, this, &View::prepareFrame);
    connect(m_renderWidget, &RenderWidget::interopFailed, &session.images(), &ImageScheduler::disableInterop);
}

void View::refresh() {
    m_stale = true;
    m_renderWidget->update();
}

void View::prepareFrame() {
    if (!m_stale) {
        return;
    }
    // The first view of a frame prepares the others too, so that their annotations are drawn at the same time.
    QList<View*> views = window()->findChildren<View*>();
    views.removeIf([this](const View* view) { return view == this || !view->m_stale || !view->isVisible(); });
    views << this;
    QList<std::pair<View*, RenderTarget>> targets; // Read here, since other threads must not ask a widget.
    for (View* view : std::as_const(views)) {
        view->m_stale = false;
        targets.emplace_back(view, view->screenTarget());
        view->m_renderWidget->setDrawState(view->drawState(targets.back().second));
    }
    QtConcurrent::blockingMap(targets, [](const std::pair<View*, RenderTarget>& each) {
        View* view = each.first;
        const RenderTarget& target = each.second;
        view->m_renderWidget->overlay().redraw(target.pixelSize(), target.scale, [&](QPainter& painter) {
            view->annotate(AnnotationPainter(painter, view->annotationColors()), target);
        });
    });
}

void View::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
    m_renderWidget->setGeometry(rect());
}

void View::mousePressEvent(QMouseEvent* event) {
    m_session.setActiveView(m_name);
    m_beforePress = m_session.state();
    m_drag = m_session.hasVolume() ? dragFor(*event) : Drag();
    m_pressedAt = positionOf(*event);
    if (m_drag.move && !m_drag.click) {
        m_drag.move(m_pressedAt);
    }
}

void View::mouseMoveEvent(QMouseEvent* event) {
    constexpr double dragThreshold = 3;
    if ((positionOf(*event) - m_pressedAt).manhattanLength() > dragThreshold) {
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
    if (event->button() != Qt::LeftButton || (m_name == ViewName::Slice && draws(m_session.tool()))) {
        mousePressEvent(event);
        return;
    }
    m_drag = {};
    // The first click has picked something, which the user did not mean.
    if (m_beforePress && m_beforePress->source == m_session.state().source) {
        m_session.change([this](ViewerState& state) { state = *m_beforePress; });
    }
    edit::toggleMaximized(m_session);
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
    const RenderTarget target{
        .size = QSizeF(pixels) / scale, .scale = scale, .exported = true, .plain = plain, .progress = progress};
    QImage image = renderLayers(target).image;
    QPainter painter(&image);
    paintAnnotations(painter, target);
    painter.end();
    return image;
}

RenderedLayers View::renderLayers(const RenderTarget& target) {
    const QSize pixels = target.pixelSize();
    const ImageDrawState state = drawState(target);
    const QRectF covered =
        state.layers.empty() ? QRectF() : state.textureToView.mapRect(QRectF(0, 0, 1, 1)) & state.clip;
    return {m_offscreenRenderer.capture(state, pixels, partOf(target.progress, {0, 1 - annotationShare()})),
            QTransform::fromScale(pixels.width(), pixels.height()).mapRect(covered).toAlignedRect() & QRect({}, pixels),
            state.background};
}

void View::paintAnnotations(QPainter& painter, RenderTarget target) {
    target.progress = partOf(target.progress, {1 - annotationShare(), 1});
    painter.scale(target.scale, target.scale);
    const AnnotationColors colors = annotationColorsOf(m_session.appearance().theme, target.background);
    annotate(AnnotationPainter(painter, colors, target.annotations), target);
}

int View::shownTime(const RenderTarget& /*target*/) const {
    return m_session.images().timeOf(imageRoleOf(m_name));
}

QString View::withTime(const RenderTarget& target, const QString& detail) const {
    const bool showsTime = !detail.isEmpty() && m_session.state().source.time && timeCountOf(m_session) > 1;
    return showsTime ? timeText(m_session.document().report().frameAxes, shownTime(target)) + ", " + detail : detail;
}

void View::drawHeading(const AnnotationPainter& annotator, const RenderTarget& target, const QString& detail) const {
    annotator.heading(target.rect(), viewTitle(m_name), withTime(target, detail));
    if (!target.exported && m_session.activeView() == m_name) {
        annotator.painter().fillRect(QRectF(0, 8, 3, 14), target.highlight);
    }
}

ImageDrawState View::emptyDrawState(const RenderTarget& target) const {
    return {.background = backgroundColorOf(m_session.appearance().theme, target.background, target.plain)};
}

ImageDrawState View::imageDrawState(const RenderTarget& target, std::vector<ShownLayer> layers,
                                    const QTransform& textureToScreen) const {
    ImageDrawState state = emptyDrawState(target);
    state.layers = std::move(layers);
    // Renderers keep their last state, which must not keep the results too.
    for (ShownLayer& layer : state.layers) {
        layer.values.reset();
        if (layer.depthCoding) {
            layer.depthCoding->depths.reset();
        }
    }
    state.textureToView = textureToScreen * QTransform::fromScale(1 / target.size.width(), 1 / target.size.height());
    state.outlinePixels = std::max(1, qRound(1.5 * target.scale));
    state.nearest = display().nearest;
    return state;
}

QString viewTitle(ViewName name) {
    const std::array titles{View::tr("Projection"), View::tr("Sinogram"),     View::tr("Slice"),
                            View::tr("Volume"),     View::tr("Whole window"), View::tr("Reconstruction"),
                            View::tr("Fourier")};
    return titles.at(static_cast<std::size_t>(name));
}

} // namespace raysum
