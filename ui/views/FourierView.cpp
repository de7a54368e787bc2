#include "ui/views/FourierView.h"

#include "core/reconstruction/Spectrum.h"
#include "operations/display/SpectrumImage.h"
#include "ui/display/Formatting.h"
#include "ui/model/Playback.h"
#include "ui/model/ScanActions.h"
#include "ui/model/ViewPose.h"

#include <QPainterStateGuard>

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

/// A line stands for the directions within this angle of it, so that a usual sweep leaves no gaps.
constexpr double lineReachDeg = 0.75;

/// Beyond the corners.
double outerFrequency(const ImagePlane& layout) {
    return std::hypot(layout.columns.lengthMm(), layout.rows.lengthMm());
}

/// The directions, within a half turn, that lie near none of `anglesDeg`.
std::vector<Interval> gapsDeg(std::vector<double> anglesDeg) {
    for (double& angleDeg : anglesDeg) {
        angleDeg = std::remainder(angleDeg, 180);
    }
    std::ranges::sort(anglesDeg);
    anglesDeg.push_back(anglesDeg.front() + 180);
    std::vector<Interval> gaps;
    for (std::size_t index = 1; index < anglesDeg.size(); ++index) {
        if (const Interval gap{anglesDeg[index - 1] + lineReachDeg, anglesDeg[index] - lineReachDeg}; gap.width() > 0) {
            gaps.push_back(gap);
        }
    }
    return gaps;
}

} // namespace

Drag FourierView::pick(const QPointF& /*from*/) {
    return {[this, viewport = viewport()](const QPointF& to) {
        const Axis rotationAxis = session().scan().rotationAxis;
        const Vec3 frequency = viewport.positionMm(to);
        const double angleDeg = qRadiansToDegrees(std::atan2(dot(frequency, detectorDirection(rotationAxis, 90)),
                                                             dot(frequency, detectorDirection(rotationAxis, 0))));
        session().setPlaying(false);
        edit::turnTo(session(), Orbit{std::fmod(std::round(angleDeg) + 360, 180)});
    }};
}

QString FourierView::detailText() const {
    return tr("spectrum of %1")
        .arg(slicesText(session().scan().rotationAxis, std::get<AxisProjectionRequest>(displayImage()->request).slab));
}

QString FourierView::quantityTitle(const Volume& /*volume*/, const ProjectionRequest& /*request*/) const {
    return tr("Magnitude (dB)");
}

void FourierView::drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    if (std::get<AxisProjectionRequest>(displayImage()->request).axis != scan.rotationAxis) {
        return; // The spectrum across the new axis is still on its way.
    }
    if (scan.beam.kind != BeamKind::Parallel) {
        annotator.label({viewport.area().center().x(), viewport.visibleRect().top() + 6},
                        Qt::AlignHCenter | Qt::AlignTop, tr("Only parallel rays give a line"), annotator.colors().ray);
        return;
    }
    const QPainterStateGuard guard(&annotator.painter());
    annotator.painter().setClipRect(viewport.visibleRect(), Qt::IntersectClip);
    dimUnmeasured(annotator, viewport);
    if (!isOffPlane(scan)) {
        const Vec3 end = outerFrequency(viewport.layout()) * detectorDirection(scan.rotationAxis, scan.angleDeg);
        drawProfileSpectrum(annotator, viewport);
        annotator.line({viewport.project(-1 * end), viewport.project(end)}, annotator.colors().ray, 1.3);
    }
}

void FourierView::dimUnmeasured(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    std::vector<double> measuredDeg = scan.anglesDeg;
    if (session().isPlaying() || session().state().reconstruction.buildsUp) {
        measuredDeg.resize(nearestSinogramRow(scan.anglesDeg, scan.angleDeg).index + 1);
    }
    constexpr int arcSteps = 4;
    for (const Interval& gap : gapsDeg(std::move(measuredDeg))) {
        for (const double radius : {outerFrequency(viewport.layout()), -outerFrequency(viewport.layout())}) {
            QPolygonF wedge({viewport.project({})});
            for (int step = 0; step <= arcSteps; ++step) {
                const double angleDeg = gap.low + gap.width() * step / arcSteps;
                wedge << viewport.project(radius * detectorDirection(scan.rotationAxis, angleDeg));
            }
            annotator.polygon(wedge, Qt::transparent, faded(display().colors.inverted ? Qt::white : Qt::black, 0.85F));
        }
    }
}

void FourierView::drawProfileSpectrum(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const DisplayImage* profile = session().images().displayImage(ImageRole::Profile);
    if (profile == nullptr || reductionOf(profile->request).mode != ProjectionMode::Sum) {
        return; // The theorem holds for sums.
    }
    const CircularGeometry& rays = std::get<RayProjectionRequest>(profile->request).circular();
    const Spectrum spectrum =
        spectrumOf(profile->result->values().reshaped({1, rays.detector.columnCount}), 0, ignoreProgress);
    const double step = 1 / (static_cast<double>(spectrum.columnPeriod) * rays.detector.pitchMm);
    const double height = 0.15 * std::min(viewport.layout().columns.lengthMm(), viewport.layout().rows.lengthMm());
    const Vec3 along = detectorDirection(rays.rotationAxis, rays.anglesDeg.front());
    const Vec3 across = depthDirection(rays.rotationAxis, rays.anglesDeg.front());
    QPolygonF curve;
    for (std::int64_t index = -spectrum.columnPeriod / 2; const float decibels : spectrum.decibels.as<float>()) {
        const double share = std::max(0.0, (decibels - spectrumWindowDecibels.low) / spectrumWindowDecibels.width());
        curve << viewport.project(static_cast<double>(index++) * step * along + share * height * across);
    }
    annotator.curve(curve, annotator.colors().ray, 1);
}

void FourierView::drawScales(const AnnotationPainter& annotator, const Viewport& viewport) const {
    if (annotator.shows(Annotation::ScaleBar) && display().zoom == Zoom()) {
        annotator.text(viewport.area().bottomLeft() + QPointF(0, 14), Qt::AlignLeft,
                       tr("0 in the middle, ½ cycle a voxel at the edges"), annotator.colors().faint);
    }
}

} // namespace raysum
