#pragma once

#include "io/formats/zarr/ArrayReader.h"

namespace raysum::zarr {

/// Opens one level of an entry of a group's "multiscales". Throws UsageError if it has no such level.
std::unique_ptr<ImageReader> openMultiscale(ImageInfo header, const Path& group, const QJsonObject& multiscale,
                                            int level);

} // namespace raysum::zarr
