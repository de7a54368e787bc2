#include "ui/panels/PlaybackBar.h"

#include "ui/model/ScanActions.h"
#include "ui/widgets/Controls.h"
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

    void show(double value, double most) const {
        const QSignalBlocker blocker(slider);
        slider->setMaximum(qRound(most * stepsPerUnit));
        slider->setValue(qRound(value * stepsPerUnit));
        number->showValue(value, {0, most});
    }
};

SeekSlider addSeekSlider(QHBoxLayout& row, int stretch, const WidgetLabels& labels, int stepsPerUnit,
                         const QString& suffix, const std::function<void(double)>& moved) {
    const SeekSlider seek{makePlainLabel(labels.name), new QSlider(Qt::Horizontal),
                          new NumberBox(labels, stepsPerUnit > 1 ? 1 : 0, suffix, moved),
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

    const SeekSlider angle = addSeekSlider(*row, 3, {"angle", tr("Angle"), tr("The rays' angle (Left, Right)")},
                                           stepsPerDegree, "°", [&session](double angleDeg) {
                                               session.setPlaying(false);
                                               edit::turnTo(session, angleDeg);
                                           });
    const SeekSlider slice =
        addSeekSlider(*row, 2, {"slice", tr("Slice"), tr("The slice, counted from 0 (Up, Down)")}, 1, {},
                      [&session](double index) { edit::goToSlice(session, qRound64(index)); });
    const SeekSlider frame = addSeekSlider(
        *row, 1, {"frame", tr("Frame"), tr("The time point or channel, counted from 0")}, 1, {},
        [&session](double index) { session.change([=](ViewerState& state) { state.source.frame = qRound(index); }); });
    frame.setVisible(false);
    angle.slider->setProperty("mark", "ray");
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
        frame.setVisible(session.document().report().frameCount > 1);
        frame.show(session.state().source.frame, session.document().report().frameCount - 1);
        angle.show(scan.angleDeg == 360 ? 360 : wrappedDeg(scan.angleDeg), 360);
        slice.show(static_cast<double>(scan.slice),
                   static_cast<double>(session.volume().size()[scan.rotationAxis] - 1));
    };
    observe(session, this, [=, throttle = new Throttle(this)] {
        showPlaying();
        throttle->run(showPositions);
    });
}

} // namespace raysum
