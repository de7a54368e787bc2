#pragma once

#include "ui/rendering/ImageDrawState.h"

#include <functional>

class vtkRenderer; // NOLINT(cppcoreguidelines-virtual-class-destructor): VTK counts references

namespace raysum {

/// Adds a prop that draws `drawState`, which must outlive the renderer, from a float texture for each layer.
/// `interopFailed` is called when pixels on the device cannot be brought into their texture.
void addImageQuadProp(vtkRenderer& renderer, const ImageDrawState& drawState, std::function<void()> interopFailed);

} // namespace raysum
