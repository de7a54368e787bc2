#pragma once

#include "ui/model/Session.h"

#include <QScrollArea>

namespace raysum {

/// The column of controls beside the views.
class SidePanel : public QScrollArea {
public:
    explicit SidePanel(Session& session);
};

} // namespace raysum
