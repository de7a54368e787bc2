#pragma once

#include "ui/window/MainWindow.h"

#include <QMenu>

namespace raysum {

// Each adds one menu to the window's bar.

/// Also the buttons in the bar's corner.
void addFileMenu(MainWindow& window);
void addEditMenu(MainWindow& window);
void addViewMenu(MainWindow& window);
void addProjectionMenu(MainWindow& window);
/// It shows only for a measured scan, and for the volume that was reconstructed from one.
void addScanMenu(MainWindow& window);
void addToolsMenu(MainWindow& window);
void addHelpMenu(MainWindow& window);

/// What must be open. A volume that was reconstructed in the window is in no file.
enum class Needs : std::uint8_t { Anything, Volume, VolumeInFile, Scan, VolumeOfScan, ScanOrItsVolume };

/// Adds the entries of one menu, which work only while the session has what they need.
struct MenuBuilder {
    QMenu* menu;
    Session& session;
    Needs needs = Needs::Anything;

    [[nodiscard]] MenuBuilder submenu(const QString& text) const { return {menu->addMenu(text), session, needs}; }
    [[nodiscard]] MenuBuilder needing(Needs other) const { return {menu, session, other}; }
    QAction* add(const QString& text, const QKeySequence& keys, std::function<void()> run) const;

    /// An entry with a tick.
    QAction* add(const QString& text, const QKeySequence& keys, std::function<void()> run,
                 std::function<bool()> isTicked) const;

    /// An entry whose key works only if the control with the focus has no use for it.
    void addWithSpareKey(const QString& text, const QKeySequence& keys, std::function<void()> run) const;
};

/// Runs the entry that has a key as its spare one. Returns whether there is one.
bool useSpareKey(const QMenuBar& bar, const QKeySequence& keys);

} // namespace raysum
