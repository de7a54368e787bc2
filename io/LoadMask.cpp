#include "io/LoadMask.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/VolumeLoader.h"
#include "operations/OpenVolume.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {
namespace {

void requireSameSize(const std::string& path, const Size3& mask, const Size3& volume) {
    if (mask != volume) {
        throw Error(formatted("{}: the mask has {}×{}×{} voxels, but the volume has {}×{}×{}", path, mask.x, mask.y,
                              mask.z, volume.x, volume.y, volume.z));
    }
}

} // namespace

std::shared_ptr<const Volume> loadMask(const std::string& path, const SourceSettings& ofVolume, const Volume& volume,
                                       const Progress& progress) {
    SourceSettings source{.path = path, .asStored = ofVolume.asStored};
    if (volume.wholeSize && (ofVolume.crop || ofVolume.downsample > 1 || ofVolume.bin > 1)) {
        // Cropping would hide that the two do not match.
        requireSameSize(path, VolumeLoader(source, partOf(progress, {0, 0})).size(), *volume.wholeSize);
    }
    source.crop = ofVolume.crop;
    source.downsample = ofVolume.downsample;
    source.bin = ofVolume.bin;
    source.collisions = Aggregation::Max;
    auto mask = std::make_shared<const Volume>(openSource(source, BackendChoice(), progress).volume);
    requireSameSize(path, mask->size(), volume.size());
    return mask;
}

Selection loadSelection(const Options& options, const Volume& volume,
                        const std::function<void(const std::string&)>& warn) {
    if (options.maskPath.empty()) {
        return selectionOf(options, nullptr);
    }
    auto mask = loadMask(options.maskPath, options.source, volume, ignoreProgress);
    for (const std::string& warning : mask->warnings) {
        warn(formatted("the mask {}: {}", mask->name, warning));
    }
    return selectionOf(options, std::move(mask));
}

} // namespace raysum
