#include "ui/panels/PlaybackBar.h"

#include "ui/display/Formatting.h"
#include "ui/model/DirectionActions.h"
#include "ui/model/ScanActions.h"
#include "ui/widgets/AngleBox.h"
#include "ui/widgets/Throttle.h"
#include "ui/window/Theme.h"

#include <QPushButton>
#include <QSlider>

namespace raysum {
namespace {

constexpr int stepsPerDegree = 10;

/// A slider with its number beside it.
struct SeekSlider {
    QLabel* label;
    QSlider* slider;
    NumberBox* number;
    double stepsPerUnit;

    void setVisible(bool visible) const {
        for (QWidget* part : std::initializer_list<QWidget*>{label, slider, number}) {
            part->setVisible(visible);
        }
    }

    void setEnabled(bool enabled) const {
        for (QWidget* part : std::initializer_list<QWidget*>{label, slider, number}) {
            part->setEnabled(enabled);
        }
    }

    void show(double value, const Interval& limits) const {
        const QSignalBlocker blocker(slider);
        slider->setRange(qRound(limits.low * stepsPerUnit), qRound(limits.high * stepsPerUnit));
        slider->setValue(qRound(value * stepsPerUnit));
        number->showValue(value, limits);
    }

    /// For a slider in degrees.
    void setSenses(const QStringList& names) const { static_cast<AngleBox*>(number)->setSenses(names); }
};

SeekSlider addSeekSlider(QHBoxLayout& row, int stretch, const WidgetLabels& labels, bool inDegrees,
                         const std::function<void(double)>& moved) {
    const int stepsPerUnit = inDegrees ? stepsPerDegree : 1;
    const SeekSlider seek{makePlainLabel(labels.name), new QSlider(Qt::Horizontal),
                          inDegrees ? new AngleBox(labels, moved) : new NumberBox(labels, 0, {}, moved),
                          static_cast<double>(stepsPerUnit)};
    applyLabels(*seek.slider, labels);
    seek.slider->setSingleStep(stepsPerUnit);
    seek.slider->setPageStep(10 * stepsPerUnit);
    seek.number->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QObject::connect(seek.slider, &QSlider::valueChanged, seek.slider,
                     [=](int steps) { moved(steps / seek.stepsPerUnit); });
    seek.slider->setFocusPolicy(Qt::TabFocus);
    seek.label->setIndent(10);
    row.addWidget(seek.label);
    row.addWidget(seek.slider, stretch);
    row.addWidget(seek.number);
    return seek;
}

void showAmongMeasured(const SeekSlider& angle, double angleDeg, const std::vector<double>& measuredDeg) {
    const auto [least, greatest] = std::ranges::minmax(measuredDeg);
    const Interval measured{least, greatest};
    const bool isWithin = angleDeg >= least && angleDeg <= greatest;
    angle.show(isWithin ? angleDeg : measured.middle() + std::remainder(angleDeg - measured.middle(), 360), measured);
}

} // namespace

PlaybackBar::PlaybackBar(Session& session) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 6, 12, 2);

    auto* play = new QPushButton;
    applyLabels(*play, {"play", tr("Play"), tr("Play or pause the sweep (Space)")});
    play->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Pause")) + 50);
    connect(play, &QPushButton::clicked, this, [&session] { session.setPlaying(!session.isPlaying()); });
    play->setFocusPolicy(Qt::TabFocus);
    row->addWidget(play);

    const SeekSlider angle = addSeekSlider(*row, 3, {"angle", tr("Angle"), tr("The view's angle (Left, Right)")}, true,
                                           [&session](double angleDeg) { edit::setAngle(session, angleDeg); });
    const SeekSlider elevation = addSeekSlider(
        *row, 1,
        {"elevation", tr("Elevation"),
         tr("How far the view is tilted, which a fan cannot be. The key 0 goes back to the sinogram's plane.")},
        true, [&session](double elevationDeg) { edit::setElevation(session, elevationDeg); });
    const SeekSlider slice = addSeekSlider(
        *row, 2, {"slice", tr("Slice"), tr("The slice, counted from 0 (Shift+wheel; without a slab Up, Down)")}, false,
        [&session](double index) { edit::goToSlice(session, qRound64(index)); });
    const SeekSlider channel = addSeekSlider(
        *row, 1, {"channel", tr("Channel"), tr("The channel, counted from 0")}, false, [&session](double index) {
            session.change([=](ViewerState& state) { state.source.channel = qRound(index); });
        });
    channel.setVisible(false);
    angle.slider->setProperty("mark", "ray");
    elevation.slider->setProperty("mark", "ray");
    slice.slider->setProperty("mark", "slice");

    const auto showPlaying = [=, &session] {
        if (const QString text = session.isPlaying() ? tr("Pause") : tr("Play"); play->text() != text) {
            play->setText(text);
            play->setIcon(themedIcon(session.isPlaying() ? "pause" : "play"));
        }
    };
    showPlaying();
    const auto showPositions = [=, &session] {
        const ResolvedScan& scan = session.scan();
        const LoadReport& report = session.document().report();
        const FrameAxes& axes = report.frameAxes;
        channel.setVisible(axes.channelCount > 1 && !axes.isColor && !session.state().layers.allChannels);
        channel.show(session.state().source.channel.value_or(report.position.channel), {0, axes.channelCount - 1.0});
        const auto [angleDeg, elevationDeg, inPatientTerms] = poseOf(scan, session.geometry());
        angle.setSenses(inPatientTerms ? angleSenses() : QStringList());
        elevation.setSenses(inPatientTerms ? elevationSenses() : QStringList());
        if (inPatientTerms) {
            // RAO 180 is LAO 180, and a slider that is dragged to that end must stay there.
            angle.show(angleDeg == 180 && angle.slider->isSliderDown() && angle.slider->value() < 0 ? -180 : angleDeg,
                       {-180, 180});
        } else if (session.showsScan()) {
            showAmongMeasured(angle, angleDeg, scan.anglesDeg);
        } else {
            angle.show(angleDeg == 360 ? 360 : wrappedDeg(angleDeg), {0, 360});
        }
        elevation.show(elevationDeg, {-90, 90});
        elevation.setVisible(!session.showsScan());
        elevation.setEnabled(session.state().scan.beam.kind != BeamKind::Fan);
        slice.show(static_cast<double>(scan.slice),
                   {0, static_cast<double>(session.volume().size()[scan.rotationAxis] - 1)});
    };
    observe(session, this, [=, throttle = new Throttle(this)] {
        showPlaying();
        throttle->run(showPositions);
    });
}

} // namespace raysum
