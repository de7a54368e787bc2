#pragma once

#include "ui/views/LineProfile.h"
#include "ui/views/View.h"

namespace raysum {

/// The share of its view that a fitted slice takes. The rest is for the rays' arrows and their profile.
inline constexpr double sliceFill = 0.78;

/// A view of one two-dimensional result, with its heading and its colour bar.
class PictureView : public View {
    Q_OBJECT

public:
    PictureView(Session& session, ViewName name);

    /// Null until the first result is ready.
    [[nodiscard]] const Picture* picture() const;

    /// Where the picture lies on the screen. There must be one.
    [[nodiscard]] Viewport viewport() const { return viewport(screenSurface()); }

    /// The values along the view's line, as they were last drawn.
    [[nodiscard]] const std::optional<LineProfile>& lineProfile() const { return m_lineProfile; }

    void zoomBy(double factor, const QPointF& about);

    /// A pixel of the screen for each value along the picture's finer axis.
    void zoomToActualSize();

protected:
    /// What the left button does, on a picture that is there.
    [[nodiscard]] virtual Drag pick(const QPointF& from) = 0;

    /// The cursor that tells what pick() would do there.
    [[nodiscard]] virtual Qt::CursorShape cursorAt(const QPointF& /*position*/) const { return Qt::CrossCursor; }

    [[nodiscard]] virtual QString detailText() const = 0;
    [[nodiscard]] virtual QString quantityTitle() const = 0;

    /// Marks on the picture, clipped to its area.
    virtual void drawMarks(const Annotator& annotator, const Viewport& viewport) const = 0;

    /// What tells size and direction: by default a scale bar and orientation letters.
    virtual void drawScales(const Annotator& annotator, const Viewport& viewport) const;

    [[nodiscard]] virtual double leftMargin() const { return 12; }

    /// The share of its area that the fitted picture takes.
    [[nodiscard]] virtual double fill() const { return 1; }

    [[nodiscard]] Stage stage(const Surface& surface) const override;
    void annotate(const Annotator& annotator, const Surface& surface) override;
    [[nodiscard]] Drag dragFor(const QMouseEvent& press) override;
    void refresh() override;

    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    [[nodiscard]] Viewport viewport(const Surface& surface) const;
    const ColourTable& colourTable(const Shading& shading);
    void drawLineProfile(const Annotator& annotator, const Viewport& viewport);
    void reportReadout() const;

    std::optional<std::pair<Shading, ColourTable>> m_colours;
    std::optional<LineProfile> m_lineProfile;
    std::optional<QPointF> m_cursor;
    int m_wheelRest = 0;
};

} // namespace raysum
