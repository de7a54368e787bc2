#pragma once

#include "ui/widgets/Controls.h"

namespace raysum {

/// The statistics of the selected voxels, kept up to date while they are visible.
class StatisticsGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit StatisticsGroup(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Query {
        std::shared_ptr<const Volume> volume;
        Selection selection;
        std::optional<Axis> axis;

        bool operator==(const Query&) const = default;
    };

    struct Result {
        Statistics statistics;
        std::optional<double> rayVarianceTotal;
    };

    void addRegion();
    void addButtons();
    void measure();
    void runWhenMeasured(std::function<void()> action);
    void showResult(const Query& query, const Result& result);
    [[nodiscard]] QString tableText(QChar separator) const;
    void exportTable();

    Session& m_session;
    std::vector<QLabel*> m_labels;
    Query m_requested;
    Query m_measured;
    Result m_result;
};

} // namespace raysum
