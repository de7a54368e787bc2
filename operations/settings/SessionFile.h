#pragma once

#include "operations/settings/ViewerSettings.h"

namespace raysum {

/// Whether a path is named like a session file, which the window calls a saved view.
bool isSessionFile(const std::string& path);

/// Throws Error.
void saveSession(const std::string& path, ViewerState state);

/// Looks for the source where it was, and then at its old place relative to the file. If it is in neither, the state
/// names where it was. Throws Error.
ViewerState loadSession(const std::string& path);

/// Takes from a saved state what would work against the options of a command line, before those are applied.
void dropOverridden(ViewerState& state, const std::vector<OptionText>& given);

} // namespace raysum
