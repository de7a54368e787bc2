#include "ui/model/Session.h"

#include "core/Error.h"
#include "operations/scan/FreeViews.h"
#include "operations/scan/ResolveBeam.h"
#include "operations/scan/Slab.h"
#include "operations/scan/ViewerDefaults.h"
#include "operations/settings/SessionFile.h"
#include "ui/model/DisplayInvalidation.h"
#include "ui/model/ImageRequests.h"
#include "ui/model/SourceActions.h"

namespace raysum {
namespace {

void keepOnDetector(ScanArtifacts& artifacts, const Detector& detector) {
    if (artifacts.deadColumn) {
        artifacts.deadColumn = std::min(*artifacts.deadColumn, detector.columnCount - 1);
    }
}

} // namespace

Session::Session(const BackendChoice& backend, const RuntimeSettings& runtime, const Appearance& appearance)
    : m_runtime(runtime), m_appearance{appearance.theme, appearance.presenting || appearance.demo, appearance.demo},
      m_images(backend), m_document(backend, timeCacheLimits(runtime)) {
    const auto fail = [this](int /*key*/, const QString& message, const std::exception_ptr& cause) {
        m_failure = cause;
        dropWaitingActions();
        pause();
        report(Severity::Error, message);
    };
    for (const JobRunner* jobs : {&m_document.jobs(), &m_exports.jobs(), &m_images.jobs()}) {
        connect(jobs, &JobRunner::submitted, this, &Session::workChanged);
        connect(jobs, &JobRunner::finished, this, &Session::workChanged);
        // Queued, since an action may handle events, which must not happen inside a job's completion.
        connect(jobs, &JobRunner::finished, this, &Session::runWaitingActions, Qt::QueuedConnection);
        connect(jobs, &JobRunner::failed, this, fail);
    }
    // An edit may cancel the last job that an action waits for.
    connect(this, &Session::changed, this, &Session::runWaitingActions, Qt::QueuedConnection);
    connect(&m_document.jobs(), &JobRunner::failed, this,
            [this](int key, const QString& message, const std::exception_ptr& cause) {
                const auto automatic = automaticEdits();
                if (key == Document::maskJobKey) {
                    change([](ViewerState& state) { state.selection.maskPath.clear(); });
                } else if (key <= Document::firstAddedJobKey) {
                    change([this](ViewerState& state) { m_document.added().dropUnread(state.layers); });
                } else if (key == Document::volumeJobKey) {
                    restoreSource();
                    emit openFailed(message, cause,
                                    ViewerState(m_opening)); // A copy, since a receiver may open something else.
                }
            });
    connect(&m_document, &Document::maskRead, this, &Session::useMaskOrLayer);
    connect(&m_document.added(), &AddedLayers::changed, this, &Session::useMaskOrLayer);
    connect(&m_document, &Document::renderVolumeChanged, this,
            [this] { m_images.setLayers(m_document.layersToProject()); });
    connect(&m_images, &ImageScheduler::warned, this, [this](const QString& text) {
        setPlayingTime(false); // Each time point would try the GPU again.
        report(Severity::Warning, text);
    });
    connect(&m_images.jobs(), &JobRunner::finished, this, [this] {
        if (m_awaitsImages) {
            followSource();
            emit changed();
        }
    });
    connect(&m_exports, &ExportQueue::saved, this,
            [this](const QString& path) { report(Severity::Note, tr("Saved %1").arg(path)); });
    connect(&m_exports, &ExportQueue::cancelled, this,
            [this](const QString& path) { report(Severity::Warning, tr("Cancelled: %1 was not saved").arg(path)); });
}

void Session::setVolume(const Volume& volume, const ViewerState& state) {
    setVolume(TimePoint{{OpenedVolume{volume, {.stored = volume.geometry}}}}, state);
}

void Session::setVolume(const TimePoint& opened, const ViewerState& state, ViewName shown) {
    ViewerState starting = opened.scan.files ? state : withViewerDefaults(state, opened.volume(), shown);
    setPlayingTime(false);
    m_scan = opened.scan.files ? resolveMeasuredScan(starting.scan, *opened.scan.plan)
                               : resolveScan(starting.scan, opened.volume());
    m_reconstructedFrom = opened.reconstructedFrom;
    m_isVolumeSaved = std::make_shared<std::atomic<bool>>(false);
    if ((opened.scan.files && m_tool == Tool::Box) ||
        (draws(m_tool) && (opened.scan.files || !drawingAxis(opened.volume().size())))) {
        m_tool = Tool::Pick;
    }
    starting.layers.allChannels = opened.channels.size() > 1;
    if (starting.views.sweepSeconds == ViewSettings().sweepSeconds && !starting.lesson) {
        starting.views.sweepSeconds = m_state.views.sweepSeconds;
    }
    m_state = std::move(starting);
    m_playback = PlaybackState::Paused;
    m_awaitsImages = false;
    m_volumeNumber = ++m_volumeCount;
    m_selectedLayer = {};
    m_heldContrast = {};
    m_document.clear();
    m_images.clear();
    useVolume(opened, state.source);
    m_document.setPlaying(false);
    m_document.readMask(m_state.selection.maskPath);
    if (m_reconstructedFrom && !isRestoring()) { // Nothing was read, so read() has not said it.
        emit edited();
    }
    emit volumeChanged();
    emit changed();
    dropWaitingActions();
    for (const std::string& warning : opened.report().warnings) {
        report(Severity::Warning, QString::fromStdString(warning));
    }
    if (const std::string warning = obliqueSideWarning(m_state.scan.direction, volume()); !warning.empty()) {
        report(Severity::Warning, QString::fromStdString(warning));
    }
}

void Session::useVolume(const TimePoint& opened, const SourceSettings& source) {
    m_document.setTimePoint(opened, source);
    m_document.updateAddedLayers(m_state.layers);
    m_images.setLayers(m_document.layersToProject(), opened.channels);
    m_images.setTime(opened.report().position.time);
    updateRequests();
}

void Session::useMaskOrLayer(const std::vector<std::string>& warnings) {
    updateRequests();
    emit changed();
    for (const std::string& warning : warnings) {
        report(Severity::Warning, QString::fromStdString(warning));
    }
}

void Session::useReadAgain(const TimePoint& opened, const SourceSettings& source) {
    const SourceSettings before = m_document.source();
    if (opened.volume().size() != volume().size() || source.collisions != before.collisions) {
        setVolume(opened, edit::onAnotherGrid(m_state, before, source));
        return;
    }
    if (!m_document.isReading()) {
        m_state.source = source; // An earlier read, of another grid, may have set its own.
    }
    m_scan = resolveScan(m_state.scan, opened.volume());
    keepOnDetector(m_state.scan.artifacts, m_scan.detector);
    useVolume(opened, source);
    emit changed();
}

void Session::updateRequests() {
    if (const std::vector<ViewName> shown = shownViews(m_state); std::ranges::count(shown, m_activeView) == 0) {
        m_activeView = std::ranges::count(shown, ViewName::Slice) > 0 ? ViewName::Slice : shown.front();
    }
    if (m_document.updateAddedLayers(m_state.layers)) {
        m_images.setLayers(m_document.layersToProject());
    }
    m_images.updateRequests(showsScan()
                                ? scanImageRequestsFor(m_state, m_scan, m_document.activeLayer(), measuredScan().plan)
                                : imageRequestsFor(m_state, m_scan, m_document.layers(), m_document.activeChannel(),
                                                   selection(), isPlaying()));
}

Selection Session::selection() const {
    const std::shared_ptr<const Volume>& picked = m_document.added().pickedMask();
    return {m_state.selection.above, m_state.selection.below, picked ? picked : m_document.mask()};
}

void Session::save(const std::string& path, ExportQueue::Write write) {
    ViewerState state = m_state;
    if (isSessionFile(path)) {
        state.sessionFile.clear(); // A view may be saved again under its own name.
    }
    m_exports.save(path, state, std::move(write));
}

void Session::saveVolume(const std::string& path, ExportQueue::Write write) {
    save(path, [write = std::move(write), isSaved = m_isVolumeSaved](const Progress& progress) {
        write(progress);
        *isSaved = true;
    });
}

void Session::restoreSource() {
    m_awaitsImages = false;
    if (hasVolume() && std::exchange(m_state.source, m_document.source()) != m_document.source()) {
        emit changed();
    }
}

void Session::change(const Edit& edit) {
    const auto refuse = [this](const QString& error) {
        emit errorCleared(std::exchange(m_validationError, error));
        report(Severity::Error, error);
    };
    try {
        ViewerState state = m_state;
        edit(state);
        if (state == m_state) {
            return;
        }
        // A sweep that plays must not take an error away before it is read.
        const bool isSweeping = isPlaying() && angleOf(state.scan.direction) != angleOf(m_state.scan.direction);
        apply(std::move(state));
        if (!m_isAutomatic) {
            emit edited();
        }
        if (!m_validationError.isEmpty() && !isSweeping) {
            emit errorCleared(std::exchange(m_validationError, {}));
        }
    } catch (const Error& error) {
        refuse(QString::fromUtf8(error.what()));
    } catch (const std::bad_alloc&) { // Qt's event loop lets no exception through.
        refuse(tr("This needs more memory than is free"));
    }
    emit changed();
}

void Session::apply(ViewerState state) {
    if (!hasVolume()) {
        m_state = std::move(state);
        return;
    }
    if (showsScan()) {
        applyToScan(std::move(state));
        return;
    }
    state.layers.allChannels = m_state.layers.allChannels; // Only open() changes it.
    // As it would be when a saved view opens.
    state.scan = withBeamTurnedToSide(withTrueSide(state.scan, volume()), volume());
    const bool estimatesAgain = state.source.frame != m_state.source.frame ||
                                state.source.time != m_state.source.time ||
                                state.source.channel != m_state.source.channel || state.scan.mode != m_state.scan.mode;
    if (estimatesAgain && m_scan.estimatedAttenuation && m_document.report().frameCount > 1) {
        state.scan.xray.values = *m_scan.estimatedAttenuation; // Or time points could not be compared.
    }
    const bool changesSource = state.source != m_state.source;
    const std::optional<TimePoint> rescaled =
        state.source.spacingMm != m_state.source.spacingMm ? m_document.withSpacingOf(state.source) : std::nullopt;
    if (changesSource && !rescaled && m_reconstructedFrom) {
        throw UsageError("this volume is in no file that could be read again; export it, and open that");
    }
    requireInside("--box", state.selection.box, volume());
    // Always the first channel, so that selecting another changes no image.
    const Volume& first = rescaled ? rescaled->volume() : *m_document.layers().front().volume;
    const ResolvedScan scanBefore = std::exchange(m_scan, resolveScan(state.scan, first));
    // A recording keeps the slab that it was given, as `project` does.
    if (const auto thicker = slabWithoutStripes(m_scan, first);
        thicker && state.scan != m_state.scan && !isRecording()) {
        makeOrbit(state.scan.direction).depthMm = thicker;
        m_scan = resolveScan(state.scan, first);
    }
    if (m_playback != PlaybackState::Stepped) {
        invalidateDisplaySettings(state.views, scanBefore, m_scan, geometry());
        invalidateLayerWindows(state, scanBefore, m_scan, geometry());
    }
    keepOnDetector(state.scan.artifacts, m_scan.detector);
    const std::string maskBefore = std::exchange(m_state, std::move(state)).selection.maskPath;
    if (m_state.selection.maskPath != maskBefore) {
        m_document.readMask(m_state.selection.maskPath);
    }
    if (rescaled) {
        m_awaitsImages = false;
        useVolume(*rescaled, m_state.source);
        return;
    }
    updateRequests();
    m_document.resume();
    if (changesSource) {
        followSource();
    }
}

void Session::setAppearance(const Appearance& appearance) {
    if (std::exchange(m_appearance, appearance) != appearance) {
        emit changed();
    }
}

void Session::runWhenUpToDate(std::function<void()> action) {
    pause();
    updateRequests();
    m_document.resume();
    m_images.recomputeLost();
    m_waitingActions.push_back(std::move(action));
    runWaitingActions();
}

void Session::runWaitingActions() {
    if (!m_waitingActions.empty() && m_images.isCurrent() && m_document.isCurrent()) {
        for (const auto& action : std::exchange(m_waitingActions, {})) {
            action();
        }
        emit workChanged();
    }
}

void Session::dropWaitingActions() {
    if (!std::exchange(m_waitingActions, {}).empty()) {
        report(Severity::Warning, tr("Nothing was exported, because the images were not finished"));
    }
}

void Session::cancel() {
    pause();
    dropWaitingActions();
    if (m_document.jobs().isIdle()) {
        m_exports.cancel();
    }
    m_document.cancel();
    m_images.cancel();
    restoreSource();
    if (!m_document.mask()) {
        m_state.selection.maskPath.clear();
    }
    if (hasVolume()) {
        m_document.added().dropUnread(m_state.layers);
        if (m_document.updateAddedLayers(m_state.layers)) {
            m_images.setLayers(m_document.layersToProject());
        }
    }
    emit changed();
    emit workChanged();
}

void Session::setActiveView(ViewName view) {
    if (std::exchange(m_activeView, view) != view) {
        emit changed();
    }
}

void Session::selectLayer(LayerId layer) {
    m_selectedLayer = layer;
    if (layer.kind == LayerKind::Channel && m_document.layer(layer) != nullptr) {
        m_document.setActiveChannel(layer.index);
        updateRequests();
    }
    emit changed();
}

const Layer& Session::selectedLayer() const {
    const Layer* selected = m_document.layer(m_selectedLayer);
    return selected != nullptr ? *selected : m_document.activeLayer();
}

void Session::setTool(Tool tool) {
    if (std::exchange(m_tool, tool) != tool) {
        emit changed();
    }
}

bool Session::isSettled() const {
    return m_document.jobs().isIdle() && m_document.scan().isCurrent() && !isExporting() && m_images.isCurrent();
}

void Session::rethrowFailure() const {
    if (m_failure) {
        std::rethrow_exception(m_failure);
    }
}

std::optional<JobRunner::Activity> Session::activity() const {
    for (const JobRunner* jobs : {&m_document.jobs(), &m_exports.jobs(), &m_images.jobs()}) {
        if (auto activity = jobs->activity()) {
            return activity;
        }
    }
    return std::nullopt;
}

} // namespace raysum
