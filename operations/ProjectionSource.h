#pragma once

#include "core/compute/VolumeCache.h"
#include "io/LoadLabels.h"
#include "operations/BlockProjector.h"
#include "operations/JobContext.h"
#include "operations/scan/ResolvedScan.h"
#include "operations/settings/CommandSettings.h"

namespace raysum {

/// The selected voxels of a source, a frame at a time: in memory if they fit, and else read again for each result.
class ProjectionSource {
public:
    enum class Use : std::uint8_t { Voxels, GeometryOnly };

    /// Goes to the first of the frames that the settings ask for. The settings and the job must outlive it.
    ProjectionSource(const ProjectSettings& settings, const JobContext& job, Use use = Use::Voxels);

    /// As in FrameSeries::frameOf().
    void goToFrame(int channel, int time, const Progress& progress);

    [[nodiscard]] const VolumeInfo& info() const { return m_info; }
    [[nodiscard]] const LoadReport& report() const { return m_report; }
    /// With the mode of the current channel.
    [[nodiscard]] const ResolvedScan& scan() const { return m_scan; }
    [[nodiscard]] ComputeContext& context() { return m_context; }

    /// Those that the settings name. They are read once.
    [[nodiscard]] const LoadedLabels& labels();

    [[nodiscard]] Array project(const ProjectionRequest& request, const Progress& progress);

private:
    void readFrame(int channel, const Progress& progress);
    [[nodiscard]] ScanSettings scanOfChannel(int channel) const;
    [[nodiscard]] bool selects() const;
    [[nodiscard]] const Selection& selection();

    const ProjectSettings& m_settings;
    const JobContext& m_job;
    ComputeContext m_context;
    SourceSettings m_frame;
    std::optional<VolumeLoader> m_loader;
    std::optional<BlockProjector> m_blocks;
    std::optional<VolumeCache> m_cache;
    std::optional<LoadedLabels> m_labels;
    std::optional<Selection> m_selection;
    VolumeInfo m_info;
    LoadReport m_report;
    ResolvedScan m_scan;
};

} // namespace raysum
