#pragma once

#include "ui/views/PictureView.h"

namespace raysum {

/// The volume seen from the current direction, with a line at the current slice.
class ProjectionView : public PictureView {
    Q_OBJECT

public:
    explicit ProjectionView(Session& session) : PictureView(session, ViewName::Projection) {}

protected:
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle() const override;
    void drawMarks(const Annotator& annotator, const Viewport& viewport) const override;

private:
    /// False where the projection looks along the slices' own axis.
    [[nodiscard]] bool showsSlicesEdgeOn() const;
};

} // namespace raysum
