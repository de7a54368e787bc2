#pragma once

#include "ui/views/View.h"

namespace raysum {

/// A view of one two-dimensional result, with its heading and its colour bar.
class PictureView : public View {
    Q_OBJECT

public:
    PictureView(Session& session, ViewName name);

    /// Null until the first result is ready.
    [[nodiscard]] const Picture* picture() const;

    /// Where the picture lies on the screen. There must be one.
    [[nodiscard]] Viewport viewport() const { return viewport(screenSurface()); }

protected:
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

private:
    [[nodiscard]] Viewport viewport(const Surface& surface) const;
    const ColourTable& colourTable(const Shading& shading);

    std::optional<std::pair<Shading, ColourTable>> m_colours;
};

} // namespace raysum
