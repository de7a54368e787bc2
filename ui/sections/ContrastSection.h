#pragma once

#include "ui/sections/HistogramFeed.h"

namespace raysum {

/// The window and the colours of the active view.
class ContrastSection : public Section {
    Q_OBJECT

public:
    explicit ContrastSection(Session& session);

private:
    void addTargets();
    void addWindow();
    void addAutomatics();
    void addShading();
    void showWindow();
    void applyCtPreset(const Interval& window);

    [[nodiscard]] ViewName target() const { return m_session.activePicture(); }
    [[nodiscard]] const Look& look() const { return m_session.options().look(target()); }
    [[nodiscard]] const Picture* picture() const { return m_session.pictures().picture(pictureKindOf(target())); }
    [[nodiscard]] Interval shownWindow() const;

    Session& m_session;
    RangeBar* m_histogram = nullptr;
    NumberBox* m_level = nullptr;
    NumberBox* m_width = nullptr;
    HistogramFeed m_feed;
};

} // namespace raysum
