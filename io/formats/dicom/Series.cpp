#include "io/formats/dicom/Series.h"

#include "core/Formatted.h"
#include "io/reading/Axes.h"
#include "io/reading/Wording.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace raysum::dicom {
namespace {

bool areAlike(const Image& a, const Image& b) {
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

// Anonymisers may give all files one identifier, so a copy must match in place and time too.
auto identityOf(const File& file) {
    const Image& image = file.images.front();
    const Vec3 position = image.positionMm.value_or(Vec3{});
    return std::tuple(file.instanceUid, file.seriesUid, position.x, position.y, position.z, image.acquisitionOrder);
}

Stack stackInOrder(const Series& series) {
    Stack stack;
    for (const Slice& slice : series) {
        stack.slices.push_back({slice});
    }
    if (series.front().file != series.back().file) {
        stack.warnings.emplace_back("its images state no positions along their normal, so they are ordered by number");
    }
    return stack;
}

Stack stackByPosition(const Series& series) {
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

    Stack stack{.slices = std::vector<std::vector<Slice>>(depths.size())};
    for (const Slice& slice : series) {
        const auto above = std::ranges::upper_bound(depths, positionOf(slice).z);
        stack.slices[above - depths.begin() - 1].push_back(slice);
    }
    for (const std::vector<Slice>& frames : stack.slices) {
        stack.positionsMm.push_back(positionOf(frames.front()));
    }
    return stack;
}

void keepWholeFrames(Stack& stack, std::size_t imageCount) {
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
    const auto key = [](const File& file) {
        return std::tie(file.seriesUid, file.seriesNumber, file.pixels.format.columns, file.pixels.format.rows);
    };
    const auto isColour = [](const File& file) { return file.pixels.format.samplesPerPixel > 1; };
    const bool singleImages = a.file->images.size() == 1 && b.file->images.size() == 1;
    const bool filesFit =
        a.file == b.file || (singleImages && key(*a.file) == key(*b.file) && isColour(*a.file) == isColour(*b.file));
    return filesFit && areAlike(a.image(), b.image());
}

std::vector<Series> groupIntoSeries(const std::vector<SharedFile>& files) {
    std::vector<Series> found;
    std::set<decltype(identityOf(File{}))> seen;
    for (const SharedFile& file : files) {
        if (!file->instanceUid.isEmpty() && !file->fault && !seen.insert(identityOf(*file)).second) {
            continue;
        }
        for (std::size_t index = 0; index < file->images.size(); ++index) {
            const Slice slice{file, index};
            const auto series =
                std::ranges::find_if(found, [&](const Series& other) { return belongTogether(other.front(), slice); });
            (series == found.end() ? found.emplace_back() : *series).push_back(slice);
        }
    }
    std::ranges::stable_sort(found, {}, [](const Series& series) {
        const File& file = *series.front().file;
        return std::tuple(-std::ssize(series), -file.pixels.format.columns * file.pixels.format.rows,
                          file.seriesNumber);
    });
    return found;
}

QString titleOf(const Series& series) {
    const File& file = *series.front().file;
    QString title = file.modality.isEmpty() ? "DICOM" : file.modality;
    if (file.seriesNumber != 0) {
        title += QString(", series %1").arg(file.seriesNumber, 0, 'f', 0);
    }
    return (file.description.isEmpty() ? title : title + ": " + file.description).simplified();
}

std::string describeSeries(const Series& series) {
    const File& file = *series.front().file;
    return formatted("{} ({}×{}×{})", quoted(titleOf(series)), file.pixels.format.columns, file.pixels.format.rows,
                     series.size());
}

Stack stackSeries(Series series) {
    std::ranges::stable_sort(series, {}, [](const Slice& slice) { return slice.image().acquisitionOrder; });
    if (!series.front().image().positionMm) {
        return stackInOrder(series);
    }
    Stack stack = stackByPosition(series);
    // Converters often write one position into every file.
    if (stack.slices.size() == 1 && series.size() > 1) {
        return stackInOrder(series);
    }
    keepWholeFrames(stack, series.size());
    return stack;
}

} // namespace raysum::dicom
