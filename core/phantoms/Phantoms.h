#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"

namespace raysum {

struct PhantomInfo {
    std::string_view name;  ///< As in phantom:NAME.
    std::string_view title; ///< For menus.
};

std::vector<PhantomInfo> phantoms();

/// Whether a source has the form phantom:NAME[:SIZE].
bool isPhantom(std::string_view source);

/// Throws UsageError for an unknown name or a bad size.
Volume makePhantom(std::string_view source, const Progress& progress);

} // namespace raysum
