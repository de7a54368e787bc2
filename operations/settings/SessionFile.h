#pragma once

#include "operations/settings/ViewerSettings.h"

class QJsonObject;

namespace raysum {

/// Of the "options" of a saved view. Throws Error.
std::vector<OptionText> optionTexts(const QJsonObject& options);

/// Whether a path is named like a session file, which the window calls a saved view.
bool isSessionFile(const std::string& path);

/// Throws Error.
void saveSession(const std::string& path, const ViewerState& state);

/// Looks for the source and each other file at its old place relative to the view, and then where it was. If it is in
/// neither, the state names where it was. Throws Error.
ViewerState loadSession(const std::string& path);

/// A saved view, and every place where it looks for a file. None for an empty path.
std::vector<InputFile> filesOfSession(const std::string& path);

/// Takes from a saved state what would work against the options of a command line, before those are applied.
void dropOverridden(ViewerState& state, const std::vector<OptionText>& given);

} // namespace raysum
