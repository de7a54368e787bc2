#pragma once

#include "core/phantoms/Voxelizer.h"

/// What the head's components are made of, in Hounsfield units.
namespace raysum::phantom {

namespace hu {
inline constexpr float air = -1000;
inline constexpr float fat = -95;
inline constexpr float fluid = 6;
inline constexpr float whiteMatter = 26;
inline constexpr float grayMatter = 50;
inline constexpr float muscle = 55;
inline constexpr float lens = 110;
inline constexpr float bloodWithContrast = 300;
inline constexpr float marrow = 700;
inline constexpr float compactBone = 1700;
inline constexpr float dentine = 1900;
inline constexpr float enamel = 2900;
inline constexpr float metal = 8000;
} // namespace hu

Material uniform(float value);
Material coated(float coat, float thicknessMm, float core);

/// Skin over fat over muscle.
float flesh(const VoxelSample& sample);

/// A compact shell round spongy marrow, which in the vault is the diploe.
float bone(const VoxelSample& sample);

float airCells(const VoxelSample& sample);

/// Folded grey matter over white, in a film of fluid.
float brain(const VoxelSample& sample);

} // namespace raysum::phantom
