#pragma once

#include "ui/window/MainWindow.h"

namespace raysum {

void addMenus(MainWindow& window, Session& session);

} // namespace raysum
