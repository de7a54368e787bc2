#pragma once

#include "io/ImageReader.h"
#include "io/SourceSettings.h"
#include "io/support/bytes/Files.h"

namespace raysum {

/// How many bytes a file holds. For a gzip file that is what its end says, which wraps at 4 GiB.
std::int64_t unpackedSize(const Path& file);

/// Throws Error if the file is shorter than the layout.
std::unique_ptr<ImageReader> openRaw(const Path& file, const RawLayout& raw);

/// The .mhd or .nhdr file in the same folder that has `file` as its one data file. One of the same name comes first.
std::optional<Path> headerNaming(const Path& file);

/// Another program's description of `file`, such as scan.vgi beside scan.vol.
std::optional<Path> descriptionBeside(const Path& file);

} // namespace raysum
