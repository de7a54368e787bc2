#pragma once

#include "core/projection/Reducers.h"

namespace raysum::gpu {

/// A ray's samples are reduced in float for at most this many steps, and those runs in double.
/// So a long ray is as accurate as a short one, and GPUs with slow double arithmetic do little of it.
inline constexpr int stepsPerRun = 128;

/// Welford's method in float, on distances from the run's first value. The squares are scaled by a power of two that
/// falls as larger ones come, as in LAPACK's norms, so that they neither overflow nor vanish.
class RunningDeviation {
public:
    static constexpr bool skipsMissing = true;

    __device__ void add(float value) {
        if (isMissing(value)) {
            return;
        }
        m_first = m_count > 0 ? m_first : value;
        m_count += 1;
        const float share = __fdividef(1, m_count);
        const float distance = (value - m_first) - m_mean;
        m_mean += distance * share;
        while (std::abs(distance * m_scale) > 0x1p40F && m_scale > 0x1p-100F) {
            m_scale *= 0x1p-40F;
            m_squares *= 0x1p-80F;
        }
        m_squares += (distance * m_scale) * (distance * m_scale) * (1 - share);
    }

    __device__ operator StdDev() const { // NOLINT(*-explicit-*): StdDev::merge() takes it as it takes other runs
        const double unit = 1 / m_scale;
        return {.first = double{m_first} + m_mean, .count = m_count, .squares = m_squares * unit * unit};
    }

private:
    float m_first = 0;
    float m_count = 0;
    float m_mean = 0;
    float m_squares = 0;
    float m_scale = 0x1p100F;
};

/// What takes a run of a reducer's samples.
template <Reducer R>
using RunOf = std::conditional_t<std::is_same_v<R, StdDev>, RunningDeviation, typename R::Run>;

} // namespace raysum::gpu
