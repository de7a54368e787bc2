#pragma once

#include "io/ImageReader.h"
#include "io/itk/ItkAdapter.h"
#include "io/itk/ItkMorphology.h"
#include "io/support/bytes/Files.h"

namespace raysum {

// These load the module with ITK on first use. They throw Error if it is missing, and for a file in a zip.

std::unique_ptr<ItkImage> openWithItk(ItkFormat format, const Path& path);

ItkSliceHeader readSliceHeaderWithItk(ItkFormat format, const Path& path);

const ItkMorphology& itkMorphology();

/// Its size and spacing.
ImageInfo gridOf(const ItkHeader& stated);

constexpr Vec3 lpsFromRas(const Vec3& vector) {
    return {-vector.x, -vector.y, vector.z};
}

} // namespace raysum
