#pragma once

#include "operations/settings/ViewerSettings.h"

#include <QString>

namespace raysum {

/// Some options of the viewer, and a few sets of values for them.
struct LessonControl {
    struct Choice {
        QString text;
        std::vector<OptionText> options; ///< Those that it leaves out take their defaults.
    };

    QString label;
    std::vector<Choice> choices;

    /// The choice that `options`, which are all those of a state, agree with.
    [[nodiscard]] std::optional<std::size_t> chosenIn(const std::vector<OptionText>& options) const;
    [[nodiscard]] ViewerState withChoice(const ViewerState& state, std::size_t choice) const;

private:
    [[nodiscard]] bool sets(const OptionText& option) const;
};

/// A saved view with a text that explains it.
struct Lesson {
    QString title;
    QString text;
    QString page; ///< Of the side panel.
    bool plays = false;
    ViewerState state;
    std::vector<LessonControl> controls;
};

/// Those in resources/lessons, in the order of their names.
std::vector<Lesson> readLessons();

} // namespace raysum
