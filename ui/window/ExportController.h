#pragma once

#include "operations/settings/CommandLineWriter.h"
#include "ui/window/MainWindow.h"

namespace raysum {

/// Everything that leaves the window: screenshots, movies, values, commands and saved views.
class ExportController : public QObject {
    Q_OBJECT

public:
    explicit ExportController(MainWindow& window);

    void askForScreenshot();
    void askForMovie();

    /// The active view, at its size on the screen.
    void copyScreenshot();
    void askToExportValues(ViewName view);
    void copyValuesCommand(ViewName view);
    /// What `convert` and `project --keep-dims` write.
    void askToExportVolume();
    void askToExportProjectionInWorld();
    /// What `project --save-geometry` writes.
    void askToExportViewGeometry();
    void askToSaveView();
    /// Both are of the whole volume of a measured scan.
    void askToReconstructToFile();
    void copyReconstructCommand();

private:
    /// Says so if the volume is in no file, which a command or a saved view could name.
    [[nodiscard]] bool refusesUnsavedVolume() const;
    [[nodiscard]] ViewerSettings currentSettings(const std::string& output) const;
    [[nodiscard]] CommandInvocation captureCommand(Command command, const CaptureSettings& capture,
                                                   const std::string& path) const;
    /// Without a path it goes to the clipboard.
    void takeScreenshot(const CaptureSettings& capture, const std::string& path);
    void makeMovie(const CaptureSettings& capture, const std::string& path);
    void exportImage(ViewName view, const std::string& path, bool keepsDimensions);
    void copyCommand(const CommandInvocation& invocation);
    [[nodiscard]] QString suggestedName(const QString& ending) const;
    [[nodiscard]] std::string askForPath(const QString& title, const QString& ending,
                                         const std::vector<std::string>& extensions);

    MainWindow& m_window;
    Session& m_session;
};

} // namespace raysum
