#pragma once

#include "core/HostDevice.h"

#include <cmath>

namespace raysum {

/// The Beer-Lambert law.
template <typename Real>
RAYSUM_HOST_DEVICE Real transmission(Real integral, double muPerMm) {
    return std::exp(static_cast<Real>(-muPerMm * integral));
}

} // namespace raysum
