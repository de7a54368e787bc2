#pragma once

#include "core/HostDevice.h"
#include "core/projection/ProjectionRequest.h"

#include <cmath>

namespace raysum {

/// Whether a mode adds up value * mm. An X-ray does, and takes the transmission() of whole rays last of all.
constexpr bool integrates(ProjectionMode mode) {
    return mode == ProjectionMode::Integral || mode == ProjectionMode::Xray;
}

/// The law of Beer and Lambert.
template <typename Real>
RAYSUM_HOST_DEVICE Real transmission(Real integral, double muPerMm) {
    return std::exp(static_cast<Real>(-muPerMm * integral));
}

/// Turns an X-ray's integrals into its values. Leaves those of other modes as they are.
void finishXray(const Reduction& reduction, Array& values);

} // namespace raysum
