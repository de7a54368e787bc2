#pragma once

#include "core/display/DisplaySettings.h"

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
    QStringList screenshot; ///< The last choices in its dialog, as options: NAME=VALUE.
    QStringList movie;

    void addRecentFile(const QString& path);
    bool operator==(const Preferences&) const = default;
};

/// What cannot be read keeps its default.
Preferences loadPreferences();
void savePreferences(const Preferences& preferences);

} // namespace raysum
