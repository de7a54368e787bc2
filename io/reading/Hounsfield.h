#pragma once

#include "core/volume/Volume.h"

namespace raysum {

/// Whether the values have the signature of a CT: a peak of air or lung near -1000, and some matter above it.
bool looksLikeHounsfield(const Volume& volume);

} // namespace raysum
