#include "ui/window/Preferences.h"

#include "core/Error.h"
#include "core/Format.h"

#include <QFileInfo>
#include <QSettings>

namespace raysum {
namespace {

constexpr int formatVersion = 1;
constexpr qsizetype mostRecentFiles = 10;

QSettings openSettings() {
    return QSettings(QSettings::IniFormat, QSettings::UserScope, "raysum", "raysum");
}

} // namespace

void Preferences::addRecentFile(const QString& path) {
    const QFileInfo file(path);
    recentFiles.removeAll(file.absoluteFilePath());
    recentFiles.prepend(file.absoluteFilePath());
    recentFiles = recentFiles.mid(0, mostRecentFiles);
    folder = file.absolutePath();
}

Preferences loadPreferences() {
    QSettings settings = openSettings();
    QMap<QString, QString> saveFormats;
    settings.beginGroup("saveFormats");
    for (const QString& title : settings.childKeys()) {
        saveFormats[title] = settings.value(title).toString();
    }
    settings.endGroup();
    return {.theme = settings.value("theme") == "light" ? Theme::Light : Theme::Dark,
            .recentFiles = settings.value("recentFiles").toStringList().mid(0, mostRecentFiles),
            .folder = settings.value("folder").toString(),
            .geometry = settings.value("geometry").toByteArray(),
            .rows = settings.value("rows").toByteArray(),
            .columns = settings.value("columns").toByteArray(),
            .saveFormats = saveFormats,
            .rawLayout = settings.value("rawLayout").toString(),
            .exportsUpright = settings.value("exportsUpright").toBool(),
            .screenshot = settings.value("screenshot").toStringList(),
            .movie = settings.value("movie").toStringList()};
}

void savePreferences(const Preferences& preferences) {
    // Keys that a newer Raysum wrote stay in the file, and so does its version.
    QSettings settings = openSettings();
    settings.setValue("version", std::max(formatVersion, settings.value("version").toInt()));
    settings.setValue("theme", preferences.theme == Theme::Light ? "light" : "dark");
    settings.setValue("recentFiles", preferences.recentFiles);
    settings.setValue("folder", preferences.folder);
    settings.setValue("geometry", preferences.geometry);
    settings.setValue("rows", preferences.rows);
    settings.setValue("columns", preferences.columns);
    settings.setValue("rawLayout", preferences.rawLayout);
    settings.setValue("exportsUpright", preferences.exportsUpright);
    for (const QString& title : preferences.saveFormats.keys()) {
        settings.setValue("saveFormats/" + title, preferences.saveFormats[title]);
    }
    settings.setValue("screenshot", preferences.screenshot);
    settings.setValue("movie", preferences.movie);
    settings.sync();
    if (settings.status() == QSettings::AccessError) {
        throw Error(formatted("cannot save the settings in {}: its disk is full, or it is read-only",
                              settings.fileName().toStdString()));
    }
}

} // namespace raysum
