#pragma once

#include "ui/widgets/Controls.h"

namespace raysum {

/// The figures of the selected voxels, kept up while they are in sight.
class StatisticsGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit StatisticsGroup(Session& session);

protected:
    void showEvent(QShowEvent* event) override;

private:
    struct Question {
        std::shared_ptr<const Volume> volume;
        Selection selection;
        std::optional<Axis> axis;

        bool operator==(const Question&) const = default;
    };

    struct Answer {
        Statistics statistics;
        std::optional<double> rayVarianceTotal;
    };

    void addRegion();
    void addButtons();
    void measure();
    void whenAnswered(std::function<void()> action);
    void showAnswer(const Question& question, const Answer& answer);
    [[nodiscard]] QString tableText(QChar separator) const;
    void exportTable();

    Session& m_session;
    std::vector<QLabel*> m_labels;
    Question m_asked;
    Question m_answered;
    Answer m_answer;
};

} // namespace raysum
