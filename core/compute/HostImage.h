#pragma once

#include "core/compute/Image.h"

namespace raysum {

/// An image whose values are in host memory.
class HostImage final : public Image {
public:
    explicit HostImage(Array values)
        : Image(values.shape(), values.type(), MemorySpace::Host), m_values(std::move(values)) {}

    [[nodiscard]] Array values() const override { return m_values; }
    [[nodiscard]] double valueAt(std::int64_t index) const override { return m_values.valueAt(index); }
    [[nodiscard]] DisplayBuffer pixels(MemorySpace preferred, int maxSide) const override;

private:
    Array m_values;
};

} // namespace raysum
