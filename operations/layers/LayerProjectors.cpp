#include "operations/layers/LayerProjectors.h"

#include "core/projection/Project.h"
#include "core/projection/ProjectLabels.h"
#include "operations/layers/LayerAppearance.h"
#include "operations/layers/OpenOverlay.h"
#include "operations/layers/PickedLabels.h"
#include "operations/layers/ProjectOverlay.h"

namespace raysum {

OverlayProjector::OverlayProjector(const OverlaySettings& settings, const SourceSettings& ofBase,
                                   ProjectionSource& base, const JobContext& job)
    : m_base(base) {
    const OpenedVolume opened = openOverlay(settings.path, base.info().geometry, ofBase, base.report(), job.backend,
                                            job.step("Reading the overlay"));
    job.warnOfAll(opened.report.warnings);
    m_cache = std::make_unique<VolumeCache>(opened.volume, opened.onGpu);
    m_reduction = overlayReduction(settings.style, opened.volume);
}

Array OverlayProjector::project(const ProjectionRequest& baseRequest, const Progress& progress) {
    Array values;
    m_base.context().run([&](Backend& backend) {
        UploadedVolume overlay = m_cache->on(backend, {}, partOf(progress, {0, 0}), paddingRule(info(), m_reduction));
        overlay.padding.reset(); // The cache has applied the rule.
        values = projectOverlay(backend, overlay, m_base.info(), baseRequest, m_reduction, progress)->values();
    });
    return values;
}

LabelProjector::LabelProjector(ProjectionSource& base, std::span<const std::int64_t> picked)
    : m_base(base), m_cache(onlyPicked(*base.labels().labels, picked)) {}

Array LabelProjector::project(const ProjectionRequest& baseRequest, const Progress& progress) {
    Array values;
    m_base.context().run([&](Backend& backend) {
        const UploadedVolume labels = m_cache.on(backend, {}, partOf(progress, {0, 0}));
        values = projectLabels(backend, labels, baseRequest, progress, m_base.scan().side)->values();
    });
    return values;
}

} // namespace raysum
