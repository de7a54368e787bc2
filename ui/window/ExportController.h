#pragma once

#include "operations/settings/CommandLineWriter.h"
#include "ui/window/MainWindow.h"

namespace raysum {

/// Everything that leaves the window: pictures, values, commands and saved views.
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
    void askToSaveView();

private:
    /// `choice` has the view, the size, the plainness and the output; the rest is the window's.
    [[nodiscard]] CommandInvocation screenshotCall(const ViewerState& choice) const;
    [[nodiscard]] CommandInvocation withBackendInUse(CommandInvocation call) const;
    void takeScreenshot(const ViewerState& choice);
    void makeMovie(const ViewerState& choice);
    void copyCommand(const CommandInvocation& call);
    [[nodiscard]] QString suggestedName(const QString& ending) const;
    [[nodiscard]] std::string askForPath(const QString& title, const QString& ending,
                                         const std::vector<std::string>& extensions);

    MainWindow& m_window;
    Session& m_session;
};

} // namespace raysum
