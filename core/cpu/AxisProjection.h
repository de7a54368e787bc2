#pragma once

#include "core/projection/Request.h"
#include "core/work/Progress.h"

namespace raysum {

/// The values of `request`, as Int64 where resultType() allows that, or as Float64.
Array projectAlongAxis(const Volume& volume, const AxisRequest& request, ValueType type, const Progress& progress);

} // namespace raysum
