#include "io/ImageReader.h"

namespace raysum {

ImageGeometry ImageInfo::geometry() const {
    ImageGeometry geometry{.size = size,
                           .originMm = originMm.value_or(Vec3()),
                           .direction = originMm || relatesToPatient ? direction : identityOrientation,
                           .positionKnown = originMm.has_value(),
                           .relatesToPatient = relatesToPatient};
    for (const Axis axis : allAxes) {
        geometry.setSpacing(axis, spacingMm[axis]);
    }
    return geometry;
}

Volume emptyVolume(const ImageInfo& header, const Size3& size) {
    return Volume(Array(shapeOf(size), header.type), {.geometry = header.geometry(),
                                                      .rescale = header.rescale,
                                                      .padding = header.padding,
                                                      .hounsfield = header.hounsfield.value_or(false),
                                                      .shownInverted = header.shownInverted});
}

void ChunkedReader::readSlices(Frame frame, IndexRange slices, std::byte* voxels) {
    readBox({frame, {{0, header().size.x}, {0, header().size.y}, slices}}, voxels, ignoreProgress);
}

} // namespace raysum
