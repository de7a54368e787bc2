#pragma once

#include "ui/views/ImageView.h"

namespace raysum {

/// The volume seen from the current direction, with a line at the current slice.
/// A click picks the slice, a drag turns the volume, and the wheel moves a slab. In a scan a drag moves the axis, or
/// steps through the views.
class ProjectionView : public ImageView {
    Q_OBJECT

public:
    explicit ProjectionView(Session& session) : ImageView(session, ViewName::Projection) {}

protected:
    [[nodiscard]] Drag pick(const QPointF& from) override;
    [[nodiscard]] Qt::CursorShape cursorAt(const QPointF& position) const override;
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle(const Volume& volume, const ProjectionRequest& request) const override;
    void drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const override;

    [[nodiscard]] Drag dragFor(const QMouseEvent& press) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] bool showsFreeView() const;

    /// False where the rays cross the slices.
    [[nodiscard]] bool showsSlicesEdgeOn() const;
    void pickSlice(const Vec3& clickedMm) const;
    void drawSlice(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawSliceOutline(const AnnotationPainter& annotator, const Viewport& viewport) const;

    bool m_shiftWasDown = false; ///< When the drag began.
    bool m_shiftIsDown = false;
    int m_pagingRest = 0;
};

} // namespace raysum
