#include "io/formats/dicom/Series.h"

#include "core/Format.h"
#include "io/formats/dicom/Segmentation.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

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

bool filesFit(const Slice& a, const Slice& b) {
    const auto key = [](const DicomFile& file) {
        const PixelFormat& format = file.pixels.format;
        return std::tuple(file.seriesUid, file.seriesNumber, format.columns, format.rows, format.isColor(),
                          file.isLocaliser);
    };
    const bool singleImages = a.file->images.size() == 1 && b.file->images.size() == 1;
    return a.file == b.file || (singleImages && key(*a.file) == key(*b.file));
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
    return std::tuple(file.instanceUid, file.seriesUid, position.x, position.y, position.z, image.acquisitionOrder);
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

/// For images in the order of acquisition whose positions tell nothing. Time points of equal size become frames.
DicomStack stackByTime(const Series& series, std::string_view warning) {
    std::map<double, std::size_t> counts;
    for (const Slice& slice : series) {
        ++counts[slice.image().acquisitionOrder.front()];
    }
    const std::size_t depth = counts.begin()->second;
    if (std::ranges::any_of(counts, [&](const auto& time) { return time.second != depth; })) {
        return stackInOrder(series, warning);
    }
    DicomStack stack = stackInOrder(Series(series.begin(), series.begin() + static_cast<std::ptrdiff_t>(depth)),
                                    depth == 1 && series.size() > 1 ? "" : warning);
    for (std::size_t index = depth; index < series.size(); ++index) {
        stack.slices[index % depth].push_back(series[index]);
    }
    return stack;
}

DicomStack stackByPosition(const Series& series) {
    constexpr double samePlaceMm = 1e-4;
    const Orientation axes = *series.front().image().axes;
    const auto positionOf = [&](const Slice& slice) { return inFrame(axes, *slice.image().positionMm); };
    // Tolerates rounding, yet keeps apart the slices of a micro-CT.
    const double toleranceMm = std::max(samePlaceMm, 0.1 * series.front().image().spacingMm.x.value_or(0));

    std::vector<double> depths(series.size());
    std::ranges::transform(series, depths.begin(), [&](const Slice& slice) { return positionOf(slice).z; });
    std::ranges::sort(depths);
    depths.erase(std::ranges::unique(depths, [=](double a, double b) { return std::abs(a - b) < toleranceMm; }).begin(),
                 depths.end());

    DicomStack stack{.slices = std::vector<std::vector<Slice>>(depths.size())};
    for (const Slice& slice : series) {
        const auto above = std::ranges::upper_bound(depths, positionOf(slice).z);
        stack.slices[above - depths.begin() - 1].push_back(slice);
    }
    for (const std::vector<Slice>& frames : stack.slices) {
        stack.positionsMm.push_back(positionOf(frames.front()));
    }
    return stack;
}

void keepWholeFrames(DicomStack& stack, std::size_t imageCount) {
    const std::size_t frameCount = std::ranges::min(stack.slices, {}, &std::vector<Slice>::size).size();
    for (std::vector<Slice>& frames : stack.slices) {
        frames.resize(frameCount);
    }
    if (const std::size_t surplus = imageCount - frameCount * stack.slices.size(); surplus > 0) {
        stack.warnings.push_back(
            formatted("some positions have more images than others, so a frame may mix acquisitions; left out: {}",
                      counted(static_cast<std::int64_t>(surplus), "image")));
    }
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
    std::ranges::stable_sort(found, {}, [](const Series& series) {
        const DicomFile& file = *series.front().file;
        return std::tuple(file.isSegmentation, -std::ssize(series),
                          -file.pixels.format.columns * file.pixels.format.rows, file.seriesNumber);
    });
    return found;
}

QString titleOf(const Series& series) {
    const DicomFile& file = *series.front().file;
    QString title = file.modality.isEmpty() ? "DICOM" : file.modality;
    if (file.seriesNumber != 0) {
        title += QString(", series %1").arg(file.seriesNumber, 0, 'f', 0);
    }
    return (file.description.isEmpty() ? title : title + ": " + file.description).simplified();
}

std::string describeSeries(const Series& series) {
    const DicomFile& file = *series.front().file;
    return formatted("{} ({}×{}×{})", quoted(titleOf(series)), file.pixels.format.columns, file.pixels.format.rows,
                     series.size());
}

DicomStack stackSeries(Series series) {
    const bool alike = std::ranges::all_of(
        series, [&](const Slice& slice) { return areAlike(series.front().image(), slice.image()); });
    std::ranges::stable_sort(series, {}, [](const Slice& slice) { return slice.image().acquisitionOrder; });
    if (!alike) {
        return stackInOrder(series, "its images differ in direction or scale, so they form no true volume");
    }
    const std::string_view byNumber =
        series.front().file == series.back().file
            ? ""
            : "its images state no positions along their normal, so they are ordered by number";
    if (!series.front().image().positionMm) {
        return stackByTime(series, byNumber);
    }
    DicomStack stack = stackByPosition(series);
    if (series.front().file->isSegmentation) {
        arrangeSegments(stack);
        return stack;
    }
    // Converters often write one position into every file.
    if (stack.slices.size() == 1 && series.size() > 1) {
        return stackByTime(series, byNumber);
    }
    keepWholeFrames(stack, series.size());
    return stack;
}

} // namespace raysum::dicom
