#pragma once

#include "ui/panels/groups/HistogramUpdater.h"

namespace raysum {

/// The window and the colours of the active view.
class ContrastGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ContrastGroup(Session& session);

private:
    void addTargets();
    void addWindow();
    void addAutomatics();
    void addColorMapping();
    void showWindow();
    void setWindow(const Interval& window);
    void setLogarithmic(bool on);
    void applyCtPreset(const Interval& window);

    [[nodiscard]] ViewName target() const { return m_session.activeImageView(); }
    [[nodiscard]] const DisplaySettings& display() const { return m_session.state().views[target()]; }
    [[nodiscard]] const DisplayImage* displayImage() const {
        return m_session.images().displayImage(imageRoleOf(target()));
    }
    [[nodiscard]] Interval shownWindow() const;
    /// Whether the colours follow the logarithm of the values. A width and a level then say little.
    [[nodiscard]] bool showsLogOfValues() const;

    Session& m_session;
    RangeSlider* m_histogram = nullptr;
    NumberBox* m_level = nullptr;
    NumberBox* m_width = nullptr;
    NumberBox* m_low = nullptr;
    NumberBox* m_high = nullptr;
    QHBoxLayout* m_levelRow = nullptr;
    QHBoxLayout* m_endsRow = nullptr;
    HistogramUpdater m_histogramUpdater;
};

} // namespace raysum
