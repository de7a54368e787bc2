#pragma once

#include "core/reconstruction/Fbp.h"
#include "gpu/runtime/BufferPool.h"

namespace raysum::gpu {

/// A call borrows room for the slice and for some rows of the sinogram. Throws DeviceError, as does the result.
std::unique_ptr<BackProjector> makeCudaBackProjector(BufferPool pool);

} // namespace raysum::gpu
