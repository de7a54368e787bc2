#pragma once

#include "core/display/Slab.h"
#include "ui/views/PictureView.h"
#include "ui/views/SelectionTint.h"

namespace raysum {

/// The current slice, the rays that cross it, and the profile that they cast.
/// A drag moves the marked point, or an edge of the slab.
class SliceView : public PictureView {
    Q_OBJECT

public:
    explicit SliceView(Session& session) : PictureView(session, ViewName::Slice) {}

protected:
    [[nodiscard]] Drag pick(const QPointF& from) override;
    [[nodiscard]] Qt::CursorShape cursorAt(const QPointF& position) const override;
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle() const override;
    void drawMarks(const Annotator& annotator, const Viewport& viewport) const override;

    [[nodiscard]] double fill() const override { return sliceFill; }

private:
    /// None where there is no slab, or it lies flat in the slice.
    [[nodiscard]] std::optional<Slab> visibleSlab() const;

    /// The end of the slab's interval whose edge lies under a screen position, or null.
    [[nodiscard]] double Interval::* slabEdgeAt(const QPointF& position) const;
    void drawSlab(const Annotator& annotator, const Viewport& viewport) const;
    void drawPicks(const Annotator& annotator, const Viewport& viewport) const;
    void drawFan(const Annotator& annotator, const Viewport& viewport) const;
    void drawRays(const Annotator& annotator, const Viewport& viewport) const;
    void drawProfile(const Annotator& annotator, const Viewport& viewport) const;

    mutable SelectionTint m_tint;
};

} // namespace raysum
