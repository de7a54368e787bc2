#pragma once

#include "ui/panels/groups/HistogramUpdater.h"

namespace raysum {

/// The window and the colours of the active view, for the selected layer.
class ContrastGroup : public PanelGroup {
    Q_OBJECT

public:
    explicit ContrastGroup(Session& session);

private:
    void addLayerName();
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
    [[nodiscard]] const Layer& layer() const;
    [[nodiscard]] const DisplayImage* displayImage() const;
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
