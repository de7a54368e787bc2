#pragma once

#include "io/scans/ScanContents.h"
#include "io/support/bytes/Files.h"

namespace raysum::scans {

// A folder that holds flats or darks under their usual names, or in subfolders with such names.

/// None for a folder without any.
std::optional<ScanContents> openScanFolder(const SourceSettings& source, const Progress& progress);

/// Those that openScanFolder() takes as flats and darks.
std::vector<Path> referenceFilesIn(const Path& folder);

/// For a folder that is given as the flats or the darks: those named so, else its pictures that are named as neither.
std::vector<ImageSubset> openReferenceFolder(const std::string& folder, Reference kind, const Progress& progress);

} // namespace raysum::scans
