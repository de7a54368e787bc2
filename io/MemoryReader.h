#pragma once

#include "core/image/Volume.h"
#include "io/ImageReader.h"

namespace raysum {

ImageInfo headerOfVolume(const Volume& volume);

/// Reads voxels that are in memory already, such as a phantom's.
class MemoryReader final : public ImageReader {
public:
    MemoryReader(ImageInfo header, Array voxels) : ImageReader(std::move(header)), m_voxels(std::move(voxels)) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override;

private:
    Array m_voxels;
};

} // namespace raysum
