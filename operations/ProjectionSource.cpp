#include "operations/ProjectionSource.h"

#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"
#include "operations/FrameSeries.h"
#include "operations/OpenVolume.h"
#include "operations/Statistics.h"
#include "operations/layers/LayerAppearance.h"
#include "operations/layers/PickedLabels.h"
#include "operations/scan/ResolveBeam.h"

namespace raysum {

ProjectionSource::ProjectionSource(const ProjectSettings& settings, const JobContext& job, Use use)
    : m_settings(settings), m_job(job), m_context(job.backend, job.warn),
      m_frame(FrameSeries{settings.layers.allChannels, settings.allTimes}.frameOf(settings.source, 0, 0)) {
    if (!needsMoreThanLoading(m_frame)) {
        m_loader.emplace(m_frame, job.step("Opening"));
        requireChannelsForStyles(settings.layers, m_loader->report().frameAxes, m_loader->name());
    }
    if (use == Use::GeometryOnly && m_loader) {
        m_info = m_loader->info();
        m_report = m_loader->report();
        job.warnOfAll(m_report.warnings);
        ScanSettings scan = withBeamTurnedToSide(settings.scan, m_info);
        scan.mode = ProjectionMode::Max;
        m_scan = resolveScanFromHeader(scan, m_info);
        return;
    }
    readFrame(0, job.step("Reading"));
    requireChannelsForStyles(settings.layers, m_report.frameAxes, m_info.name);
}

void ProjectionSource::goToFrame(int channel, int time, const Progress& progress) {
    const SourceSettings frame =
        FrameSeries{m_settings.layers.allChannels, m_settings.allTimes}.frameOf(m_settings.source, channel, time);
    if (std::exchange(m_frame, frame) == frame) {
        return;
    }
    m_cache.reset(); // First, to make room.
    m_blocks.reset();
    if (m_loader) {
        m_loader->setFrame(frame, partOf(progress, {0, 0}));
    }
    readFrame(channel, progress);
}

void ProjectionSource::readFrame(int channel, const Progress& progress) {
    const ScanSettings scan = scanOfChannel(channel);
    if (const auto freeBytes = m_loader && !selects() ? m_loader->slabBudgetBytes() : std::nullopt) {
        m_blocks.emplace(*m_loader, *freeBytes / 3, m_context);
        m_info = m_loader->info();
        m_report = m_loader->report();
        m_job.warnOfAll(m_report.warnings);
        m_scan = resolveScanFromHeader(withBeamTurnedToSide(scan, m_info), m_info);
        return;
    }
    const OpenedVolume opened =
        m_loader ? readVolume(*m_loader, m_job.backend, progress) : openVolume(m_frame, m_job.backend, progress);
    m_report = opened.report;
    m_job.warnOfAll(m_report.warnings);
    m_scan = resolveScan(withBeamTurnedToSide(scan, opened.volume), opened.volume);
    if (selects()) {
        // On the host, so that the GPU needs room for the masked copy alone.
        const bool isFirst = !m_selection;
        const Selection& selected = selection();
        CpuBackend host;
        const UploadedVolume whole = uploadVolume(host, opened.volume, ignoreProgress);
        m_cache.emplace(
            maskVolume(host, whole, selected, isFirst ? m_job.step("Selecting") : partOf(progress, {1, 1})).toHost());
    } else {
        m_cache.emplace(opened.volume, opened.onGpu);
    }
    m_info = m_cache->host().info();
}

ScanSettings ProjectionSource::scanOfChannel(int channel) const {
    ScanSettings scan = m_settings.scan;
    if (const auto mode = channelStyle(m_settings.layers, channel).mode; mode && m_settings.layers.allChannels) {
        // As in the window, where one channel's median must not stop the others from turning.
        const bool hasNoMedian = mode == ProjectionMode::Median && !std::holds_alternative<AlongAxis>(scan.direction);
        scan.mode = hasNoMedian ? ProjectionMode::Mean : *mode;
    }
    return scan;
}

bool ProjectionSource::selects() const {
    return m_settings.selection.selects() || !m_settings.layers.labels.picked.empty();
}

const LoadedLabels& ProjectionSource::labels() {
    if (!m_labels) {
        m_labels = readLabels(m_settings.layers.labels, m_settings.source, m_report, m_job);
    }
    return *m_labels;
}

const Selection& ProjectionSource::selection() {
    if (!m_selection) {
        m_selection = loadSelection(m_settings.selection, m_settings.source, m_report, m_job);
        if (const std::vector<std::int64_t>& picked = m_settings.layers.labels.picked; !picked.empty()) {
            m_selection = withPickedLabels(*m_selection, *labels().labels, picked);
        }
    }
    return *m_selection;
}

Array ProjectionSource::project(const ProjectionRequest& request, const Progress& progress) {
    if (m_blocks) {
        return m_blocks->project(request, progress);
    }
    Array values;
    m_context.run([&](Backend& backend) {
        const UploadedVolume volume =
            m_cache.value().on(backend, {}, partOf(progress, {0, 0}), paddingRule(m_info, reductionOf(request)));
        values = raysum::project(backend, volume, request, progress)->values();
    });
    return values;
}

} // namespace raysum
