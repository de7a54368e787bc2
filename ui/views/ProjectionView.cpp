#include "ui/views/ProjectionView.h"

#include "core/geometry/CircularGeometry.h"
#include "operations/scan/Slab.h"
#include "ui/display/Formatting.h"
#include "ui/model/ScanActions.h"
#include "ui/model/Trackball.h"
#include "ui/model/ViewPose.h"
#include "ui/model/VoxelPicking.h"
#include "ui/views/ScanMarks.h"

#include <cmath>

namespace raysum {

namespace {

/// The detector offset at the position t, level with a slice of a projection at an angle.
Vec3 offsetInSlice(const DisplayImage& image, double tMm, const Vec3& sliceCenterMm) {
    return asProjection(image.request)->circular().offsetInSlice(*image.view, tMm, sliceCenterMm);
}

} // namespace

Drag ProjectionView::dragFor(const QMouseEvent& press) {
    // Here Shift holds a turn to one angle, and draws no line.
    m_shiftWasDown = press.modifiers() == Qt::ShiftModifier && press.button() == Qt::LeftButton &&
                     session().tool() != Tool::Line && displayImage() != nullptr &&
                     viewport().area().contains(positionOf(press));
    return m_shiftWasDown ? pick(positionOf(press)) : ImageView::dragFor(press);
}

void ProjectionView::mouseMoveEvent(QMouseEvent* event) {
    m_shiftIsDown = event->modifiers().testFlag(Qt::ShiftModifier);
    ImageView::mouseMoveEvent(event);
}

void ProjectionView::wheelEvent(QWheelEvent* event) {
    if (!session().hasVolume() || !hasSlab(session().state().scan.direction) || event->modifiers() != Qt::NoModifier) {
        ImageView::wheelEvent(event);
        return;
    }
    // A touchpad sends parts of a notch.
    const auto [notches, rest] = std::div(m_pagingRest + event->angleDelta().y(), QWheelEvent::DefaultDeltasPerStep);
    m_pagingRest = rest;
    edit::page(session(), notches);
}

Qt::CursorShape ProjectionView::cursorAt(const QPointF& position) const {
    return session().showsScan() && gripsAxis(session(), viewport(), position) ? Qt::SizeHorCursor : Qt::CrossCursor;
}

Drag ProjectionView::pick(const QPointF& from) {
    const auto click = [this, clickedMm = viewport().positionMm(from)] { pickSlice(clickedMm); };
    if (session().showsScan()) {
        return gripsAxis(session(), viewport(), from) ? gesture::moveAxis(session(), viewport(), from, m_shiftWasDown)
                                                      : Drag{gesture::stepAngle(session(), from).move, click};
    }
    const auto turn = [this, from, trackball = std::make_shared<Trackball>(session())](const QPointF& to) {
        trackball->move(to - from, m_shiftWasDown || m_shiftIsDown);
    };
    return {turn, click};
}

void ProjectionView::pickSlice(const Vec3& clickedMm) const {
    if (displayImage() == nullptr) {
        return;
    }
    Vec3 positionMm = clickedMm;
    if (const std::optional<ViewGeometry>& view = displayImage()->view) {
        const Vec3& isocenterMm = asProjection(displayImage()->request)->circular().beam.isocenterMm;
        positionMm = view->pointOnRay(clickedMm, dot(isocenterMm, view->centralRay()));
    }
    if (showsSlicesEdgeOn()) {
        edit::goToSlice(session(),
                        std::llround(session().geometry().volumeToIndex(positionMm)[session().scan().rotationAxis]));
    } else if (const auto* along = std::get_if<AxisProjectionRequest>(&displayImage()->request)) {
        edit::pickExtremeVoxel(session(), *along, positionMm);
    } else {
        edit::pickExtremeVoxel(session(), *asProjection(displayImage()->request), clickedMm);
    }
}

QString ProjectionView::detailText() const {
    return directionText(session().volume(), displayImage()->request) +
           (displayImage()->masked ? tr(", selection only") : QString());
}

QString ProjectionView::quantityTitle(const Volume& volume, const ProjectionRequest& request) const {
    return quantityText(volume, request);
}

bool ProjectionView::showsFreeView() const {
    const RayProjectionRequest* rays = asProjection(displayImage()->request);
    return rays != nullptr && rays->circular().freeView;
}

bool ProjectionView::showsSlicesEdgeOn() const {
    const Axis rotationAxis = session().scan().rotationAxis;
    if (const std::optional<ViewGeometry>& view = displayImage()->view; view && showsFreeView()) {
        return offPlaneDeg(view->centralRay(), rotationAxis) == 0;
    }
    return displayImage()->layout.rows.direction[rotationAxis] != 0 ||
           displayImage()->layout.columns.direction == unitVector(rotationAxis);
}

void ProjectionView::drawAnnotations(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ViewerState& state = session().state();
    const ResolvedScan& scan = session().scan();
    if (showsFreeView()) {
        drawSliceOutline(annotator, viewport);
    } else if (showsSlicesEdgeOn()) {
        drawSlice(annotator, viewport);
    }
    const std::optional<ViewGeometry>& view = displayImage()->view;
    if (view && state.cursor.rayMm && (!showsFreeView() || showsSlicesEdgeOn())) {
        const Vec3 centerMm = sliceCenterMm(scan, session().volume());
        Vec3 offsetMm = offsetInSlice(*displayImage(), *state.cursor.rayMm, centerMm);
        if (showsFreeView()) { // The ray is the sinogram's, whose detector is another.
            const ViewGeometry inPlane = session().sinogramView();
            offsetMm = view->projectPoint(
                inPlane.pointOnRay(scan.geometry().offsetInSlice(inPlane, *state.cursor.rayMm, centerMm), 0));
        }
        annotator.ring(viewport.project(offsetMm), annotator.colors().ray);
    }
    if (state.cursor.point) {
        const Vec3 pointMm = session().geometry().indexToVolume(*state.cursor.point);
        annotator.ring(viewport.project(view ? view->projectPoint(pointMm) : pointMm), annotator.colors().point);
    }
}

void ProjectionView::drawSliceOutline(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    const ViewGeometry view = displayImage()->view.value_or(ViewGeometry());
    const auto [u, v] = planeAxes(scan.rotationAxis);
    const Vec3 halfMm = cornersMm(session().geometry(), wholeBox(session().volume().size())).second;
    QPolygonF outline;
    for (const auto& [uSign, vSign] : {std::pair(-1, -1), {1, -1}, {1, 1}, {-1, 1}}) {
        Vec3 cornerMm = sliceCenterMm(scan, session().volume());
        cornerMm[u] = uSign * halfMm[u];
        cornerMm[v] = vSign * halfMm[v];
        if (view.diverges() && dot(cornerMm, view.centralRay()) <= view.sourceDepthMm()) {
            return; // A corner behind the source has no place on the detector.
        }
        outline << viewport.project(view.projectPoint(cornerMm));
    }
    annotator.polygon(outline, faded(annotator.colors().slice, 0.6F));
}

void ProjectionView::drawSlice(const AnnotationPainter& annotator, const Viewport& viewport) const {
    const ResolvedScan& scan = session().scan();
    const ImagePlane& layout = viewport.layout();
    const ImageAxis slices = voxelAxis(session().geometry(), scan.rotationAxis);
    const ImageAxis& along = layout.rows.direction[scan.rotationAxis] != 0 ? layout.columns : layout.rows;
    const std::optional<ViewGeometry>& view = displayImage()->view;
    const auto lineAt = [&](double index) {
        const Vec3 center = slices.mmAt(index) * slices.direction;
        const Vec3 level = view ? offsetInSlice(*displayImage(), 0, center) : center;
        return QLineF(viewport.project(level + along.mmAt(-0.5) * along.direction),
                      viewport.project(level + along.mmAt(static_cast<double>(along.count) - 0.5) * along.direction));
    };
    if (scan.sinogramSlices.count() > 1) {
        for (const std::int64_t edge : {scan.sinogramSlices.begin, scan.sinogramSlices.end}) {
            annotator.line(lineAt(static_cast<double>(edge) - 0.5), faded(annotator.colors().slice, 0.85F), 1,
                           Qt::DashLine);
        }
    }
    annotator.line(lineAt(static_cast<double>(scan.slice)), faded(annotator.colors().slice, 0.85F));
}

} // namespace raysum
