#pragma once

#include "io/SaveValues.h"

class QIODevice;

namespace raysum {

/// Writes version 1.0 of NumPy's format, which has no place for the spacing.
void writeNpy(QIODevice& file, const Array& values, const ArraySpacingMm& spacingMm);

} // namespace raysum
