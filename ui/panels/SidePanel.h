#pragma once

#include "ui/model/Session.h"

#include <QTabWidget>

namespace raysum {

/// The pages of controls beside the views.
class SidePanel : public QTabWidget {
    Q_OBJECT

public:
    explicit SidePanel(Session& session);

    /// "view", "scanner", "measure" or "volume".
    void showPage(const QString& id);

private:
    void addPage(const QString& id, const QString& title, const std::vector<QWidget*>& groups);
};

} // namespace raysum
