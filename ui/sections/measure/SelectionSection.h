#pragma once

#include "ui/sections/HistogramFeed.h"

namespace raysum {

/// The thresholds and the mask that select voxels.
class SelectionSection : public Section {
    Q_OBJECT

public:
    explicit SelectionSection(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void addThreshold(const char* id, const char* valueId, const QString& name,
                      std::optional<double> Options::* threshold);
    void addMask();
    void showHistogram();
    void select(const Session::Edit& edit);

    Session& m_session;
    RangeBar* m_bar;
    HistogramFeed m_feed;
};

} // namespace raysum
