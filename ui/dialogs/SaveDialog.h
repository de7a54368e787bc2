#pragma once

#include <QWidget>

namespace raysum {

/// Asks for a file with one of the extensions, such as ".png", and adds the chosen one to a name that has none of them.
/// `suggestion` is a path without an extension. Returns nothing if the user cancels.
QString askWhereToSave(QWidget& parent, const QString& title, const QString& suggestion,
                       const std::vector<std::string>& extensions);

} // namespace raysum
