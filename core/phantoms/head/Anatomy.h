#pragma once

#include "core/phantoms/SignedDistance.h"

/// The head's shapes, in mm: x to the patient's left, y to the back and z up, from a point level with the eyes.
namespace raysum::phantom {

// Skeleton.cpp
SignedDistance vault(); ///< The braincase's outer surface.
SignedDistance cranialCavity();
SignedDistance orbits();
SignedDistance skull();
SignedDistance jaw();
SignedDistance spine();

// Teeth.cpp
SignedDistance toothRoots();
SignedDistance toothCrowns();
SignedDistance filling(); ///< In the first lower molar on the left.

// SoftTissue.cpp
SignedDistance skin();
SignedDistance airways();
SignedDistance sinuses();
SignedDistance mastoids();
SignedDistance ethmoids();
SignedDistance eyeballs();
SignedDistance lenses();
SignedDistance eyeMuscles(); ///< With the optic nerves.
SignedDistance spinalCanal();
SignedDistance brainstem(); ///< With the spinal cord.
SignedDistance deepNuclei();
SignedDistance ventricles(); ///< With the cisterns and fissures, which hold the same fluid.
SignedDistance vessels();

} // namespace raysum::phantom
