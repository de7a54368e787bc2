#pragma once

#include "core/work/Progress.h"
#include "io/formats/dicom/File.h"

namespace raysum::dicom {

using SharedFile = std::shared_ptr<const File>;

/// The files of a folder, in natural order.
struct Folder {
    std::vector<SharedFile> images;
    std::vector<Path> unreadable; ///< DICOM files that gave no image, and files that could not be opened.
    std::vector<Path> strays;     ///< Files of other kinds.
};

enum class Depth : std::uint8_t { ThisFolder, WithSubfolders };

/// Reads the headers in parallel. Hidden files and the index of a disc are passed over.
Folder scanFolder(const Path& folder, Depth depth, const Progress& progress);

} // namespace raysum::dicom
