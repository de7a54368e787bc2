#include "ui/panels/StatusBar.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Throttle.h"

#include <QProgressBar>

namespace raysum {
namespace {

constexpr qint64 longWorkMs = 400;
constexpr int pollMs = 100;
constexpr int noteMs = 6000;

} // namespace

StatusBar::StatusBar(Session& session)
    : m_session(session), m_device(makePlainLabel()), m_activity(new QWidget), m_activityTitle(makePlainLabel()),
      m_progress(new QProgressBar) {
    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 8, 0);
    applyLabels(*m_device, {"device", tr("Device"),
                            tr("Where projections run, how they reach the screen, and how long the last one took")});
    m_device->setProperty("quiet", true);
    m_device->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* cancel = new QToolButton;
    applyLabels(*cancel, {"cancel", tr("Cancel"), tr("Stop this work")});
    cancel->setText(tr("Cancel"));
    m_progress->setFixedSize(140, 12);
    m_progress->setTextVisible(false);
    m_activity->setLayout(rowOf({m_activityTitle, m_progress, cancel}));
    m_activity->layout()->setContentsMargins({});
    m_activity->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    QLabel* readout = makePlainLabel();
    applyLabels(*readout, {"readout", tr("Value under the cursor")});
    readout->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    addWidget(readout, 1);
    connect(&session, &Session::cursorValueChanged, readout,
            [this, readout, throttle = new Throttle(this)](const QString& text) {
                if (!text.isEmpty() && readout->text() != text) {
                    clearMessage();
                }
                throttle->run([=] { readout->setText(text); });
            });
    addPermanentWidget(m_activity);
    addPermanentWidget(m_device);
    setFixedHeight(sizeHint().height()); // Or the views would be resized whenever Cancel appears.
    m_activity->hide();

    m_poll.setInterval(pollMs);
    connect(&m_poll, &QTimer::timeout, this, &StatusBar::showActivity);
    connect(cancel, &QToolButton::clicked, &session, &Session::cancel);
    connect(&session, &Session::workChanged, this, &StatusBar::showActivity);
    connect(&session.images(), &ImageScheduler::changed, this,
            [this, throttle = new Throttle(this)] { throttle->run([this] { showDevice(); }); });
    connect(&session, &Session::reported, this, [this](Severity severity, const QString& message) {
        if (severity == Severity::Note) {
            showMessage(message, noteMs);
        }
    });
}

void StatusBar::showDevice() {
    const DisplayImage* projection = m_session.images().displayImage(ImageRole::Projection);
    if (projection != nullptr) {
        m_device->setText(
            tr("%1 (%2), %3, %4 ms")
                .arg(projection->backend == BackendKind::Cuda ? "CUDA" : "CPU",
                     QString::fromStdString(projection->deviceName), m_session.images().displayPath(),
                     QString::number(projection->projectionMs, 'f', projection->projectionMs < 1 ? 2 : 1)));
    }
}

void StatusBar::showActivity() {
    const auto activity = m_session.activity();
    const bool isLong = activity && activity->elapsedMs >= longWorkMs;
    m_activity->setVisible(isLong);
    if (isLong) {
        m_activityTitle->setText(fontMetrics().elidedText(activity->title, Qt::ElideMiddle, 300));
        m_progress->setMaximum(activity->fractionDone > 0 ? 100
                                                          : 0); // Without a maximum it only shows that it is busy.
        m_progress->setValue(qRound(100 * activity->fractionDone));
    }
    if (m_session.isSettled()) {
        m_poll.stop();
    } else if (!m_poll.isActive()) {
        m_poll.start();
    }
}

} // namespace raysum
