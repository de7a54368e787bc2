#include "ui/views/ReconstructionView.h"

#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"
#include "ui/views/Gestures.h"

namespace raysum {

Drag ReconstructionView::pick(const QPointF& /*from*/) {
    return gesture::movePoint(session(), *this);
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
               .arg(reconstruction.rowCount)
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

void ReconstructionView::drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const {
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
