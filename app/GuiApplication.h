#pragma once

#include <QApplication>

#include <functional>
#include <memory>

namespace raysum {

/// Whether the environment says where a window could open.
bool namesDisplay();

/// Qt cannot go on after a failed connection. So then `failed` runs, and the program ends with the status that it
/// gives.
std::unique_ptr<QApplication> connectToDisplay(std::function<int()> failed);

/// Connects to the display. Throws Error where there is none, or it has no usable OpenGL.
std::unique_ptr<QApplication> startGui();

} // namespace raysum
