#pragma once

#include "core/display/DisplaySettings.h"

#include <QMap>
#include <QStringList>

namespace raysum {

/// What the viewer remembers from one run to the next.
struct Preferences {
    Theme theme = Theme::Dark;
    QStringList recentFiles; ///< The newest first.
    QString folder;          ///< Where file dialogs start.
    QByteArray geometry;
    QByteArray rows;
    QByteArray columns;
    QMap<QString, QString> saveFormats; ///< The extension that was last used, by the title of its dialog.
    QString rawLayout;                  ///< The last one that was chosen, as --raw takes it.
    bool exportsUpright = false;
    QStringList screenshot; ///< The last choices in its dialog, as options: NAME=VALUE.
    QStringList movie;

    void addRecentFile(const QString& path);
    bool operator==(const Preferences&) const = default;
};

/// What cannot be read keeps its default.
Preferences loadPreferences();
void savePreferences(const Preferences& preferences);

} // namespace raysum
