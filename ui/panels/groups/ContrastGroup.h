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
    void applyCtPreset(const Interval& window);

    [[nodiscard]] ViewName target() const { return m_session.activeImageView(); }
    [[nodiscard]] const DisplaySettings& display() const { return m_session.state().views[target()]; }
    [[nodiscard]] const DisplayImage* displayImage() const {
        return m_session.images().displayImage(imageRoleOf(target()));
    }
    [[nodiscard]] Interval shownWindow() const;

    Session& m_session;
    RangeSlider* m_histogram = nullptr;
    NumberBox* m_level = nullptr;
    NumberBox* m_width = nullptr;
    HistogramUpdater m_histogramUpdater;
};

} // namespace raysum
