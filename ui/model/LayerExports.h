#pragma once

#include "operations/settings/CommandLineWriter.h"
#include "ui/model/Session.h"

namespace raysum {

/// The layer whose values an export of a view holds: the selected one, or the active channel where the view has no
/// image of that.
const Layer& exportedLayer(const Session& session, ViewName view);

/// The command that computes those values. `settings` are the session's, with a back end and an output.
CommandInvocation exportedValuesCommand(const Session& session, ViewerSettings settings, ViewName view);

/// Puts the automatic windows that a view shows now into `state`, for each of its layers.
void fixWindows(const Session& session, ViewName view, ViewerState& state);

} // namespace raysum
