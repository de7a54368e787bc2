#pragma once

#include "ui/lessons/Lessons.h"
#include "ui/model/Session.h"

#include <QWidget>

namespace raysum {

/// The controls that a lesson talks about, each as a row of buttons.
class LessonControls : public QWidget {
    Q_OBJECT

public:
    LessonControls(Session& session, const std::vector<LessonControl>& controls);
};

} // namespace raysum
