#pragma once

#include "ui/model/Session.h"

#include <QWidget>

namespace raysum {

/// The time slider with its own Play button. It is hidden for a source with one time point.
class TimeBar : public QWidget {
    Q_OBJECT

public:
    explicit TimeBar(Session& session);
};

} // namespace raysum
