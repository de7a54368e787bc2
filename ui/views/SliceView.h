#pragma once

#include "operations/scan/Slab.h"
#include "ui/views/ImageView.h"
#include "ui/views/MaskOverlay.h"

namespace raysum {

/// The current slice, the rays that cross it, and their profile on the detector.
/// A drag moves the marked point or an edge of the slab, or draws.
class SliceView : public ImageView {
    Q_OBJECT

public:
    explicit SliceView(Session& session) : ImageView(session, ViewName::Slice) {}

protected:
    [[nodiscard]] Drag pick(const QPointF& from) override;
    [[nodiscard]] Qt::CursorShape cursorAt(const QPointF& position) const override;
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle(const Volume& volume, const ProjectionRequest& request) const override;
    void drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const override;

    [[nodiscard]] double fill() const override { return sliceFill; }

private:
    /// None where there is no slab, or it lies flat in the slice.
    [[nodiscard]] std::optional<Slab> visibleSlab() const;

    /// A screen position's depth along a slab.
    [[nodiscard]] double depthMmAt(const Slab& slab, const Viewport& viewport, const QPointF& position) const;

    /// The end of the slab's interval whose edge lies under a screen position, or null.
    [[nodiscard]] double Interval::* slabEdgeAt(const QPointF& position) const;
    void drawSlab(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawCursor(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawFan(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawRays(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawProfile(const AnnotationPainter& annotator, const Viewport& viewport) const;

    mutable MaskOverlay m_maskOverlay;
};

} // namespace raysum
