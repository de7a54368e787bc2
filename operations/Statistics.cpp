#include "operations/Statistics.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "core/compute/VolumeCache.h"
#include "core/statistics/RawValueSelection.h"
#include "core/statistics/RayVariance.h"
#include "io/LoadMask.h"
#include "io/support/AtomicFile.h"
#include "operations/OpenVolume.h"
#include "operations/layers/PickedLabels.h"

namespace raysum {
namespace {

void savePoints(const std::string& path, const Volume& volume, const std::function<void(const TakeVoxels&)>& list) {
    const Size3 size = volume.size();
    writeAtomically(path, [&](QIODevice& file) {
        const auto write = [&file](std::string_view text) { writeBytes(file, std::as_bytes(std::span(text))); };
        write(pointsHeader);
        list([&](std::span<const std::int64_t> indices) {
            std::string rows;
            for (const std::int64_t index : indices) {
                rows += formatted("{},{},{},{}\n", index % size.x, index / size.x % size.y, index / size.x / size.y,
                                  formatNumber(realValue(volume.rescale, volume.voxels.valueAt(index))));
            }
            write(rows);
        });
    });
}

} // namespace

Selection loadSelection(const SelectionSettings& settings, const SourceSettings& source, const LoadReport& report,
                        const JobContext& job) {
    Selection selection{.above = settings.above, .below = settings.below};
    if (!settings.maskPath.empty()) {
        const auto [mask, warnings] = loadMask(settings.maskPath, source, report, job.step("Reading the mask"));
        selection.mask = mask;
        job.warnOfAll(warnings);
    }
    return selection;
}

LoadedLabels readLabels(const LabelSettings& settings, const SourceSettings& source, const LoadReport& report,
                        const JobContext& job) {
    LoadedLabels labels = loadLabels(settings.path, source, report, job.step("Reading the labels"));
    job.warnOfAll(labels.warnings);
    for (const std::int64_t label : settings.picked) {
        if (label != 0 && !std::ranges::binary_search(labels.segments, label, {}, &Segment::label)) {
            job.warn(formatted("no voxel of the volume has the label {} in {}", label, labels.labels->name));
        }
    }
    return labels;
}

Selection withinSlab(Selection selection, const ResolvedScan& scan, const Size3& size) {
    if (scan.axis && scan.slab.count() < size[*scan.axis]) {
        selection.box = selection.box.value_or(wholeBox(size));
        IndexRange& range = (*selection.box)[*scan.axis];
        range = {std::max(range.begin, scan.slab.begin), std::min(range.end, scan.slab.end)};
    }
    if (scan.depthMm) {
        selection.slab = {scan.rayDirection, *scan.depthMm};
    }
    return selection;
}

StatisticsReport computeStatistics(const StatisticsSettings& settings, const JobContext& job) {
    OpenedVolume opened = openVolume(settings.source, job.backend, job.step("Reading"));
    const Volume& volume = opened.volume;
    job.warnOfAll(opened.report.warnings);
    Selection selection = loadSelection(settings.selection, settings.source, opened.report, job);
    const LabelSettings& ofLabels = settings.layers.labels;
    std::optional<LoadedLabels> labels;
    if (!ofLabels.path.empty()) {
        labels = readLabels(ofLabels, settings.source, opened.report, job);
        selection = withPickedLabels(selection, *labels->labels, ofLabels.picked);
    }
    selection.box = settings.selection.box;
    requireInside("--box", selection.box, volume);
    const ResolvedScan scan = resolveScan(settings.scan, volume);
    selection = withinSlab(selection, scan, volume.size());

    VolumeCache cache(volume, std::move(opened.onGpu));
    StatisticsReport report;
    ComputeContext(job.backend, job.warn).run([&](Backend& backend) {
        const UploadedVolume uploaded = cache.on(backend, {}, job.step("Uploading"));
        report = {.statistics = backend.statistics(uploaded, selection, job.step("Measuring")),
                  .backend = uploaded.voxels->memory() == MemorySpace::Device ? backend.kind() : BackendKind::Cpu};
        if (report.backend != backend.kind()) {
            job.warn("the volume does not fit in the GPU's memory, so the CPU measured it");
        }
        if (!settings.pointsPath.empty()) {
            constexpr std::string_view shortestRow = "0,0,0,0\n";
            requireRoom(settings.pointsPath, static_cast<double>(report.statistics.count) * shortestRow.size());
        }
        if (settings.histogramBins) {
            const Interval range = report.statistics.range.value_or(Interval{0, 1}); // NumPy's for no values.
            report.histogram =
                backend.histogram(uploaded, selection, range, *settings.histogramBins, job.step("Counting"));
        }
        if (labels) {
            report.labels = labelStatistics(backend, uploaded, volume, selection, *labels, ofLabels.picked,
                                            job.step("Measuring the labels"));
        }
        if (scan.axis) {
            report.rayVarianceTotal =
                rayVarianceTotal(backend, uploaded, selection, *scan.axis, job.step("Projecting"));
        }
        if (!settings.pointsPath.empty()) {
            savePoints(settings.pointsPath, volume, [&](const TakeVoxels& take) {
                backend.listVoxels(uploaded, selection, take, job.step("Writing"));
            });
        }
    });
    return report;
}

} // namespace raysum
