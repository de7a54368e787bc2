#pragma once

#include "operations/settings/ViewerSettings.h"

#include <QString>

namespace raysum {

/// A saved view with a text that explains it.
struct Lesson {
    QString title;
    QString text;
    QString page; ///< Of the side panel.
    bool plays = false;
    ViewerState state;
};

/// Those in resources/lessons, in the order of their names.
std::vector<Lesson> readLessons();

} // namespace raysum
