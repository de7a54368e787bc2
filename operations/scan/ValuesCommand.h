#pragma once

#include "operations/scan/ResolvedScan.h"
#include "operations/settings/CommandLineWriter.h"
#include "operations/settings/CommandSettings.h"
#include "operations/settings/ViewerSettings.h"

namespace raysum {

/// The command that computes the values of one of the window's views, with the settings' back end and output.
CommandInvocation valuesCommand(const ViewerSettings& settings, const ResolvedScan& scan, ViewName view,
                                const SavedLayer& layer = {});

} // namespace raysum
