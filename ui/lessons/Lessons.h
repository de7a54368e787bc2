#pragma once

#include "operations/settings/Options.h"

#include <QString>

namespace raysum {

/// A saved view with something to say.
struct Lesson {
    QString title;
    QString text;
    QString page; ///< Of the side panel.
    bool plays = false;
    Options options;
};

/// Those in resources/lessons, in the order of their names.
std::vector<Lesson> readLessons();

} // namespace raysum
