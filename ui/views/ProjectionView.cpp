#include "ui/views/ProjectionView.h"

#include "ui/picture/Wording.h"

namespace raysum {

QString ProjectionView::detailText() const {
    return directionText(session().volume(), picture()->request);
}

QString ProjectionView::quantityTitle() const {
    return quantityText(session().volume(), reductionOf(picture()->request));
}

bool ProjectionView::showsSlicesEdgeOn() const {
    const Axis about = session().setup().about;
    return picture()->layout.rows.direction[about] != 0 || picture()->layout.columns.direction == unitVector(about);
}

void ProjectionView::drawMarks(const Annotator& annotator, const Viewport& viewport) const {
    if (!showsSlicesEdgeOn()) {
        return;
    }
    const Setup& setup = session().setup();
    const PictureLayout& layout = viewport.layout();
    const PictureAxis slices = voxelAxis(session().volume(), setup.about);
    const PictureAxis& along = layout.rows.direction[setup.about] != 0 ? layout.columns : layout.rows;
    const auto lineAt = [&](double index) {
        const Vec3 level = slices.mmAt(index) * slices.direction;
        return QLineF(viewport.project(level + along.mmAt(-0.5) * along.direction),
                      viewport.project(level + along.mmAt(static_cast<double>(along.count) - 0.5) * along.direction));
    };
    if (setup.sinogramSlices.count() > 1) {
        const QLineF first = lineAt(static_cast<double>(setup.sinogramSlices.begin) - 0.5);
        const QLineF last = lineAt(static_cast<double>(setup.sinogramSlices.end) - 0.5);
        annotator.polygon(QPolygonF({first.p1(), first.p2(), last.p2(), last.p1()}), Qt::transparent,
                          faded(annotator.ink().slice, 0.22F));
    }
    annotator.line(lineAt(static_cast<double>(setup.slice)), faded(annotator.ink().slice, 0.85F));
}

} // namespace raysum
