#pragma once

#include "core/compute/Progress.h"
#include "io/formats/dicom/DicomFile.h"

namespace raysum::dicom {

using SharedFile = std::shared_ptr<const DicomFile>;

struct Unreadable {
    Path path;
    std::string cause;
};

/// The files of a folder, in natural order.
struct Folder {
    std::vector<SharedFile> images;
    std::vector<Path> empty;
    std::vector<Unreadable> unreadable; ///< Damaged DICOM files, and files that could not be opened.
    std::vector<Path> strays;           ///< Files of other kinds, DICOM's reports among them.
};

/// Whether a file is named DICOMDIR, in one of the spellings that discs have.
bool isDiscIndex(const Path& path);

enum class Depth : std::uint8_t { ThisFolder, WithSubfolders };

/// Reads the headers in parallel. Hidden files and the index of a disc are passed over.
Folder scanFolder(const Path& folder, Depth depth, const Progress& progress);

} // namespace raysum::dicom
