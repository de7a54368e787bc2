#include "core/compute/Backend.h"

#include "core/compute/HostImage.h"

namespace raysum {

UploadedVolume uploadVolume(Backend& backend, const Volume& volume, const Progress& progress) {
    return {volume.info(), backend.prepareVolume(std::make_shared<HostImage>(volume.voxels), progress)};
}

UploadedVolume maskVolume(Backend& backend, const UploadedVolume& volume, const Selection& selection,
                          const Progress& progress) {
    UploadedVolume masked = volume;
    if (selection != Selection()) {
        masked.voxels = backend.mask(volume, selection, progress);
        masked.type = masked.voxels->type();
    }
    return masked;
}

} // namespace raysum
