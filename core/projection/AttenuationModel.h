#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum {

inline constexpr double airHounsfield = -1000;

/// How values become attenuation in an X-ray: mu = muPerMm * max(value - air, 0).
struct AttenuationModel {
    double air = 0;
    double muPerMm = 1;

    bool operator==(const AttenuationModel&) const = default;
};

AttenuationModel hounsfieldAttenuation(double muWaterPerMm);

/// For values of no known unit. It takes the lowest as air, and gives the rest an optical depth of about 2.
AttenuationModel estimateAttenuation(const Volume& volume);

} // namespace raysum
