#pragma once

#include "ui/widgets/Controls.h"

#include <QListWidget>

namespace raysum {

/// A list with a check box in each row, which is as high as its rows, up to a limit.
class CheckList : public QListWidget {
public:
    CheckList(const WidgetLabels& labels, int mostRows);

    /// Keeps the rows that are there, so it may be called while one of them is being changed.
    void setRowCount(int rowCount);

private:
    int m_mostRows;
};

/// What the layers' controls show. They skip the many changes of a drag, which leave it the same.
struct LayerListState {
    LayerSettings settings;
    std::vector<LayerId> layers;
    LayerId selected;
    ColorMapping plainColors;

    bool operator==(const LayerListState&) const = default;
};

/// As observe(), but only for a new volume or another LayerListState.
void observeLayers(Session& session, QWidget* owner, std::function<void()> show);

/// A square of a layer's colour, or of its colour map.
QIcon swatchOf(const ColorMapping& colors);

/// The session's layers. A row's box shows or hides one.
QListWidget* makeLayerList(Session& session);

/// The session's labels. A row's box picks one.
QListWidget* makeLabelList(Session& session, const char* id);

} // namespace raysum
