// The exports of a measured scan's whole volume.

#include "io/ImageWriter.h"
#include "operations/Reconstruct.h"
#include "operations/scan/ScanCommands.h"
#include "ui/window/ExportController.h"

namespace raysum {

void ExportController::askToReconstructToFile() {
    m_session.pause();
    const std::string path = askForPath(tr("Reconstruct to File"), "volume", valueFileExtensions());
    if (path.empty()) {
        return;
    }
    const auto warn = [session = &m_session](const std::string& warning) {
        QMetaObject::invokeMethod(session,
                                  [=] { session->report(Severity::Warning, QString::fromStdString(warning)); });
    };
    m_session.save(path, [warn, settings = reconstructSettingsOf(currentSettings(path)),
                          backend = m_session.document().backend()](const Progress& progress) {
        writeReconstruction(settings,
                            {.backend = backend, .warn = warn, .step = [&](std::string_view) { return progress; }});
    });
}

void ExportController::copyReconstructCommand() {
    ViewerSettings settings = currentSettings(suggestedName("volume").toStdString() + ".nrrd");
    if (m_session.reconstructedFrom()) {
        settings.state = *m_session.reconstructedFrom();
    }
    copyCommand(invocationOf(Command::Reconstruct, settings.state.source.path, reconstructSettingsOf(settings)));
}

bool ExportController::refusesUnsavedVolume() const {
    if (!m_session.reconstructedFrom()) {
        return false;
    }
    m_session.report(Severity::Warning,
                     tr("this volume is in no file, so no command or saved view can name it. Save it with File > "
                        "Export Values > Volume, and open that file"));
    return true;
}

} // namespace raysum
