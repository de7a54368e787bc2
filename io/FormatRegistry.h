#pragma once

#include "core/compute/Progress.h"
#include "io/ImageReader.h"
#include "io/SourceSettings.h"
#include "io/support/bytes/ByteStream.h"

namespace raysum {

/// A series or a dataset, as its format finds it.
struct ListedSeries {
    SourceSettings source; ///< Opens this series.
    std::string description;
    Size3 size;
    std::function<std::unique_ptr<ImageReader>()> open; ///< Without a second search. May throw Error.
};

/// A kind of volume file. A new one needs a file that defines it, a line below, and a place in volumeFormats().
struct Format {
    std::string_view name;
    std::vector<std::string> filePatterns;
    bool (*recognises)(const FilePrefix& start);
    std::unique_ptr<ImageReader> (*open)(const Path& file, const SourceSettings& options, const Progress& progress);

    /// For formats that keep slices in files of their own. Returns null for a folder that has none of them.
    std::unique_ptr<ImageReader> (*openFolder)(const Path& folder, const SourceSettings& options,
                                               const Progress& progress) = nullptr;

    /// The series of a file that it recognises, largest first. A format with openFolder() is asked about folders too.
    /// Without it, findAllSeries() opens each --series in turn.
    std::vector<ListedSeries> (*listSeries)(const Path& path, const SourceSettings& options,
                                            const Progress& progress) = nullptr;

    bool hasDatasets = false; ///< --dataset picks one of a file's arrays by its name.
};

Format bioRadFormat();
Format brukerFormat();
Format dicomFormat();
Format geAndSiemensFormat();
Format giplFormat();
Format hdf5Format();
Format legacyVtkFormat();
Format metaImageFormat();
Format mghFormat();
Format mrcFormat();
Format niftiFormat();
Format npyFormat();
Format nrrdFormat();
Format rasterFormat();
Format tiffFormat();
Format vtkImageFormat();
Format zarrFormat();
Format zipFormat();

/// In the order in which they are tried.
std::vector<Format> volumeFormats();

/// Opens a file or a folder as the format that its content shows. Throws Error with the cause.
std::unique_ptr<ImageReader> openReader(const SourceSettings& options, const Progress& progress);

/// At least one series. Throws Error with the cause.
std::vector<ListedSeries> findAllSeries(const SourceSettings& options, const Progress& progress);

/// The files of every series of a source. A folder among them stands for all within it. None if it cannot be opened.
std::vector<Path> filesOfAllSeries(const std::string& source);

} // namespace raysum
