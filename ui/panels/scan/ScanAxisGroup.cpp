#include "ui/model/MeasuredActions.h"
#include "ui/panels/scan/ScanGroups.h"
#include "ui/widgets/Throttle.h"

#include <QSlider>

namespace raysum {

ScanAxisGroup::ScanAxisGroup(Session& session) : PanelGroup(tr("Rotation axis")) {
    constexpr double stepsPerColumn = 10;
    constexpr int reachSteps = 120; // About one for each pixel of the slider.

    auto* column = new NumberBox(
        {"axisColumn", tr("Axis column"), tr("The column of the axis, from 0 (drag its line in the projection)")}, 2,
        {}, [&session](double value) { edit::setAxisColumn(session, value); });
    column->setSingleStep(1 / stepsPerColumn);
    QToolButton* find = makeStateButton({"findAxis", tr("Find the axis"), tr("Search for the axis in the projections")},
                                        tr("Find"), [&session] { edit::findAxis(session); });
    auto* slider = new QSlider(Qt::Horizontal);
    applyLabels(*slider, {"axisSlider", tr("Axis column"), tr("Move the axis in tenths of a column")});
    slider->setFocusPolicy(Qt::TabFocus);
    connect(slider, &QSlider::valueChanged, this,
            [&session](int steps) { edit::setAxisColumn(session, steps / stepsPerColumn); });
    auto* tilt = new NumberBox({"axisTilt", tr("Axis tilt"), tr("How far the axis leans to the right, going down")}, 2,
                               "°", [&session](double tiltDeg) {
                                   session.change([=](ViewerState& state) { state.measured.axisTiltDeg = tiltDeg; });
                               });
    tilt->setSingleStep(0.05);
    form().addRow(tr("Column"), rowOf({column, find}));
    form().addRow(slider);
    form().addRow(tr("Tilt"), tilt);

    const auto showAxis = [=, &session] {
        const Detector& detector = session.scan().detector;
        column->showValue(detector.axisColumn(), {0, static_cast<double>(detector.columnCount - 1)});
        tilt->showValue(session.state().measured.axisTiltDeg, {-45, 45});
        // The slider spans a few columns, and takes the axis as its middle whenever it is let go.
        const QSignalBlocker blocker(slider);
        if (const int steps = qRound(detector.axisColumn() * stepsPerColumn); !slider->isSliderDown()) {
            slider->setRange(steps - reachSteps, steps + reachSteps);
            slider->setValue(steps);
        }
    };
    connect(slider, &QSlider::sliderReleased, this, showAxis, Qt::QueuedConnection);
    observeScan(session, this, [=, throttle = new Throttle(this)] { throttle->run(showAxis); });
}

} // namespace raysum
