#pragma once

#include "core/compute/Image.h"

namespace raysum {

/// An R32F OpenGL texture registered with CUDA. Its OpenGL context must be current for every call, and when it goes.
class InteropTexture {
public:
    InteropTexture() = default;
    virtual ~InteropTexture() = default;
    InteropTexture(const InteropTexture&) = delete;
    InteropTexture& operator=(const InteropTexture&) = delete;

    /// Copies pixels of the texture's size on the device, without waiting for a running projection.
    /// Throws DeviceError.
    virtual void fill(const DisplayBuffer& devicePixels) = 0;
};

/// Null where OpenGL does not run on the CUDA device.
std::unique_ptr<InteropTexture> tryRegisterTexture(unsigned glTexture);

} // namespace raysum
