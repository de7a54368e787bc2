#pragma once

#include <QSettings>

#include <optional>

namespace raysum {

QSettings openSettings();

/// Takes the lines that are no settings out of the file, and keeps a copy of it as it was.
/// Returns what to tell the user, if anything was wrong.
std::optional<QString> repairSettings();

} // namespace raysum
