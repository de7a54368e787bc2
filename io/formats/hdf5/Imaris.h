#pragma once

#include "io/ImageReader.h"
#include "io/formats/hdf5/Hdf5File.h"

namespace raysum::hdf5 {

/// One resolution of an Imaris file, which has a dataset for each channel of each time point.
struct ImarisLevel {
    std::string path; ///< Of its group.
    int channelCount = 1;
    std::vector<Dataset> frames; ///< The channel runs fastest.
};

/// The finest first. None unless every time point has every channel.
std::vector<ImarisLevel> imarisLevels(const std::vector<Dataset>& datasets);

using DatasetOpener = std::function<std::unique_ptr<ImageReader>(const Dataset&)>;

/// Takes the warnings and the number of series from `ofFile`. Each dataset is opened when it is read.
std::unique_ptr<ImageReader> openImaris(Hdf5File& file, const ImarisLevel& level, const ImageInfo& ofFile,
                                        DatasetOpener open);

} // namespace raysum::hdf5
