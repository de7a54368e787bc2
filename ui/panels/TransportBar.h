#pragma once

#include "ui/model/Session.h"

#include <QWidget>

namespace raysum {

/// Play, the angle and the slice: the controls under the views.
class TransportBar : public QWidget {
    Q_OBJECT

public:
    explicit TransportBar(Session& session);
};

} // namespace raysum
