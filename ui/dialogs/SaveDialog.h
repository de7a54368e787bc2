#pragma once

#include <QWidget>

namespace raysum {

/// Asks for a file with one of the extensions, such as ".png". It adds the chosen one to a name that has none, and
/// refuses any other. `suggestion` is a path without an extension. `lastUsed` is the extension to offer first, and gets
/// the one that was taken. Returns nothing if the user cancels.
QString askWhereToSave(QWidget& parent, const QString& title, const QString& suggestion,
                       const std::vector<std::string>& extensions, QString* lastUsed = nullptr);

} // namespace raysum
