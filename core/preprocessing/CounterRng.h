#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace raysum {

/// Random numbers for one ray, by SplitMix64. The standard library's distributions differ from one library to another.
class CounterRng {
public:
    CounterRng(std::int64_t seed, std::int64_t ray) : m_state(seed) {
        m_state = next() + ray;
        m_state = next();
    }

    double poisson(double mean) {
        if (mean > 50) {
            // A normal number, with the distribution's skew added.
            const double radius = std::sqrt(-2 * std::log(uniform()));
            const double normal = radius * std::cos(2 * std::numbers::pi * uniform());
            return std::max(0.0, std::round(mean + std::sqrt(mean) * normal + (normal * normal - 1) / 6));
        }
        double count = 0;
        double chance = std::exp(-mean);
        double rest = uniform();
        while (rest > chance && chance > 0) {
            rest -= chance;
            chance *= mean / ++count;
        }
        return count;
    }

    /// Above 0, up to 1.
    double uniform() { return static_cast<double>((next() >> 11U) + 1) * 0x1p-53; }

private:
    std::uint64_t next() {
        std::uint64_t bits = m_state += 0x9e3779b97f4a7c15U;
        bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
        return bits ^ (bits >> 31U);
    }

    std::uint64_t m_state;
};

} // namespace raysum
