#pragma once

#include "ui/views/View.h"
#include "ui/window/Preferences.h"

#include <QSplitter>

namespace raysum {

/// `name` is any but the whole window.
std::unique_ptr<View> makeView(Session& session, ViewName name);

/// The four views, two by two, with dividers to drag; or the maximised one alone.
/// The reconstruction shares the slice's cell.
class ViewGrid : public QSplitter {
    Q_OBJECT

public:
    /// Row by row.
    static constexpr std::array cells{ViewName::Volume, ViewName::Projection, ViewName::Slice, ViewName::Sinogram};

    explicit ViewGrid(Session& session);

    void resetLayout();
    void restoreLayout(const Preferences& preferences);
    void saveLayout(Preferences& preferences) const;

    [[nodiscard]] View& view(ViewName name) const { return *m_views.at(name); }

private:
    [[nodiscard]] QSplitter& row(int index) const { return *static_cast<QSplitter*>(widget(index)); }
    void showViews();

    Session& m_session;
    std::map<ViewName, View*> m_views;
    /// What fills the grid, and whether there is a reconstruction.
    std::pair<ViewName, bool> m_shown{ViewName::Window, false};
};

} // namespace raysum
