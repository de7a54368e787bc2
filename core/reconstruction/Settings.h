#pragma once

#include <cstdint>
#include <optional>

namespace raysum {

enum class Filter : std::uint8_t { Ramp, SheppLogan, Hann, None };

/// What goes wrong in a scanner, between the rays and the reconstruction.
struct Faults {
    std::optional<double> photons; ///< Sent along each ray. Without a count there is no noise.
    std::int64_t seed = 1;
    std::optional<std::int64_t> deadBin;

    bool operator==(const Faults&) const = default;
};

} // namespace raysum
