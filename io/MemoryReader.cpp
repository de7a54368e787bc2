#include "io/MemoryReader.h"

#include <cstring>

namespace raysum {

ImageInfo headerOfVolume(const Volume& volume) {
    const ImageGeometry& geometry = volume.geometry;
    return {.size = geometry.size,
            .type = volume.type,
            .rescale = volume.rescale,
            .padding = volume.padding,
            .spacingMm = {geometry.statedSpacingMm(Axis::X), geometry.statedSpacingMm(Axis::Y),
                          geometry.statedSpacingMm(Axis::Z)},
            .originMm = geometry.positionKnown ? std::optional(geometry.originMm) : std::nullopt,
            .direction = geometry.direction,
            .relatesToPatient = geometry.relatesToPatient,
            .hounsfield = volume.hounsfield};
}

void MemoryReader::readSlices(Frame /*frame*/, IndexRange slices, std::byte* voxels) {
    const std::int64_t sliceBytes = header().bytesPerSlice();
    std::memcpy(voxels, m_voxels.bytes() + slices.begin * sliceBytes, slices.count() * sliceBytes);
}

} // namespace raysum
