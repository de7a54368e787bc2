#pragma once

#include "core/volume/Space.h"

#include <optional>
#include <string>

namespace raysum {

/// What to open, and how to read it.
struct SourceOptions {
    std::string path; ///< A file, a folder, or phantom:NAME[:SIZE]; in UTF-8.
    int frame = 0;
    std::optional<int> series;
    std::optional<Vec3> spacingMm;
    bool asStored = false;

    bool operator==(const SourceOptions&) const = default;
};

} // namespace raysum
