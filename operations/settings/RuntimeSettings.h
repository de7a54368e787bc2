#pragma once

#include "core/compute/BackendKind.h"
#include "operations/settings/OptionList.h"

namespace raysum {

struct RuntimeSettings {
    BackendKind backend = BackendKind::Auto;
    std::optional<std::int64_t> deviceMemoryMib;
    std::optional<std::int64_t> cacheMib; ///< For the time points of a series.

    bool operator==(const RuntimeSettings&) const = default;
};

struct OutputSettings {
    std::string path;
    bool json = false;
    bool upright = false; ///< For the values of `project`.
};

void addOptions(OptionList& list, RuntimeSettings& runtime);
void addOptions(OptionList& list, OutputSettings& output);

} // namespace raysum
