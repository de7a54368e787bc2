#pragma once

#include "ui/model/Session.h"

#include <QWidget>

namespace raysum {

/// Play, the angle and the slice: the controls under the views.
class PlaybackBar : public QWidget {
    Q_OBJECT

public:
    explicit PlaybackBar(Session& session);
};

} // namespace raysum
