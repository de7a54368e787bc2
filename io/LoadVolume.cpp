#include "io/LoadVolume.h"

#include "core/phantoms/Phantoms.h"
#include "io/VolumeSource.h"
#include "io/formats/Format.h"
#include "io/points/PointFile.h"

namespace raysum {

Volume loadVolume(const SourceOptions& source, const Progress& progress, const SliceObserver& observer) {
    const double opened = isPhantom(source.path) ? 0.9 : 0.1;
    VolumeSource volume(source, partOf(progress, {0, opened}));
    return volume.read({0, volume.size().z}, partOf(progress, {opened, 1}), observer);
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
