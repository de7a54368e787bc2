#include "ui/views/ReconstructionView.h"

#include "core/display/Slab.h"
#include "ui/picture/Wording.h"
#include "ui/views/Gestures.h"

namespace raysum {

Drag ReconstructionView::pick(const QPointF& /*from*/) {
    return gesture::movePoint(session(), *this);
}

QString ReconstructionView::detailText() const {
    const Rebuild& rebuild = picture()->rebuilt->rebuild;
    const QString text = tr("%3, %1 of %2 angles")
                             .arg(rebuild.rowCount)
                             .arg(session().setup().anglesDeg.size())
                             .arg(filterNames().at(static_cast<int>(rebuild.filter)));
    return session().setup().beam.kind == BeamKind::Parallel ? text : tr("Parallel rays. %1").arg(text);
}

QString ReconstructionView::quantityTitle() const {
    const Rebuild& rebuild = picture()->rebuilt->rebuild;
    const bool inHounsfield =
        session().volume().hounsfield && showsVoxelValues(picture()->request) && rebuild.filter != Filter::None;
    if (rebuild.difference) {
        return inHounsfield ? tr("Difference (HU)") : tr("Difference");
    }
    return inHounsfield ? tr("Hounsfield units") : tr("Value");
}

void ReconstructionView::drawMarks(const Annotator& annotator, const Viewport& viewport) const {
    if (const auto& point = session().options().point) {
        annotator.ring(viewport.project(positionMm(session().volume(), *point)), annotator.ink().point);
    }
}

void ReconstructionView::drawScales(const Annotator& annotator, const Viewport& viewport) const {
    annotator.orientationLetters(viewport);
    annotator.text(viewport.area().bottomLeft() + QPointF(0, 14), Qt::AlignLeft,
                   tr("RMS error %1").arg(roughText(picture()->rebuilt->rmsError)), annotator.ink().text);
}

} // namespace raysum
