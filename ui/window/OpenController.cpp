#include "ui/window/OpenController.h"

#include "core/phantoms/Phantoms.h"
#include "io/LoadVolume.h"
#include "io/formats/RawLayoutHints.h"
#include "operations/settings/LayerOptions.h"
#include "operations/settings/OptionParser.h"
#include "operations/settings/SessionFile.h"
#include "ui/dialogs/OpenDialogs.h"
#include "ui/dialogs/ProjectionsDialog.h"
#include "ui/model/LayerActions.h"
#include "ui/model/SourceActions.h"

#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTimer>

namespace raysum {

namespace {

/// The window of a screenshot has no user to ask.
bool isOnScreen(const QWidget& window) {
    return !window.testAttribute(Qt::WA_DontShowOnScreen);
}

/// A dialog handles events, so it opens after the completion of the job that prepared it, and not inside.
JobRunner::Completion afterCompletion(QObject* context, std::function<void()> ask) {
    return [context, ask = std::move(ask)] { QTimer::singleShot(0, context, ask); };
}

bool fillsFile(const RawLayout& layout, const std::string& path) {
    return layout.byteCount() ==
           static_cast<double>(QFileInfo(QString::fromStdString(path)).size() - layout.offsetBytes);
}

QString volumePatterns() {
    QStringList patterns;
    for (const std::string& pattern : volumeFilePatterns()) {
        patterns << QString::fromStdString(pattern);
    }
    return patterns.join(' ');
}

} // namespace

bool sourceExists(const std::string& source) {
    return isPhantom(source) || QFileInfo::exists(QString::fromStdString(source));
}

OpenController::OpenController(QWidget& window, Session& session, Preferences& preferences)
    : m_window(window), m_session(session), m_preferences(preferences) {
    connect(&session, &Session::volumeChanged, this, [this] {
        const ViewerState& state = m_session.state();
        if (const std::string& path = state.sessionFile.empty() ? state.source.path : state.sessionFile;
            !isPhantom(path)) {
            m_preferences.addRecentFile(QString::fromStdString(path));
            emit recentFilesChanged();
        }
        const SourceSettings& source = state.source;
        const bool chosen =
            source.series || !source.dataset.empty() || !state.sessionFile.empty() || m_session.isRestoring();
        if (std::exchange(m_askedAbout, source.path) != source.path && !chosen &&
            m_session.document().report().seriesCount > 1 && isOnScreen(m_window)) {
            askForSeries();
        }
    });
    connect(&session, &Session::openFailed, this,
            [this](const QString&, const std::exception_ptr& cause, const ViewerState& tried) {
                if (isOnScreen(m_window) && !m_session.isRestoring()) {
                    // Later, so that the error is shown before a dialog waits for the user.
                    QTimer::singleShot(0, this, [=, this] { offerRemedy(cause, tried); });
                }
            });
}

void OpenController::retry(const ViewerState& tried, const std::optional<SourceSettings>& source) {
    if (source) {
        emit m_session.messagesResolved();
        m_session.open(edit::withSource(tried, *source));
    }
}

void OpenController::askForLayout(const ViewerState& tried, std::vector<RawLayout> guesses) {
    // Files of one size tend to come from one scanner.
    if (const std::optional<RawLayout> last = parser::rawLayout().parse(m_preferences.rawLayout.toStdString());
        last && fillsFile(*last, tried.source.path)) {
        std::erase(guesses, *last);
        guesses.insert(guesses.begin(), *last);
    }
    const std::optional<SourceSettings> source = askForRawLayout(m_window, tried.source, guesses);
    if (source && source->raw) {
        m_preferences.rawLayout = QString::fromStdString(parser::rawLayout().format(*source->raw));
    }
    retry(tried, source);
}

void OpenController::offerRemedy(const std::exception_ptr& cause, const ViewerState& tried) {
    try {
        std::rethrow_exception(cause);
    } catch (const VolumeTooLarge& error) {
        retry(tried, askForCropOrDownsample(m_window, tried.source, error.sizes()));
    } catch (const UnknownFormat&) {
        m_session.document().runFileJob(tr("Guessing the layout"), [=, this](const Progress&) {
            return afterCompletion(
                this, [=, this, guesses = guessRawLayouts(tried.source.path)] { askForLayout(tried, guesses); });
        });
    } catch (const std::exception&) {
        if (!tried.source.series && tried.source.dataset.empty() && !isPhantom(tried.source.path) &&
            tried.measured == MeasuredSettings()) {
            askForSeries(tried.source, true); // Another series may be readable.
        }
    }
}

void OpenController::askForSeries(const SourceSettings& current, bool failed) {
    m_session.document().runFileJob(
        tr("Listing what there is to open"), [=, this](const Progress& progress) -> JobRunner::Completion {
            std::vector<SeriesInfo> series;
            try {
                series = listSeries({.path = current.path}, progress);
            } catch (const Error&) {
                if (!failed) {
                    throw;
                }
            }
            return afterCompletion(this, [=, this] {
                const auto source = series.size() > 1 ? raysum::askForSeries(m_window, series, current) : std::nullopt;
                const bool isDefault = current.series.value_or(0) == 0 && current.dataset.empty();
                const bool isOpen =
                    !failed && source && (source == current || (isDefault && source == series.front().source));
                if (source && !isOpen) {
                    emit m_session.messagesResolved();
                    m_session.openAfresh({.source = *source, .asVolume = true});
                }
            });
        });
}

void OpenController::open(const QString& path) {
    m_askedAbout.clear();
    if (!isSessionFile(path.toStdString())) {
        m_session.open(path);
        return;
    }
    m_session.document().runFileJob(tr("Opening the view"), [this, path](const Progress&) {
        const ViewerState state = loadSession(path.toStdString());
        const JobRunner::Completion open = [this, state] { openSession(state); };
        return sourceExists(state.source.path) ? open : afterCompletion(this, open);
    });
}

void OpenController::drop(const QStringList& paths, const QPoint& globalPosition) {
    const QString& first = paths.front();
    const bool isView = isSessionFile(first.toStdString());
    const auto openAll = [=, this] {
        if (paths.size() == 1) {
            open(first);
        } else {
            inspect(paths, [this](const std::vector<LayerFile>& files) { m_session.openAfresh(stateOfFiles(files)); });
        }
    };
    if (paths.size() > 1 && (isView || std::cmp_greater(paths.size(), mostOverlays + 1))) {
        // More likely the slices of one series than layers.
        m_session.report(Severity::Note, tr("These files cannot be the layers of one view, so only the first opens"));
        open(first);
    } else if (isView || !m_session.hasVolume() || m_session.showsScan() || isPhantom(m_session.state().source.path)) {
        openAll();
    } else {
        auto* menu = new QMenu(&m_window);
        menu->setObjectName("dropMenu");
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->setActiveAction(menu->addAction(tr("&Open"), this, openAll));
        menu->addAction(paths.size() == 1 ? tr("&Add as Layer") : tr("&Add as Layers"), this,
                        [=, this] { addLayers(paths); });
        menu->popup(globalPosition);
    }
}

void OpenController::inspect(const QStringList& paths, std::function<void(const std::vector<LayerFile>&)> use) {
    m_session.document().runFileJob(tr("Looking at the files"), [paths,
                                                                 use = std::move(use)](const Progress& progress) {
        std::vector<LayerFile> files;
        for (const QString& path : paths) {
            files.push_back(inspectLayerFile(path.toStdString(), partOf(progress, std::ssize(files), paths.size())));
        }
        return std::bind_front(use, files);
    });
}

void OpenController::addLayers(const QStringList& paths) {
    inspect(paths, [this](const std::vector<LayerFile>& files) {
        for (const LayerFile& file : files) {
            const std::string& labels = m_session.state().layers.labels.path;
            const bool asLabels = file.isLabelMap && (labels.empty() || labels == file.path);
            (asLabels ? edit::setLabels : edit::addOverlay)(m_session, file.path);
        }
    });
}

void OpenController::askForLayers() {
    const QStringList paths = QFileDialog::getOpenFileNames(&m_window, tr("Add Layer"), m_preferences.folder,
                                                            tr("Volumes (%1);;All files (*)").arg(volumePatterns()),
                                                            nullptr, QFileDialog::HideNameFilterDetails);
    if (!paths.isEmpty()) {
        addLayers(paths);
    }
}

void OpenController::askForLayerFolder() {
    const QString path = QFileDialog::getExistingDirectory(&m_window, tr("Add Folder as Layer"), m_preferences.folder);
    if (!path.isEmpty()) {
        addLayers({path});
    }
}

void OpenController::openSession(ViewerState state) {
    if (!sourceExists(state.source.path)) {
        state.source.path = askWhereItIs(QString::fromStdString(state.source.path)).toStdString();
    }
    if (!state.source.path.empty()) {
        m_session.open(state);
    }
}

QString OpenController::askWhereItIs(const QString& source) const {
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

QString OpenController::pickFile(const QString& title) const {
    return QFileDialog::getOpenFileName(&m_window, title, m_preferences.folder,
                                        tr("Volumes and views (%1);;All files (*)").arg("*.json " + volumePatterns()),
                                        nullptr, QFileDialog::HideNameFilterDetails);
}

void OpenController::askForFile() {
    if (const QString path = pickFile(tr("Open")); !path.isEmpty()) {
        open(path);
    }
}

void OpenController::askForProjections(bool ofOpenScan) {
    m_session.pause();
    if (const auto state = askForScan(m_window, ofOpenScan ? m_session.state() : ViewerState(), m_preferences.folder)) {
        m_session.open(*state);
    }
}

void OpenController::askForFolder() {
    if (const QString path = QFileDialog::getExistingDirectory(&m_window, tr("Open Folder"), m_preferences.folder);
        !path.isEmpty()) {
        open(path);
    }
}

} // namespace raysum
