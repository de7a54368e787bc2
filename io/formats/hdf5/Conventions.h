#pragma once

#include "io/formats/hdf5/Hdf5File.h"
#include "io/support/ArrayAxes.h"
#include "io/support/MissingValues.h"

namespace raysum::hdf5 {

// HDF5 says nothing of volumes. These are the attributes and layouts that common writers use.

/// An image of Thermo Fisher's Velox, whose shape is [y, x, frame].
bool isVeloxImage(const Dataset& dataset);

ArrayAxes axesOf(const Dataset& dataset);

/// The size, the geometry and the scale.
ImageInfo describe(Hdf5File& file, const Dataset& dataset);

/// Classic NetCDF has signed integers only, and notes which of them stand for unsigned ones.
bool isMarkedUnsigned(const Node& dataset);

/// By the CF conventions of NetCDF, once `header` has the type and the scale.
MissingValues missingValuesOf(const Node& dataset, const ImageInfo& header);

} // namespace raysum::hdf5
