#pragma once

#include "core/options/SourceOptions.h"
#include "core/work/Progress.h"
#include "io/reading/ByteStream.h"
#include "io/reading/VolumeReader.h"

namespace raysum {

/// A kind of volume file. A new one needs a file that defines it, a line below, and a place in volumeFormats().
struct Format {
    std::string_view name;
    std::vector<std::string> filePatterns;
    bool (*recognises)(const FileStart& start);
    std::unique_ptr<VolumeReader> (*open)(const Path& file, const SourceOptions& options, const Progress& progress);

    /// For formats that keep slices in files of their own. Returns null for a folder that has none of them.
    std::unique_ptr<VolumeReader> (*openFolder)(const Path& folder, const SourceOptions& options,
                                                const Progress& progress) = nullptr;
};

Format dicomFormat();
Format metaImageFormat();
Format niftiFormat();
Format nrrdFormat();
Format pictureFormat();
Format tiffFormat();

/// In the order in which they are tried.
std::vector<Format> volumeFormats();

/// Opens a file or a folder as the format that its content shows. Throws Error with the cause.
std::unique_ptr<VolumeReader> openReader(const SourceOptions& options, const Progress& progress);

} // namespace raysum
