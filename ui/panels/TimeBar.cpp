#include "ui/panels/TimeBar.h"

#include "ui/display/Formatting.h"
#include "ui/model/TimePlayer.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Throttle.h"
#include "ui/window/Theme.h"

#include <QPushButton>
#include <QSlider>

namespace raysum {

TimeBar::TimeBar(Session& session) {
    setObjectName("timeBar");
    auto* play = new QPushButton;
    applyLabels(*play, {"playTime", tr("Play time"), tr("Play or pause the time points (T)")});
    play->setMinimumWidth(fontMetrics().horizontalAdvance(tr("Pause")) + 50);
    play->setFocusPolicy(Qt::TabFocus);
    connect(play, &QPushButton::clicked, this, [&session] { session.setPlayingTime(!session.isPlayingTime()); });

    const auto seek = [&session](double time) {
        session.setPlayingTime(false);
        edit::goToTime(session, qRound(time));
    };
    const WidgetLabels labels{"time", tr("Time"), tr("The time point, counted from 0 (comma, full stop)")};
    QLabel* name = makePlainLabel(labels.name);
    name->setIndent(10);
    auto* slider = new QSlider(Qt::Horizontal);
    applyLabels(*slider, labels);
    slider->setFocusPolicy(Qt::TabFocus);
    slider->setPageStep(1);
    connect(slider, &QSlider::valueChanged, this, seek);
    auto* number = new NumberBox({"timePoint", labels.name, labels.tip}, 0, {}, seek);
    QLabel* realTime = makePlainLabel();
    applyLabels(*realTime, {"realTime", tr("Real time"), tr("The time that the file states")});
    realTime->setFixedWidth(fontMetrics().horizontalAdvance("0000.0 min")); // So that playing lays nothing out.
    auto* rate =
        new NumberBox({"timeRate", tr("Time points a second"), tr("How many time points play in a second")}, 1,
                      tr(" /s"), [&session](double perSecond) {
                          session.change([=](ViewerState& state) { state.views.timePointsPerSecond = perSecond; });
                      });
    for (NumberBox* box : {number, rate}) {
        box->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    }
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(12, 4, 12, 2);
    row->addWidget(play);
    row->addWidget(name);
    row->addWidget(slider, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{number, realTime, makePlainLabel(tr("Rate")), rate}) {
        row->addWidget(part);
    }
    hide();

    const auto showTime = [=, &session] {
        const FrameAxes& axes = session.document().report().frameAxes;
        const int time = std::min(timeOf(session), axes.timeCount - 1);
        const QSignalBlocker blocker(slider);
        slider->setRange(0, axes.timeCount - 1);
        slider->setValue(time);
        number->showValue(time, {0, axes.timeCount - 1.0});
        realTime->setHidden(axes.timesS.empty());
        realTime->setText(timeText(axes, time));
        rate->showValue(session.state().views.timePointsPerSecond, ViewSettings::timeRateLimits);
    };
    observe(session, this, [=, this, &session, throttle = new Throttle(this)] {
        if (const bool isSeries = timeCountOf(session) > 1; isSeries == isHidden()) {
            setVisible(isSeries);
        }
        if (isHidden()) {
            return;
        }
        if (const QString text = session.isPlayingTime() ? tr("Pause") : tr("Play"); play->text() != text) {
            play->setText(text);
            play->setIcon(themedIcon(session.isPlayingTime() ? "pause" : "play"));
        }
        throttle->run(showTime);
    });
}

} // namespace raysum
