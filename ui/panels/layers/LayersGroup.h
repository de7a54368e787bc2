#pragma once

#include "ui/widgets/Controls.h"

namespace raysum {

/// The list of layers, and how the selected one is projected and shown. Hidden while there is one layer.
class LayersGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit LayersGroup(Session& session);

private:
    void addColor();
    void addMode();
    void addOpacity();
    void addButtons();
    void chooseColor(int index);

    [[nodiscard]] LayerId selected() const { return m_session.selectedLayer().id; }

    Session& m_session;
};

/// The channel and the labels that are measured. Hidden while there is no choice.
class MeasuredLayersGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit MeasuredLayersGroup(Session& session);
};

} // namespace raysum
