#pragma once

#include "ui/views/ImageView.h"

namespace raysum {

/// The volume seen from the current direction, with a line at the current slice.
/// A click picks the slice, and a sideways drag turns the volume.
class ProjectionView : public ImageView {
    Q_OBJECT

public:
    explicit ProjectionView(Session& session) : ImageView(session, ViewName::Projection) {}

protected:
    [[nodiscard]] Drag pick(const QPointF& from) override;
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle() const override;
    void drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const override;

private:
    /// False where the projection looks along the slices' own axis.
    [[nodiscard]] bool showsSlicesEdgeOn() const;
    void pickSlice(const Vec3& clickedMm) const;
    void drawSlice(const AnnotationPainter& annotator, const Viewport& viewport) const;
};

} // namespace raysum
