#include "io/LoadLabels.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/MaskMatching.h"
#include "io/support/MaskResampler.h"
#include "io/support/MessageText.h"

#include <QColor>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace raysum {
namespace {

using Label = std::uint32_t;

/// Okabe and Ito's colours, which the colour-blind can tell apart; then hues a golden angle apart.
Rgb defaultLabelColor(std::int64_t label) {
    constexpr std::array<Rgb, 7> first{0xFF56B4E9, 0xFFE69F00, 0xFF009E73, 0xFFF0E442,
                                       0xFFCC79A7, 0xFFD55E00, 0xFF0072B2};
    if (label <= std::ssize(first)) {
        return first.at(label - 1);
    }
    const auto hue = static_cast<int>(std::fmod(static_cast<double>(label) * 137.50776, 360));
    return QColor::fromHsv(hue, 240 - 45 * static_cast<int>(label % 3), label % 2 == 0 ? 255 : 215).rgb();
}

/// Calls `use` with the index and the real value of each voxel that is neither 0, NaN nor padding.
template <typename Function>
void forEachSetVoxel(const Volume& volume, const Function& use) {
    const Rescale rescale = volume.rescale;
    const std::optional<Interval> padding = volume.padding;
    visitVoxelType(volume.type, [&]<typename T>(T) {
        const std::span<const T> stored = volume.voxels.as<T>();
        for (std::size_t at = 0; at < stored.size(); ++at) {
            const double value = rescale.slope * stored[at] + rescale.intercept;
            if (value != 0 && !std::isnan(value) &&
                !(padding && stored[at] >= padding->low && stored[at] <= padding->high)) {
                use(at, value);
            }
        }
    });
}

Array zeroLabels(const Size3& size) {
    Array labels(shapeOf(size), ScalarType::UInt32);
    std::ranges::fill(labels.as<Label>(), 0);
    return labels;
}

Array wholeLabels(const Volume& slab, const std::string& path, bool& hasNegative) {
    constexpr double rounding = 1e-3; // A slope in single precision leaves whole numbers a little off.
    Array labels = zeroLabels(slab.size());
    const std::span<Label> values = labels.as<Label>();
    forEachSetVoxel(slab, [&](std::size_t at, double value) {
        const double whole = std::floor(value + 0.5);
        if (!(std::abs(value - whole) <= rounding) || whole > std::numeric_limits<Label>::max()) {
            throw Error(formatted("{}: labels are whole numbers up to {}, but it holds {:.10g}; use it as a --mask or "
                                  "an --overlay",
                                  path, std::numeric_limits<Label>::max(), value));
        }
        hasNegative = hasNegative || whole < 0;
        values[at] = static_cast<Label>(std::max(whole, 0.0));
    });
    return labels;
}

/// One map of the segments of all frames. Where they overlap the smaller stays, so that a lesion shows in its organ.
Volume mergeSegments(VolumeLoader& loader, const LoadReport& report, const Progress& progress,
                     std::vector<std::string>& warnings) {
    std::map<int, std::vector<StoredSegment>> ofFrames;
    for (const StoredSegment& stored : report.segments) {
        ofFrames[stored.frame].push_back(stored);
    }
    Array merged = zeroLabels(loader.size());
    const std::span<Label> labels = merged.as<Label>();
    std::map<Label, std::int64_t> counts;
    std::int64_t lost = 0;
    for (const auto& ofFrame : ofFrames) {
        const double frame = ofFrame.first;
        loader.setFrame({.frame = ofFrame.first}, ignoreProgress);
        const Volume volume = loader.read(
            {0, loader.size().z}, partOf(progress, {frame / report.frameCount, (frame + 1) / report.frameCount}));
        const auto forEachLabelled = [&](const auto& use) {
            forEachSetVoxel(volume, [&](std::size_t at, double value) {
                const auto found = std::ranges::find_if(ofFrame.second, [&](const StoredSegment& stored) {
                    return stored.value ? static_cast<double>(*stored.value) == value : value >= 0.5;
                });
                if (found != ofFrame.second.end()) {
                    use(at, static_cast<Label>(found->segment.label));
                }
            });
        };
        forEachLabelled([&](std::size_t /*at*/, Label label) { ++counts[label]; });
        forEachLabelled([&](std::size_t at, Label label) {
            lost += labels[at] != 0 ? 1 : 0;
            labels[at] = labels[at] == 0 || counts[label] < counts[labels[at]] ? label : labels[at];
        });
    }
    if (lost > 0) {
        warnings.push_back(formatted("its segments overlap, and the larger ones give up {} of their voxels; to measure "
                                     "one whole, write it to a file with raysum convert --frame",
                                     lost));
    }
    return Volume(merged, {.geometry = report.stored, .name = loader.name()});
}

std::set<Label> labelsPresent(std::span<const Label> labels) {
    std::set<Label> present;
    Label previous = 0;
    for (const Label label : labels) {
        if (label != previous && label != 0) {
            present.insert(label);
            previous = label;
        }
    }
    return present;
}

template <typename T>
Array narrowedLabels(const Array& labels, ScalarType type) {
    Array narrow(labels.shape(), type);
    std::ranges::transform(labels.as<Label>(), narrow.as<T>().begin(),
                           [](Label label) { return static_cast<T>(label); });
    return narrow;
}

Array inSmallestType(const Array& labels, Label highest) {
    if (std::in_range<std::uint8_t>(highest)) {
        return narrowedLabels<std::uint8_t>(labels, ScalarType::UInt8);
    }
    return std::in_range<std::uint16_t>(highest) ? narrowedLabels<std::uint16_t>(labels, ScalarType::UInt16) : labels;
}

std::vector<Segment> describeLabels(const std::set<Label>& present, const std::vector<StoredSegment>& stated) {
    std::map<std::int64_t, Segment> byLabel;
    for (const StoredSegment& stored : stated) {
        byLabel.emplace(stored.segment.label, stored.segment);
    }
    std::vector<Segment> segments;
    for (const Label label : present) {
        const auto found = byLabel.find(label);
        Segment& segment = segments.emplace_back(found != byLabel.end() ? found->second : Segment{.label = label});
        segment.color = segment.color.value_or(defaultLabelColor(label));
    }
    return segments;
}

} // namespace

LoadedLabels loadLabels(const std::string& path, const SourceSettings& ofVolume, const LoadReport& ofVolumeReport,
                        const Progress& progress) {
    const SourceSettings source{.path = path, .asStored = ofVolume.asStored};
    VolumeLoader loader = openMask(source, ofVolumeReport, partOf(progress, {0, 0.1}));
    const LoadReport report = loader.report();
    std::vector<std::string> warnings = report.warnings;
    const ImageGeometry bare{.size = report.stored.size};
    const MatchedGrids grids =
        matchGrids(path, report.stored, ofVolume, ofVolumeReport, warnings).value_or(MatchedGrids{bare, bare});

    const bool needsMerging = std::ranges::any_of(report.segments, [](const StoredSegment& stored) {
        return stored.frame != 0 || stored.value != stored.segment.label;
    });
    if (needsMerging) {
        dropFrameAdvice(warnings);
        loader = VolumeLoader(source, mergeSegments(loader, report, partOf(progress, {0.1, 0.6}), warnings));
    } else if (report.frameCount > 1) {
        warnings.push_back(firstFrameWarning(report.frameCount));
    }

    LabelResampler resampler(grids.volume.cropped(ofVolume.crop.value_or(wholeBox(grids.volume.size))), grids.mask,
                             std::int64_t{ofVolume.downsample} * ofVolume.bin);
    bool hasNegative = false;
    if (const std::optional<Box> box = resampler.labelsBox()) {
        forEachMaskSlab(loader, *box, partOf(progress, {needsMerging ? 0.6 : 0.1, 1}),
                        [&](const Volume& slab, const Box& ofSlab, const Progress& adding) {
                            resampler.add(wholeLabels(slab, path, hasNegative), ofSlab, adding);
                        });
    }
    const std::set<Label> present = labelsPresent(resampler.labels().as<Label>());
    if (hasNegative) {
        warnings.emplace_back("values below 0 count as no label");
    }
    if (present.empty()) {
        warnings.emplace_back("no voxel of the volume has a label");
    }
    for (std::string& warning : warnings) {
        warning = formatted("the labels {}: {}", loader.name(), warning);
    }
    return {std::make_shared<const Volume>(
                inSmallestType(resampler.labels(), present.empty() ? 0 : *present.rbegin()),
                VolumeInfo{.geometry = finalGeometry(ofVolume, ofVolumeReport), .name = loader.name()}),
            describeLabels(present, report.segments), std::move(warnings)};
}

} // namespace raysum
