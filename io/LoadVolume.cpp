#include "io/LoadVolume.h"

#include "io/FormatRegistry.h"
#include "io/VolumeLoader.h"
#include "io/formats/points/PointFile.h"

namespace raysum {

Volume loadVolume(const SourceSettings& source, const Progress& progress, const SliceReadyCallback& observer) {
    return loadStamped(source, progress, observer).volume;
}

std::vector<std::string> volumeFilePatterns() {
    std::vector<std::string> patterns;
    for (const Format& format : volumeFormats()) {
        patterns.insert(patterns.end(), format.filePatterns.begin(), format.filePatterns.end());
    }
    std::ranges::copy(pointFilePatterns(), std::back_inserter(patterns));
    return patterns;
}

} // namespace raysum
