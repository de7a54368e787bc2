#include "io/LoadVolume.h"

#include "io/VolumeSource.h"
#include "io/formats/Format.h"
#include "io/points/PointFile.h"

namespace raysum {

Volume loadVolume(const SourceOptions& source, const Progress& progress, const SliceObserver& observer) {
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
