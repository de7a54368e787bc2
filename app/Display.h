#pragma once

#include <QApplication>

#include <memory>

namespace raysum {

/// Connects to the display. Throws Error where there is none, or it has no usable OpenGL.
std::unique_ptr<QApplication> startGui();

} // namespace raysum
