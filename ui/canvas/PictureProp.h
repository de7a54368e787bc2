#pragma once

#include "ui/canvas/Stage.h"

#include <functional>

class vtkRenderer; // NOLINT(cppcoreguidelines-virtual-class-destructor): VTK counts references

namespace raysum {

/// Adds a prop that draws `stage`, which must outlive the renderer, from a float texture.
/// `interopFailed` is called when pixels on the device cannot be brought into that texture.
void addPictureProp(vtkRenderer& renderer, const Stage& stage, std::function<void()> interopFailed);

} // namespace raysum
