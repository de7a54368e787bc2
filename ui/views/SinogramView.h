#pragma once

#include "ui/views/ImageView.h"

namespace raysum {

/// The current slice's sinogram, angle down and detector across, with a line at the current angle
/// and the curve of the marked point. A drag picks a ray. While the projection is off its plane, it says so instead.
class SinogramView : public ImageView {
    Q_OBJECT

public:
    explicit SinogramView(Session& session) : ImageView(session, ViewName::Sinogram) {}

protected:
    [[nodiscard]] Drag pick(const QPointF& from) override;
    [[nodiscard]] QString detailText() const override;
    [[nodiscard]] QString quantityTitle(const Volume& volume, const ProjectionRequest& request) const override;
    void drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const override;
    void drawScales(const AnnotationPainter& annotator, const Viewport& viewport) const override;
    [[nodiscard]] double leftMargin() const override { return 50; }

private:
    [[nodiscard]] const RayProjectionRequest& request() const { return *asSinogram(displayImage()->request); }
    [[nodiscard]] const CircularGeometry& trajectory() const { return request().circular(); }
    void drawAngle(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawPointCurve(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawAngleTicks(const AnnotationPainter& annotator, const Viewport& viewport) const;
    void drawDetectorTicks(const AnnotationPainter& annotator, const Viewport& viewport) const;
};

} // namespace raysum
