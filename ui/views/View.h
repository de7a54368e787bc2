#pragma once

#include "ui/model/Session.h"
#include "ui/rendering/OffscreenRenderer.h"
#include "ui/views/AnnotationPainter.h"

#include <QMouseEvent>
#include <QWidget>

namespace raysum {

class RenderWidget;

/// What a view is drawn on: the screen, or a screenshot.
struct RenderTarget {
    QSizeF size; ///< In logical pixels.
    double scale = 1;
    bool exported = false;
    bool plain = false;
    bool isAlone = false; ///< An export without the other views.
    Progress progress;    ///< Only for an export.
    QColor highlight;     ///< Marks the active view on the screen.

    std::optional<Annotations> annotations; ///< Only these. On a plain view they lie over the image.
    std::optional<FigureBackground> background;

    [[nodiscard]] bool shows(Annotation annotation) const {
        return annotations ? annotations->testFlag(annotation) : !plain;
    }
    [[nodiscard]] QRectF rect() const { return {{}, size}; }
    [[nodiscard]] QSize pixelSize() const { return (size * scale).toSize().expandedTo({1, 1}); }
};

/// What OpenGL has drawn of a view.
struct RenderedLayers {
    QImage image;
    QRect covered; ///< The rest is background.
    QColor background;
};

/// What a pressed mouse button does until it is released.
struct Drag {
    std::function<void(const QPointF&)> move;
    std::function<void()> click; ///< With one, `move` waits until the mouse has really left its place.
};

/// An image drawn by OpenGL, under annotations drawn by QPainter. The two are separate layers, so moving a mark
/// does not draw the image again.
class View : public QWidget {
    Q_OBJECT

public:
    View(Session& session, ViewName name);

    [[nodiscard]] ViewName name() const { return m_name; }

    /// Draws the view at exactly that size, with `scale` pixels for each logical one. Throws Error.
    [[nodiscard]] QImage renderImage(QSize pixels, double scale, bool plain, const Progress& progress = ignoreProgress);

    // The two steps of that, for an export. The painter counts in the target's pixels.
    [[nodiscard]] RenderedLayers renderLayers(const RenderTarget& target);
    void paintAnnotations(QPainter& painter, RenderTarget target);

    /// The logical height at which the image fills a figure of the target's width.
    [[nodiscard]] virtual double fittedHeight(const RenderTarget& target) const { return 0.8 * target.size.width(); }

    /// A presentation has larger text and marks, and so fewer logical pixels. A low screen has less room for them.
    [[nodiscard]] double presentationScale() const {
        return m_session.appearance().presenting ? std::clamp(window()->height() / 600.0, 1.0, 1.5) : 1;
    }

    /// Whether everything that the view has been given is on the screen.
    [[nodiscard]] virtual bool isUpToDate() const { return true; }

signals:
    /// The window has gone to the screen, with what this view was last given.
    void frameSwapped();

protected:
    [[nodiscard]] virtual ImageDrawState drawState(const RenderTarget& target) const = 0;

    /// For the screen, views do this side by side on other threads, while the GUI thread waits for them all.
    /// So it may read the session, but change only what is the view's own, and no widget.
    virtual void annotate(const AnnotationPainter& annotator, const RenderTarget& target) = 0;

    /// Called only while there is a volume. An empty drag does nothing.
    [[nodiscard]] virtual Drag dragFor(const QMouseEvent& press) = 0;
    [[nodiscard]] bool isDragging() const { return m_drag.move != nullptr; }

    /// The share of an export's time that annotate() takes, and reports through the target.
    [[nodiscard]] virtual double annotationShare() const { return 0; }

    /// Called for every change of the session.
    virtual void refresh();
    /// The time point of what it draws, which may be behind the controls.
    [[nodiscard]] virtual int shownTime(const RenderTarget& target) const;

    /// A heading's detail, after the time if the view shows one of several.
    [[nodiscard]] QString withTime(const RenderTarget& target, const QString& detail) const;
    /// On the screen it also marks the active view.
    void drawHeading(const AnnotationPainter& annotator, const RenderTarget& target, const QString& detail) const;

    /// Only the background.
    [[nodiscard]] ImageDrawState emptyDrawState(const RenderTarget& target) const;

    /// Layers with this view's interpolation. `textureToScreen` gives logical pixels.
    [[nodiscard]] ImageDrawState imageDrawState(const RenderTarget& target, std::vector<ShownLayer> layers,
                                                const QTransform& textureToScreen) const;

    [[nodiscard]] Session& session() const { return m_session; }
    [[nodiscard]] OffscreenRenderer& offscreenRenderer() { return m_offscreenRenderer; }

    [[nodiscard]] RenderTarget screenTarget() const {
        return {.size = QSizeF(size()) / presentationScale(),
                .scale = devicePixelRatio() * presentationScale(),
                .highlight = palette().highlight().color()};
    }
    [[nodiscard]] QPointF positionOf(const QSinglePointEvent& event) const {
        return event.position() / presentationScale();
    }
    [[nodiscard]] const DisplaySettings& display() const { return m_session.state().views[m_name]; }
    [[nodiscard]] AnnotationColors annotationColors() const { return annotationColorsOf(m_session.appearance().theme); }

    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    bool event(QEvent* event) override;

private:
    void prepareFrame();

    Session& m_session;
    ViewName m_name;
    RenderWidget* m_renderWidget;
    OffscreenRenderer m_offscreenRenderer;
    bool m_stale = true; ///< The render widget has yet to be given the present state.
    Drag m_drag;
    QPointF m_pressedAt;
    std::optional<ViewerState> m_beforePress;
};

/// "Projection", "Slice" and so on.
QString viewTitle(ViewName name);

} // namespace raysum
