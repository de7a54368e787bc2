#include "core/projection/ValueTransformSpec.h"

namespace raysum {

ValueTransformSpec voxelTransformSpec(const Rescale& rescale, const Reduction& reduction) {
    if (isAdditive(reduction.mode)) {
        return {.rescale = rescale, .background = reduction.background, .boneGain = reduction.boneGain};
    }
    const ModeTraits traits = traitsOf(reduction.mode);
    const double intercept = traits.quantity == Quantity::Dispersion ? 0 : rescale.intercept;
    return {.rescale = {traits.sign * rescale.slope, traits.sign * intercept}, .keepsMissing = true};
}

} // namespace raysum
