#include "io/formats/dicom/series/Series.h"

#include "core/Format.h"
#include "io/formats/dicom/series/Frames.h"
#include "io/formats/dicom/series/Passes.h"
#include "io/formats/dicom/series/Segmentation.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace raysum::dicom {
namespace {

bool areAlike(const DicomImage& a, const DicomImage& b) {
    constexpr double rounding = 2e-3;
    const auto sameSpacing = [&](Axis axis) {
        const double first = a.spacingMm[axis].value_or(0);
        return std::abs(first - b.spacingMm[axis].value_or(0)) <= rounding * first;
    };
    const auto sameDirection = [&](Axis axis) {
        return length(a.axes.value_or(Orientation{})[axis] - b.axes.value_or(Orientation{})[axis]) < rounding;
    };
    return sameSpacing(Axis::X) && sameSpacing(Axis::Y) && sameDirection(Axis::X) && sameDirection(Axis::Y) &&
           a.positionMm.has_value() == b.positionMm.has_value();
}

bool areAllAlike(const Series& series) {
    return std::ranges::all_of(series,
                               [&](const Slice& slice) { return areAlike(series.front().image(), slice.image()); });
}

bool filesFit(const Slice& a, const Slice& b) {
    const auto key = [](const DicomFile& file) {
        return std::tuple(file.seriesUid, file.seriesNumber, file.columns, file.rows, file.pixels.format.isColor(),
                          file.isLocaliser, file.isMosaic);
    };
    return a.file == b.file || (!a.file->isMultiFrame() && !b.file->isMultiFrame() && key(*a.file) == key(*b.file));
}

/// Keeps localisers, or the views of a turning projection, from counting as a series each.
void joinLoneImages(std::vector<Series>& all) {
    std::vector<Series> joined;
    for (Series& series : all) {
        if (series.size() == 1) {
            const auto fellows = std::ranges::find_if(
                joined, [&](const Series& other) { return filesFit(other.front(), series.front()); });
            (fellows == joined.end() ? joined.emplace_back() : *fellows).push_back(series.front());
        }
    }
    std::erase_if(all, [](const Series& series) { return series.size() == 1; });
    all.insert(all.end(), joined.begin(), joined.end());
}

// Anonymisers may give all files one identifier, so a copy must match in place and time too.
auto identityOf(const DicomFile& file) {
    const DicomImage& image = file.images.front();
    const Vec3 position = image.positionMm.value_or(Vec3{});
    return std::tuple(file.instanceUid, file.seriesUid, position.x, position.y, position.z, image.order, image.labels);
}

DicomStack stackInOrder(const Series& series, std::string_view warning) {
    DicomStack stack;
    for (const Slice& slice : series) {
        stack.slices.push_back({slice});
    }
    if (!warning.empty()) {
        stack.warnings.emplace_back(warning);
    }
    return stack;
}

/// The images that agree in all their labels of some traits.
std::vector<Series> groupByLabels(const Series& series, std::initializer_list<Trait> traits) {
    std::map<FrameLabels, Series> byLabels;
    for (const Slice& slice : series) {
        FrameLabels labels = slice.image().labels;
        std::erase_if(labels, [&](const auto& label) { return std::ranges::count(traits, label.first.first) == 0; });
        byLabels[labels].push_back(slice);
    }
    std::vector<Series> groups;
    groups.reserve(byLabels.size());
    for (auto& [labels, group] : byLabels) {
        groups.push_back(std::move(group));
    }
    return groups;
}

/// Without the pass, which converters may count up from slice to slice.
std::vector<Series> groupByContent(const Series& series) {
    using enum Trait;
    return groupByLabels(series, {Dimension, FrameVector, Time, Phase, Echo, Diffusion, ImageType, Mosaic});
}

bool areEqualStacks(const std::vector<Series>& groups, std::size_t leastDepth) {
    return std::ranges::all_of(groups, [&](const Series& group) {
        return group.size() == groups.front().size() && group.size() >= leastDepth;
    });
}

/// For images in the order of acquisition whose positions tell nothing. Groups of equal size become frames.
DicomStack stackByLabels(const Series& series, std::string_view warning) {
    std::vector<Series> frames = groupByContent(series);
    // A label that differs in every image may well count slices, unless it is one of these.
    if (!areEqualStacks(frames, 2)) {
        frames = groupByLabels(series, {Trait::FrameVector, Trait::Time, Trait::Mosaic});
    }
    if (!areEqualStacks(frames, 1)) {
        Series all;
        for (const Series& frame : frames) {
            all.insert(all.end(), frame.begin(), frame.end());
        }
        DicomStack stack = stackInOrder(all, warning);
        stack.warnings.emplace_back("its frames have unequal numbers of images, so all are stacked as slices");
        return stack;
    }
    DicomStack stack = stackInOrder(frames.front(), frames.front().size() == 1 && series.size() > 1 ? "" : warning);
    for (std::size_t frame = 1; frame < frames.size(); ++frame) {
        for (std::size_t z = 0; z < stack.slices.size(); ++z) {
            stack.slices[z].push_back(frames[frame][z]);
        }
    }
    return stack;
}

void recordPositions(DicomStack& stack, const Orientation& axes) {
    for (const std::vector<Slice>& frames : stack.slices) {
        const Slice& slice = *std::ranges::find_if_not(frames, &Slice::isBlank);
        stack.positionsMm.push_back(inFrame(axes, *slice.image().positionMm));
    }
}

DicomStack stackSegments(const Series& series, const Positions& positions) {
    DicomStack stack{.slices = std::vector<std::vector<Slice>>(positions.depthsMm.size())};
    for (std::size_t index = 0; index < series.size(); ++index) {
        stack.slices[positions.ofImage[index]].push_back(series[index]);
    }
    recordPositions(stack, *series.front().image().axes);
    arrangeSegments(stack);
    return stack;
}

} // namespace

bool belongTogether(const Slice& a, const Slice& b) {
    return filesFit(a, b) && areAlike(a.image(), b.image());
}

std::vector<Series> groupIntoSeries(const std::vector<SharedFile>& files) {
    std::vector<Series> found;
    std::set<decltype(identityOf(DicomFile{}))> seen;
    for (const SharedFile& file : files) {
        if (!file->instanceUid.isEmpty() && !file->error && !seen.insert(identityOf(*file)).second) {
            continue;
        }
        for (std::size_t index = 0; index < file->images.size(); ++index) {
            const Slice slice{file, index};
            const auto series =
                std::ranges::find_if(found, [&](const Series& other) { return belongTogether(other.front(), slice); });
            (series == found.end() ? found.emplace_back() : *series).push_back(slice);
        }
    }
    joinLoneImages(found);
    for (const Series& series : std::exchange(found, {})) {
        std::ranges::move(areAllAlike(series) ? separatePasses(series) : std::vector<Series>(1, series),
                          std::back_inserter(found));
    }
    std::ranges::stable_sort(found, {}, [](const Series& series) {
        const DicomFile& file = *series.front().file;
        return std::tuple(file.isSegmentation, -std::ssize(series), -file.columns * file.rows, file.seriesNumber);
    });
    return found;
}

bool isPass(const Series& series, const std::vector<Series>& all) {
    return std::ranges::count_if(
               all, [&](const Series& other) { return belongTogether(other.front(), series.front()); }) > 1;
}

QString titleOf(const Series& series, const std::vector<Series>& all) {
    const DicomFile& file = *series.front().file;
    QString title = file.modality.isEmpty() ? "DICOM" : file.modality;
    if (file.seriesNumber != 0) {
        title += QString(", series %1").arg(file.seriesNumber, 0, 'f', 0);
    }
    if (isPass(series, all)) {
        title += QString(", acquisition %1").arg(series.front().image().order.acquisition, 0, 'f', 0);
    }
    return (file.description.isEmpty() ? title : title + ": " + file.description).simplified();
}

std::string describeSeries(const Series& series, const std::vector<Series>& all) {
    const DicomFile& file = *series.front().file;
    return formatted("{} ({}×{}×{})", quoted(titleOf(series, all)), file.columns, file.rows, series.size());
}

DicomStack stackSeries(Series series) {
    const bool alike = areAllAlike(series);
    std::ranges::stable_sort(series, {}, [](const Slice& slice) { return slice.image().order; });
    if (!alike) {
        return stackInOrder(series, "its images differ in direction or scale, so they form no true volume");
    }
    const std::string_view byNumber =
        series.front().file == series.back().file
            ? ""
            : "its images state no positions along their normal, so they are ordered by number";
    if (!series.front().image().positionMm) {
        return stackByLabels(series, byNumber);
    }
    const Positions positions = positionsOf(series);
    if (series.front().file->isSegmentation) {
        return stackSegments(series, positions);
    }
    // Converters often write one position into every file.
    if (positions.depthsMm.size() == 1 && areEqualStacks(groupByContent(series), 2)) {
        return stackByLabels(series, byNumber);
    }
    DicomStack stack = dealIntoFrames(series, positions);
    recordPositions(stack, *series.front().image().axes);
    return stack;
}

} // namespace raysum::dicom
