#pragma once

#include "ui/views/PictureView.h"

namespace raysum {

/// The volume seen from the current direction, with a line at the current slice.
/// A click picks the slice, and a sideways drag turns the volume.
class ProjectionView : public PictureView {
    Q_OBJECT

public:
    explicit ProjectionView(Session& session) : PictureView(session, ViewName::Projection) {}

protected:
    [[nodiscard]] Drag pick(const QPointF& from) override;
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle() const override;
    void drawMarks(const Annotator& annotator, const Viewport& viewport) const override;

private:
    /// False where the projection looks along the slices' own axis.
    [[nodiscard]] bool showsSlicesEdgeOn() const;
    void pickSlice(const Vec3& clickedMm) const;
    void drawSlice(const Annotator& annotator, const Viewport& viewport) const;
};

} // namespace raysum
