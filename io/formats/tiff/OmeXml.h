#pragma once

#include "core/image/Axis.h"
#include "io/FrameAxes.h"

#include <QString>

#include <map>
#include <optional>
#include <vector>

namespace raysum::tiff {

/// A place or a size along the axes that run across pages.
struct OmeIndex {
    std::int64_t z = 0;
    std::int64_t channel = 0;
    std::int64_t time = 0;
};

/// A TiffData element: pages that hold consecutive planes.
struct OmeRun {
    OmeIndex first;
    std::int64_t firstPage = 0;
    std::optional<std::int64_t> count; ///< None for all pages of the file.
    QString fileName;
    QString fileId;
};

struct OmeImage {
    QString name;
    QString order; ///< Such as "XYZCT".
    std::int64_t width = 0;
    std::int64_t height = 0;
    OmeIndex size;
    PerAxis<double> step;
    PerAxis<QString> unit;
    std::vector<OmeRun> runs;
    std::vector<ChannelInfo> channels;
    std::optional<double> timeStepS;
    std::map<int, double> timesS; ///< For each time point, that of its earliest plane.
};

struct OmeDocument {
    QString fileId;
    QString metadataFile; ///< Where the images are described, if not here.
    std::vector<OmeImage> images;
};

/// Throws Error for XML that is damaged, and for sizes that make no sense.
OmeDocument parseOme(const QString& xml);

} // namespace raysum::tiff
