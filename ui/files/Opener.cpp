#include "ui/files/Opener.h"

#include "core/phantoms/Phantoms.h"
#include "io/LoadVolume.h"
#include "io/SavedView.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QPushButton>

namespace raysum {

bool sourceExists(const std::string& source) {
    return isPhantom(source) || QFileInfo::exists(QString::fromStdString(source));
}

Opener::Opener(QWidget& window, Session& session, Preferences& preferences)
    : m_window(window), m_session(session), m_preferences(preferences) {
    connect(&session, &Session::volumeChanged, this, [this] {
        const Options& options = m_session.options();
        if (const std::string& path = options.savedView.empty() ? options.source.path : options.savedView;
            !isPhantom(path)) {
            m_preferences.addRecentFile(QString::fromStdString(path));
        }
    });
}

void Opener::open(const QString& path) {
    if (!isSavedView(path.toStdString())) {
        m_session.open(path);
        return;
    }
    m_session.runFileJob(tr("Opening the view"), [this, path](const Progress&) {
        return [this, options = loadView(path.toStdString())] { openSavedView(options); };
    });
}

void Opener::openSavedView(Options options) {
    if (!sourceExists(options.source.path)) {
        options.source.path = askWhereItIs(QString::fromStdString(options.source.path)).toStdString();
    }
    if (!options.source.path.empty()) {
        m_session.open(options);
    }
}

QString Opener::askWhereItIs(const QString& source) const {
    QMessageBox question(QMessageBox::Question, tr("Find the Volume"), {}, QMessageBox::Cancel, &m_window);
    question.setTextFormat(Qt::PlainText);
    question.setText(tr("This view shows %1, which is no longer there. Where is it now?").arg(source));
    QPushButton* file = question.addButton(tr("Find File…"), QMessageBox::AcceptRole);
    const QPushButton* folder = question.addButton(tr("Find Folder…"), QMessageBox::AcceptRole);
    question.setDefaultButton(file);
    question.exec();
    if (question.clickedButton() == folder) {
        return QFileDialog::getExistingDirectory(&m_window, question.windowTitle(), m_preferences.folder);
    }
    return question.clickedButton() == file ? pickFile(question.windowTitle()) : QString();
}

QString Opener::pickFile(const QString& title) const {
    QStringList patterns{"*.json"};
    for (const std::string& pattern : volumeFilePatterns()) {
        patterns << QString::fromStdString(pattern);
    }
    return QFileDialog::getOpenFileName(&m_window, title, m_preferences.folder,
                                        tr("Volumes and views (%1);;All files (*)").arg(patterns.join(' ')), nullptr,
                                        QFileDialog::HideNameFilterDetails);
}

void Opener::askForFile() {
    if (const QString path = pickFile(tr("Open")); !path.isEmpty()) {
        open(path);
    }
}

void Opener::askForFolder() {
    if (const QString path = QFileDialog::getExistingDirectory(&m_window, tr("Open Folder"), m_preferences.folder);
        !path.isEmpty()) {
        open(path);
    }
}

} // namespace raysum
