#pragma once

#include "operations/settings/OptionList.h"

namespace raysum {

/// The part of the volume that the window measures.
enum class Region : std::uint8_t { Volume, Slab, Box };

struct SelectionSettings {
    std::optional<double> above;
    std::optional<double> below;
    std::string maskPath;
    std::optional<Box> box;
    Region region = Region::Volume;
    bool tintOnly = false; ///< The window marks and measures the selection, but projects everything.

    /// Whether there is a threshold or a mask.
    [[nodiscard]] bool selects() const { return above || below || !maskPath.empty(); }

    bool operator==(const SelectionSettings&) const = default;
};

void addOptions(OptionList& list, SelectionSettings& selection);

} // namespace raysum
