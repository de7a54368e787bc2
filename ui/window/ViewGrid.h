#pragma once

#include "ui/views/View.h"
#include "ui/window/Preferences.h"

#include <QSplitter>

namespace raysum {

/// `name` is any but the whole window.
std::unique_ptr<View> makeView(Session& session, ViewName name);

/// The four views, two by two, with dividers to drag; or the maximised one alone. The reconstruction and the
/// Fourier view share the slice's cell. Where some of the four are hidden, the rest share their room.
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
    void shareRoom();

    Session& m_session;
    std::map<ViewName, View*> m_views;
    std::optional<ViewName> m_maximized;
    std::vector<ViewName> m_shown{cells.begin(), cells.end()};
    /// Of the rows and of the columns, while some of the four are hidden.
    std::optional<std::pair<QByteArray, QByteArray>> m_gridLayout;
};

} // namespace raysum
