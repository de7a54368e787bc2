#pragma once

#include "core/options/Setup.h"
#include "ui/model/PictureOrder.h"

namespace raysum {

/// The pictures that the window needs for its state. While it is `playing`, a reconstruction is only part-built.
std::vector<PictureOrder> ordersFor(const Options& options, const Setup& setup, const Volume& volume,
                                    const Selection& selection, bool playing);

} // namespace raysum
