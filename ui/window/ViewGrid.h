#pragma once

#include "ui/views/View.h"

#include <QSplitter>

namespace raysum {

/// `name` is one of the four views.
std::unique_ptr<View> makeView(Session& session, ViewName name);

/// The four views, two by two, with dividers to drag.
class ViewGrid : public QSplitter {
    Q_OBJECT

public:
    explicit ViewGrid(Session& session);

    [[nodiscard]] View& view(ViewName name) const { return *m_views.at(name); }

private:
    std::map<ViewName, View*> m_views;
};

} // namespace raysum
