#pragma once

#include "operations/scan/ResolvedScan.h"
#include "operations/settings/CommandLineWriter.h"
#include "operations/settings/CommandSettings.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

// `settings` are those of a window that shows a measured scan, with a back end and an output.

/// For the whole volume.
ReconstructSettings reconstructSettingsOf(const ViewerSettings& settings);

/// The command that computes the values of a view. Throws Error where there is none.
CommandInvocation scanValuesCommand(const ViewerSettings& settings, const ResolvedScan& scan, ViewName view);

} // namespace raysum
