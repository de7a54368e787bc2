#pragma once

#include "core/image/ImageGeometry.h"

#include <string>
#include <vector>

namespace raysum::test {

struct ItkImage {
    unsigned dimension = 0;
    ImageGeometry geometry; ///< Without the flags, which ITK does not have.
    std::string type;       ///< Such as "unsigned_short".
    std::vector<double> values;
};

/// With the ImageIO that the extension names. Throws itk::ExceptionObject.
ItkImage readWithItk(const std::string& path);

} // namespace raysum::test
