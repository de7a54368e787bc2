#pragma once

#include "ui/views/PictureView.h"

namespace raysum {

/// The current slice, the rays that cross it, and the profile that they cast.
class SliceView : public PictureView {
    Q_OBJECT

public:
    explicit SliceView(Session& session) : PictureView(session, ViewName::Slice) {}

protected:
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle() const override;
    void drawMarks(const Annotator& annotator, const Viewport& viewport) const override;

    /// The rest is for the rays' arrows and their profile.
    [[nodiscard]] double fill() const override { return 0.8; }

private:
    /// The screen position of detector position t and depth d at an angle.
    [[nodiscard]] QPointF rayPoint(const Viewport& viewport, double angleDeg, double tMm, double dMm) const;
    void drawRays(const Annotator& annotator, const Viewport& viewport) const;
    void drawProfile(const Annotator& annotator, const Viewport& viewport) const;
};

} // namespace raysum
