#pragma once

#include "core/projection/Result.h"

namespace raysum {

/// A result whose values are in host memory.
class HostResult final : public Result {
public:
    explicit HostResult(Array values) : Result(values.shape(), values.type()), m_values(std::move(values)) {}

    [[nodiscard]] Array values() const override { return m_values; }
    [[nodiscard]] double valueAt(std::int64_t index) const override { return m_values.valueAt(index); }
    [[nodiscard]] Pixels pixels(Memory preferred, int maxSide) const override;

private:
    Array m_values;
};

} // namespace raysum
