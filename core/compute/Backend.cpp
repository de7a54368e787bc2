#include "core/compute/Backend.h"

#include "core/compute/HostImage.h"

namespace raysum {

UploadedVolume uploadVolume(Backend& backend, const Volume& volume, const Progress& progress) {
    return {volume.info(), backend.prepareVolume(std::make_shared<HostImage>(volume.voxels), progress)};
}

UploadedVolume maskVolume(Backend& backend, const UploadedVolume& volume, const Selection& selection,
                          const Progress& progress, PaddingRule padding) {
    const bool keepsPadding = padding == PaddingRule::AsStored || !volume.padding;
    if (selection == Selection() && keepsPadding) {
        return volume;
    }
    UploadedVolume masked = volume;
    masked.padding = keepsPadding ? std::nullopt : volume.padding;
    masked.voxels = backend.mask(masked, selection, progress);
    masked.type = masked.voxels->type();
    masked.padding = keepsPadding ? volume.padding : std::nullopt;
    return masked;
}

} // namespace raysum
