#pragma once

#include "core/compute/Image.h"

#include <functional>
#include <span>

namespace raysum {

/// An OpenGL buffer registered with CUDA. Its OpenGL context must be current for every call, and when it goes.
class InteropBuffer {
public:
    InteropBuffer() = default;
    virtual ~InteropBuffer() = default;
    InteropBuffer(const InteropBuffer&) = delete;
    InteropBuffer& operator=(const InteropBuffer&) = delete;

    /// The room that an image takes in it. The next one starts where copies run at full speed.
    static constexpr std::size_t bytesFor(const DisplayBuffer& pixels) {
        constexpr std::size_t alignment = 512;
        return (pixels.byteCount() + alignment - 1) / alignment * alignment;
    }

    /// Copies images into it on the device, one after another, without waiting for a running projection.
    /// OpenGL may read the buffer only during `read`. Throws DeviceError, after which the buffer is of no more use.
    virtual void fill(std::span<const DisplayBuffer> devicePixels, const std::function<void()>& read) = 0;
};

/// Null where OpenGL does not run on the CUDA device.
std::unique_ptr<InteropBuffer> tryRegisterBuffer(unsigned glBuffer);

} // namespace raysum
