#include "io/ImageReader.h"

namespace raysum {

Volume emptyVolume(const ImageInfo& header, const Size3& size) {
    return {.voxels = Array({size.z, size.y, size.x}, header.type),
            .rescale = header.rescale,
            .statedSpacingMm = header.spacingMm,
            .orientation = header.orientation,
            .hounsfield = header.hounsfield.value_or(false),
            .shownInverted = header.shownInverted,
            .frameCount = header.frameCount,
            .seriesCount = header.seriesCount,
            .warnings = header.warnings};
}

} // namespace raysum
