#pragma once

#include "core/image/Volume.h"

#include <QImage>

namespace raysum {

/// A volume's first slice in gray, with automatic contrast and its true aspect, in the middle of a black square.
QImage thumbnailOf(const Volume& volume, int side);

} // namespace raysum
