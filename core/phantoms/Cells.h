#pragma once

#include "core/phantoms/Phantoms.h"

namespace raysum::phantom {

/// A uint16 time lapse of fluorescent cells, which drift while the middle one divides. It has a quarter as many slices
/// as rows and columns, twice as far apart, as a confocal stack might.
Array cells(std::int64_t size, int frame, const Progress& progress);

Vec3 cellsSpacingMm(std::int64_t size);

PhantomFrames cellsFrames();

} // namespace raysum::phantom
