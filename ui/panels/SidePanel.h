#pragma once

#include "ui/model/Session.h"

#include <QTabWidget>

namespace raysum {

/// The pages of controls beside the views.
class SidePanel : public QTabWidget {
    Q_OBJECT

public:
    explicit SidePanel(Session& session);

private:
    void addPage(const QString& title, const std::vector<QWidget*>& sections);
};

} // namespace raysum
