#pragma once

#include "ui/panels/groups/HistogramUpdater.h"

namespace raysum {

/// The thresholds and the mask that select voxels.
class SelectionGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit SelectionGroup(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addThreshold(const char* id, const char* valueId, const QString& name,
                      std::optional<double> SelectionSettings::* threshold);
    void addMask();
    void showHistogram();
    void select(const Session::Edit& edit);

    Session& m_session;
    RangeSlider* m_bar;
    HistogramUpdater m_histogramUpdater;
};

} // namespace raysum
