#include "io/LoadVolume.h"

#include "core/phantoms/Phantoms.h"
#include "io/FormatRegistry.h"
#include "io/VolumeLoader.h"
#include "io/formats/points/PointFile.h"

namespace raysum {

LoadedVolume loadVolume(const SourceSettings& source, const Progress& progress, const SliceReadyCallback& observer) {
    const double opened = isPhantom(source.path) || source.removesTable ? 0.9 : 0.1;
    VolumeLoader loader(source, partOf(progress, {0, opened}));
    return {loader.read({0, loader.size().z}, partOf(progress, {opened, 1}), observer), loader.report()};
}

ImageGeometry openedGeometry(const ImageGeometry& stored, const SourceSettings& source) {
    ImageGeometry whole = stored;
    for (const Axis axis : allAxes) {
        if (source.spacingMm) {
            whole.setSpacing(axis, (*source.spacingMm)[axis]);
        }
    }
    return whole.cropped(source.crop.value_or(wholeBox(whole.size)))
        .binned({source.downsample, source.downsample, source.downsample});
}

ImageGeometry binnedGeometry(const ImageGeometry& stored, const SourceSettings& source) {
    return openedGeometry(stored, source).binned({source.bin, source.bin, source.bin});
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
