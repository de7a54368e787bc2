#include "ui/views/ReconstructionView.h"

#include "core/reconstruction/RampFilter.h"
#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"
#include "ui/model/Playback.h"
#include "ui/model/ViewPose.h"
#include "ui/views/Gestures.h"
#include "ui/views/SliceProfile.h"

#include <map>

namespace raysum {
namespace {

constexpr int plotSteps = 28;

/// Worked out once, since each is a sum over the filter's kernel.
const std::vector<double>& plottedGains(FilterType filter) {
    static const auto gains = [] {
        std::map<FilterType, std::vector<double>> all;
        for (const FilterType type : {FilterType::Ramp, FilterType::SheppLogan, FilterType::Hann, FilterType::None}) {
            for (int step = 0; step <= plotSteps; ++step) {
                all[type].push_back(filterGain(type, static_cast<double>(step) / plotSteps - 0.5));
            }
        }
        return all;
    }();
    return gains.at(filter);
}

/// The gain over the frequency, from minus to plus half a cycle a bin, in a corner that the slice leaves free.
void drawFilterPlot(const AnnotationPainter& annotator, const Viewport& viewport, FilterType filter) {
    const QRectF plot(viewport.area().left(), std::max(viewport.area().top() + 2, viewport.imageRect().top() - 80), 56,
                      30);
    if (plot.adjusted(0, 0, 0, 16).intersects(viewport.imageRect())) {
        return;
    }
    const std::vector<double>& gains = plottedGains(filter);
    const double greatest = filter == FilterType::None ? 1 : 0.5;
    QPolygonF curve;
    for (int step = 0; step <= plotSteps; ++step) {
        curve << plot.bottomLeft() + QPointF(plot.width() * step / plotSteps, -gains[step] / greatest * plot.height());
    }
    annotator.line({plot.bottomLeft(), plot.bottomRight()}, annotator.colors().faint);
    annotator.line({plot.center().x(), plot.top(), plot.center().x(), plot.bottom()}, annotator.colors().faint);
    annotator.curve(curve, annotator.colors().ray, 1.6);
    annotator.text({plot.center().x(), plot.bottom() + 9}, Qt::AlignCenter, ReconstructionView::tr("Filter"),
                   annotator.colors().faint);
}

} // namespace

Drag ReconstructionView::pick(const QPointF& from) {
    return gesture::movePoint(session(), *this, from);
}

QString ReconstructionView::detailText() const {
    const ReconstructionInfo& info = *displayImage()->reconstructionInfo;
    const ReconstructionRequest& reconstruction = info.reconstruction;
    if (reconstruction.method.kind == ReconstructionMethod::Sirt) {
        return (info.beam == BeamKind::Cone ? tr("SIRT of one row as a fan, %1 of %2")
                                            : tr("SIRT, %1 of %2 iterations"))
            .arg(info.iterationCount)
            .arg(reconstruction.method.iterations);
    }
    return QStringList{{}, tr("Fan. "), tr("FDK. ")}.at(static_cast<int>(info.beam)) +
           tr("%3, %1 of %2 angles")
               .arg(reconstruction.viewCount)
               .arg(session().scan().anglesDeg.size())
               .arg(filterNames().at(static_cast<int>(reconstruction.filter)));
}

QString ReconstructionView::quantityTitle(const Volume& volume, const ProjectionRequest& request) const {
    const ReconstructionRequest& reconstruction = displayImage()->reconstructionInfo->reconstruction;
    const bool inHounsfield =
        volume.hounsfield && showsVoxelValues(request) && reconstruction.filter != FilterType::None;
    if (reconstruction.difference) {
        return inHounsfield ? tr("Difference (HU)") : tr("Difference");
    }
    return inHounsfield ? tr("Hounsfield units") : tr("Value");
}

void ReconstructionView::drawFilteredProfile(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const auto& [values, greatest, rays] = *displayImage()->reconstructionInfo->filtered;
    const SinogramRow row = nearestSinogramRow(rays.anglesDeg, session().scan().angleDeg);
    if (!row.covered || isOffPlane(session().scan()) || !(greatest > 0)) {
        return;
    }
    const Detector detector{.columnCount = values.shape().back(), .pitchMm = rays.detector.pitchMm};
    std::vector<double> heights;
    for (const float value : values.as<float>().subspan(row.index * detector.columnCount, detector.columnCount)) {
        heights.push_back(std::isfinite(value) ? std::max(-2.0, value / greatest) : 0);
    }
    drawSliceProfile(annotator, viewport, rays.viewAt(rays.anglesDeg[row.index], session().geometry()), detector,
                     heights);
}

void ReconstructionView::drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const {
    if (const ReconstructionInfo& info = *displayImage()->reconstructionInfo; info.filtered) {
        drawFilteredProfile(annotator, viewport);
        drawFilterPlot(annotator, viewport, info.reconstruction.filter);
    }
    if (const auto& point = session().state().cursor.point) {
        annotator.ring(viewport.project(session().geometry().indexToVolume(*point)), annotator.colors().point);
    }
}

void ReconstructionView::drawScales(const AnnotationPainter& annotator, const Viewport& viewport) const {
    annotator.orientationLetters(viewport);
    if (annotator.hasChoice()) { // A figure has no slice beside it that gives the scale.
        annotator.scaleBar(viewport);
        return;
    }
    annotator.text(viewport.area().bottomLeft() + QPointF(0, 14), Qt::AlignLeft,
                   tr("RMS error %1").arg(roughText(displayImage()->reconstructionInfo->rmsError)),
                   annotator.colors().text);
}

} // namespace raysum
