#pragma once

#include "core/phantoms/Solid.h"

/// The head's shapes, in mm: x to the patient's left, y to the back and z up, from a point level with the eyes.
namespace raysum::phantom {

// Skeleton.cpp
Solid vault(); ///< The braincase's outer surface.
Solid cranialCavity();
Solid orbits();
Solid skull();
Solid jaw();
Solid spine();

// Teeth.cpp
Solid toothRoots();
Solid toothCrowns();
Solid filling(); ///< In the first lower molar on the left.

// SoftTissue.cpp
Solid skin();
Solid airways();
Solid sinuses();
Solid mastoids();
Solid ethmoids();
Solid eyeballs();
Solid lenses();
Solid eyeMuscles(); ///< With the optic nerves.
Solid spinalCanal();
Solid brainstem(); ///< With the spinal cord.
Solid deepNuclei();
Solid ventricles(); ///< With the cisterns and fissures, which hold the same fluid.
Solid vessels();

} // namespace raysum::phantom
