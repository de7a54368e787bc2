#pragma once

#include "ui/views/Legend.h"
#include "ui/views/LineProfile.h"
#include "ui/views/RulerOverlay.h"
#include "ui/views/View.h"
#include "ui/widgets/Throttle.h"

namespace raysum {

/// The share of its view that a fitted slice takes. The rest is for the rays' arrows and their profile.
inline constexpr double sliceFill = 0.78;

/// A view of the layers of a two-dimensional result, with its heading and its legend.
class ImageView : public View {
    Q_OBJECT

public:
    ImageView(Session& session, ViewName name);

    /// Null until the first result is ready.
    [[nodiscard]] const DisplayImage* displayImage() const;

    /// Where the image lies on the screen. There must be one.
    [[nodiscard]] Viewport viewport() const { return viewport(screenTarget()); }

    /// The values along the view's line, as they were last drawn.
    [[nodiscard]] const std::optional<LineProfile>& lineProfile() const { return m_lineProfile; }

    [[nodiscard]] RulerOverlay& rulers() { return m_rulers; }

    void zoomBy(double factor, const QPointF& anchor);

    /// A pixel of the screen for each value along the image's finer axis.
    void zoomToActualSize();

    [[nodiscard]] double fittedHeight(const RenderTarget& target) const override;

    // For a sheet, which draws one legend and one scale bar for all its panels. There must be an image.
    /// In mm. A sinogram's height only gives it a shape.
    [[nodiscard]] QSizeF imageExtent() const;
    [[nodiscard]] double legendWidth(double viewWidth) const;
    void drawLegend(const AnnotationPainter& annotator, const QRectF& area, double viewWidth);
    [[nodiscard]] ScaleBar scaleBarOn(const RenderTarget& target) const;

protected:
    /// What the left button does, on an image that is there.
    [[nodiscard]] virtual Drag pick(const QPointF& from) = 0;

    /// The cursor that tells what pick() would do there.
    [[nodiscard]] virtual Qt::CursorShape cursorAt(const QPointF& /*position*/) const { return Qt::CrossCursor; }

    /// What follows the view's name in its heading: detailText(), unless it shows a measured scan.
    [[nodiscard]] QString headingDetail() const;
    [[nodiscard]] virtual QString detailText() const = 0;
    /// What the values are that `request` gives of a layer's volume.
    [[nodiscard]] virtual QString quantityTitle(const Volume& volume, const ProjectionRequest& request) const = 0;

    /// Marks on the image, clipped to its area.
    virtual void drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const = 0;

    /// What tells size and direction: by default a scale bar and orientation letters.
    virtual void drawScales(const AnnotationPainter& annotator, const Viewport& viewport) const;

    [[nodiscard]] virtual double leftMargin() const { return 12; }

    /// The share of its area that the fitted image takes.
    [[nodiscard]] virtual double fill() const { return 1; }

    [[nodiscard]] ImageDrawState drawState(const RenderTarget& target) const override;
    void annotate(const AnnotationPainter& annotator, const RenderTarget& target) override;
    [[nodiscard]] Drag dragFor(const QMouseEvent& press) override;
    void refresh() override;

    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] Viewport viewport(const RenderTarget& target) const;
    [[nodiscard]] Viewport viewport(const RenderTarget& target, const Legend& legend) const;
    [[nodiscard]] QMarginsF margins(const RenderTarget& target, double legendRoom) const;
    void drawMarks(const AnnotationPainter& annotator, const Viewport& port, const RenderTarget& target,
                   std::size_t layerCount) const;
    void drawRulers(const AnnotationPainter& annotator, const Viewport& port, const RenderTarget& target);
    void drawInsets(QPainter& painter, const RenderTarget& target);
    [[nodiscard]] Legend::Titles legendTitles(const std::vector<ShownLayer>& layers) const;
    void drawLineProfile(const AnnotationPainter& annotator, const Viewport& viewport);
    void reportReadout();
    void probeCursor() const;

    LookupTableCache m_tables;
    std::optional<LineProfile> m_lineProfile;
    RulerOverlay m_rulers{session(), name()};
    std::optional<QPointF> m_cursor;
    Throttle m_readoutThrottle{this};
    int m_wheelRest = 0;
};

} // namespace raysum
