#pragma once

#include "ui/model/Session.h"

#include <QTabWidget>

class QScrollArea;

namespace raysum {

/// The pages of controls beside the views. A measured scan has one page of its own.
class SidePanel : public QTabWidget {
    Q_OBJECT

public:
    explicit SidePanel(Session& session);

    /// "view", "scanner", "measure" or "volume".
    void showPage(const QString& id);

private:
    void followSource();

    Session& m_session;
    QWidget* m_contrast; ///< It moves between the View page and the Scan page.
    std::vector<QScrollArea*> m_volumePages;
    QWidget* m_lastVolumePage = nullptr;
    QScrollArea* m_scanPage = nullptr; ///< Made for the first scan.
};

} // namespace raysum
