#pragma once

#include "ui/views/ImageView.h"

namespace raysum {

/// The slice reconstructed from its sinogram, or its difference from the true one, with the filter and the
/// filtered profile. A drag moves the marked point.
class ReconstructionView : public ImageView {
    Q_OBJECT

public:
    explicit ReconstructionView(Session& session) : ImageView(session, ViewName::Reconstruction) {}

protected:
    [[nodiscard]] Drag pick(const QPointF& from) override;
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle(const Volume& volume, const ProjectionRequest& request) const override;
    void drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const override;
    void drawScales(const AnnotationPainter& annotator, const Viewport& viewport) const override;

    /// As large as the slice beside it.
    [[nodiscard]] double fill() const override { return sliceFill; }

private:
    void drawFilteredProfile(const AnnotationPainter& annotator, const Viewport& viewport) const;
};

} // namespace raysum
