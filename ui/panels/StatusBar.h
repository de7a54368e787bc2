#pragma once

#include "ui/model/Session.h"

#include <QStatusBar>
#include <QTimer>

class QLabel;
class QProgressBar;

namespace raysum {

/// Names the device, the display path and the last projection's time, and shows long work with a way to cancel it.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    explicit StatusBar(Session& session);

private:
    void showDevice();
    void showActivity();

    Session& m_session;
    QLabel* m_device;
    QWidget* m_activity;
    QLabel* m_activityTitle;
    QProgressBar* m_progress;
    QTimer m_poll;
};

} // namespace raysum
