#pragma once

#include "io/FrameAxes.h"

#include <QJsonObject>

namespace raysum::zarr {

// The names and colours in the attributes of an OME-Zarr image.

/// From "omero".
std::vector<ChannelInfo> channelsOf(const QJsonObject& attributes);

/// From "image-label".
std::vector<StoredSegment> segmentsOf(const QJsonObject& attributes);

} // namespace raysum::zarr
