#pragma once

#include "core/compute/Progress.h"
#include "core/image/Vec3.h"
#include "io/itk/ItkMorphology.h"

namespace raysum {

/// Above this there is bone, metal and the shell of a table, but no skin.
inline constexpr double denseHu = 200;

/// A CT in cells of a few mm.
struct CoarseCt {
    Vec3 cellMm;
    Axis axial = Axis::Z; ///< From the feet to the head.
    double scale = 1;     ///< Of the method's sizes: less than 1 for a subject that is much smaller than a person.
    /// Of the values between -1100 and 0, so that a thin shell of metal does not fill its cell.
    std::vector<float> meanHu;
    BinaryImage dense; ///< The cells with any voxel above `denseHu`.
};

struct PatientMask {
    BinaryImage patient;  ///< With enclosed air, and with a cell to spare around the skin.
    BinaryImage interior; ///< What lies well beneath the skin.
    BinaryImage hardware; ///< Cells whose dense voxels belong to something outside, such as a table in contact.
};

/// Throws Error if there is nothing thick enough to be a patient.
PatientMask findPatient(const CoarseCt& ct, const Progress& progress);

} // namespace raysum
