#pragma once

#include "ui/model/LayerFiles.h"
#include "ui/model/Session.h"
#include "ui/window/Preferences.h"

#include <QWidget>

namespace raysum {

/// Opens volumes and saved views, and asks the user what it needs to know for that.
class OpenController : public QObject {
    Q_OBJECT

public:
    OpenController(QWidget& window, Session& session, Preferences& preferences);

    /// A volume, a folder, a phantom or a saved view.
    void open(const QString& path);

    /// Asks where the source is, if it has moved.
    void openSession(ViewerState state);

    /// Several files open together, as the layers of one view. For one, it asks whether to open it or to add it to a
    /// file that is open.
    void drop(const QStringList& paths, const QPoint& globalPosition);

    /// Adds each as labels or as an overlay, going by its values.
    void addLayers(const QStringList& paths);

    void askForLayers();
    void askForLayerFolder();
    void askForFile();
    void askForFolder();
    /// Asks how to read a measured scan: another one, or the one that is open.
    void askForProjections(bool ofOpenScan);

    /// Offers the series or datasets of the open source.
    void askForSeries() { askForSeries(m_session.state().source); }

signals:
    void recentFilesChanged();

private:
    void askForLayout(const ViewerState& tried, std::vector<RawLayout> guesses);
    void retry(const ViewerState& tried, const std::optional<SourceSettings>& source);
    void askForSeries(const SourceSettings& current, bool failed = false);
    void inspect(const QStringList& paths, std::function<void(const std::vector<LayerFile>&)> use);
    void offerRemedy(const std::exception_ptr& cause, const ViewerState& tried);
    [[nodiscard]] QString pickFile(const QString& title) const;
    [[nodiscard]] QString askWhereItIs(const QString& source) const;

    QWidget& m_window;
    Session& m_session;
    Preferences& m_preferences;
    std::string m_askedAbout; ///< The source whose series were offered last.
};

/// Whether a source is a phantom, or something on the disk.
bool sourceExists(const std::string& source);

} // namespace raysum
