#pragma once

#include "core/compute/Progress.h"
#include "core/projection/ProjectionPlan.h"

namespace raysum {

/// The result of a plan that has a search.
Array searchRays(const ProjectionPlan& plan, const Volume& volume, const Progress& progress);

} // namespace raysum
