#pragma once

#include <cstdint>
#include <optional>

namespace raysum {

enum class FilterType : std::uint8_t { Ramp, SheppLogan, Hann, None };

/// What goes wrong in a scanner, between the rays and the reconstruction.
struct ScanArtifacts {
    std::optional<double> photons; ///< Sent along each ray. Without a count there is no noise.
    std::int64_t seed = 1;
    std::optional<std::int64_t> deadColumn;

    bool operator==(const ScanArtifacts&) const = default;
};

} // namespace raysum
