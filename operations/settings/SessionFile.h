#pragma once

#include "operations/settings/Options.h"

namespace raysum {

/// Whether a path is named like a saved view.
bool isSessionFile(const std::string& path);

/// Writes the source and the state of the view, without what belongs to this machine or user. Throws Error.
void saveSession(const std::string& path, Options options);

/// Looks for the source where it was, and then at its old place relative to the view. If it is in neither, the options
/// name where it was. Throws Error.
Options loadSession(const std::string& path);

} // namespace raysum
