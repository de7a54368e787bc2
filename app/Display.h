#pragma once

#include <QApplication>

#include <memory>

namespace raysum {

/// Whether the environment says where a window could open.
bool namesDisplay();

/// Connects to the display. Throws Error where there is none, or it has no usable OpenGL.
std::unique_ptr<QApplication> startGui();

} // namespace raysum
