#pragma once

#include "io/ImageWriter.h"
#include "operations/JobContext.h"
#include "operations/scan/ResolvedScan.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

/// What a file of a request's result says about it: its spacing and, for a sinogram, how it was made.
ImageMetadata resultMetadata(const ImageGeometry& volume, const ProjectionRequest& request);

/// Writes the result of `project` or `sinogram`, as values or as a picture.
WrittenImage writeProjection(Command command, const ProjectSettings& settings, const JobContext& job);

/// Writes the projection's view as a line for --geometry. Throws UsageError along an axis and for a fan.
void saveViewGeometry(const std::string& path, const ResolvedScan& scan, const ImageGeometry& volume);

} // namespace raysum
