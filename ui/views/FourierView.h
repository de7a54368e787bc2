#pragma once

#include "ui/views/ImageView.h"

namespace raysum {

/// The slice's spectrum. By the Fourier slice theorem, each parallel projection gives one line through its middle, and
/// what no line of the sweep has reached is dimmed. A drag turns the line.
class FourierView : public ImageView {
    Q_OBJECT

public:
    explicit FourierView(Session& session) : ImageView(session, ViewName::Fourier) {}

protected:
    [[nodiscard]] Drag pick(const QPointF& from) override;
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle(const Volume& volume, const ProjectionRequest& request) const override;
    void drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const override;
    void drawScales(const AnnotationPainter& annotator, const Viewport& viewport) const override;

private:
    void dimUnmeasured(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawProfileSpectrum(const AnnotationPainter& annotator, const Viewport& viewport) const;
};

} // namespace raysum
