#include "io/formats/dicom/series/Frames.h"

#include "core/Format.h"
#include "io/support/MessageText.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <set>

namespace raysum::dicom {
namespace {

struct Placed {
    std::size_t position = 0;
    const Slice* slice = nullptr;

    [[nodiscard]] const DicomImage& image() const { return slice->image(); }
};

/// Images of one or more frames, sorted by position and then by number.
using Group = std::vector<Placed>;
using Groups = std::vector<Group>;

/// For each position of a group, its images.
std::vector<std::span<const Placed>> byPosition(const Group& group) {
    std::vector<std::span<const Placed>> runs;
    for (auto start = group.begin(); start != group.end();) {
        const auto end =
            std::find_if(start, group.end(), [&](const Placed& other) { return other.position != start->position; });
        runs.emplace_back(start, end);
        start = end;
    }
    return runs;
}

std::size_t framesNeeded(const Groups& groups) {
    std::size_t count = 0;
    for (const Group& group : groups) {
        count += std::ranges::max(byPosition(group), {}, &std::span<const Placed>::size).size();
    }
    return count;
}

/// Splits the groups by a value, unless that would take more frames: it then varies along the slices, or cuts across
/// the volumes. Returns whether any group was split.
template <typename ValueOf>
bool refine(Groups& groups, const ValueOf& valueOf) {
    Groups finer;
    for (const Group& group : groups) {
        std::map<double, Group> parts;
        for (const Placed& placed : group) {
            parts[valueOf(placed)].push_back(placed);
        }
        for (auto& [value, part] : parts) {
            finer.push_back(std::move(part));
        }
    }
    if (finer.size() == groups.size() || framesNeeded(finer) > framesNeeded(groups)) {
        return false;
    }
    groups = std::move(finer);
    return true;
}

double labelOf(const Placed& placed, const LabelKey& key) {
    const auto label = placed.image().labels.find(key);
    return label == placed.image().labels.end() ? std::numeric_limits<double>::lowest() : label->second;
}

/// Acquisitions that repeat just the slice where they meet are one volume.
bool repeatOnePosition(const Groups& groups) {
    std::set<std::size_t> repeated;
    for (const Group& group : groups) {
        for (const std::span<const Placed> images : byPosition(group)) {
            if (images.size() > 1) {
                repeated.insert(images.front().position);
            }
        }
    }
    return repeated.size() == 1;
}

/// Returns the labels that told images apart.
std::set<LabelKey> refineByLabels(Groups& groups, std::size_t positionCount) {
    using enum Trait;
    std::set<LabelKey> keys;
    for (const Placed& placed : groups.front()) {
        for (const auto& [key, value] : placed.image().labels) {
            keys.insert(key);
        }
    }
    std::set<LabelKey> used;
    // The most trustworthy first.
    for (const Trait trait :
         {Dimension, FrameVector, Diffusion, Echo, Phase, Time, Contrast, ImageType, Pass, Mosaic}) {
        if (trait == Pass && positionCount > 1 && repeatOnePosition(groups)) {
            continue;
        }
        for (const LabelKey& key : keys) {
            if (key.first == trait && refine(groups, [&](const Placed& placed) { return labelOf(placed, key); })) {
                used.insert(key);
            }
        }
    }
    return used;
}

/// Instance numbers still show the frames where images are missing, if they run through one volume after the other, or
/// through one position after the other.
bool refineByCounting(Groups& groups, const Group& all, std::size_t positionCount) {
    const auto number = [](const Placed& placed) { return placed.image().order.instance; };
    const Placed& lowest = *std::ranges::min_element(all, {}, number);
    const bool startsAtAnEnd = lowest.position == 0 || lowest.position + 1 == positionCount;
    const std::size_t frameCount = framesNeeded(groups);
    // With so many gaps, there are rather a few images too many.
    if (4 * all.size() < 3 * frameCount * positionCount) {
        return false;
    }
    for (const double first : {1.0, number(lowest) - (startsAtAnEnd ? 0 : 1), number(lowest) - 1}) {
        for (const bool byVolume : {true, false}) {
            const auto period = static_cast<double>(byVolume ? positionCount : frameCount);
            const auto part = [&](const Placed& placed, bool quotient) {
                const double whole = std::floor((number(placed) - first) / period);
                return quotient ? whole : number(placed) - first - whole * period;
            };
            const auto contradicts = [&](const Placed& a, const Placed& b) {
                return a.position == b.position && (part(a, !byVolume) != part(b, !byVolume) || number(a) == number(b));
            };
            if (std::ranges::adjacent_find(all, contradicts) == all.end() &&
                refine(groups, [&](const Placed& placed) { return part(placed, byVolume); })) {
                return true;
            }
        }
    }
    return false;
}

/// Sorts the images at each position by a time that differs among them all, if there is one.
bool sortByTime(Group& group) {
    // As HHMMSS. A longer span has crossed midnight.
    constexpr double halfADay = 12'00'00;
    for (const auto time : {&DicomImage::timeOfDay, &DicomImage::triggerTimeMs}) {
        Group sorted = group;
        std::ranges::stable_sort(
            sorted, {}, [&](const Placed& placed) { return std::pair(placed.position, placed.image().*time); });
        const auto unclear = [&](const Placed& a, const Placed& b) {
            const double step = b.image().*time - a.image().*time;
            return a.position == b.position && (step == 0 || step > halfADay);
        };
        if (std::ranges::adjacent_find(sorted, unclear) == sorted.end()) {
            group = std::move(sorted);
            return true;
        }
    }
    return false;
}

/// The first image at each position makes a frame, the second another, and so on for as many as most positions have.
/// Where there are fewer, nothing shows which are missing, so none is taken.
Groups dealInOrder(const Group& group) {
    const std::vector<std::span<const Placed>> positions = byPosition(group);
    std::vector<std::size_t> counts(positions.size());
    std::ranges::transform(positions, counts.begin(), &std::span<const Placed>::size);
    std::ranges::sort(counts);
    Groups frames(counts[(counts.size() - 1) / 2]);
    for (const std::span<const Placed> images : positions) {
        for (std::size_t frame = 0; frame < frames.size() && images.size() >= frames.size(); ++frame) {
            frames[frame].push_back(images[frame]);
        }
    }
    return frames;
}

bool isUneven(const Group& group) {
    const std::vector<std::span<const Placed>> positions = byPosition(group);
    return std::ranges::any_of(positions, [&](const auto& images) { return images.size() != positions[0].size(); });
}

/// Diffusion and the like have no order of their own, so they keep that of the acquisition if all positions agree.
void sortAsAcquired(std::vector<std::vector<Slice>>& slices, std::vector<std::size_t>& order) {
    const auto whole = std::ranges::find_if(
        slices, [](const std::vector<Slice>& frames) { return std::ranges::none_of(frames, &Slice::isBlank); });
    if (whole == slices.end()) {
        return;
    }
    std::vector<std::size_t> acquired = order;
    std::ranges::stable_sort(acquired, {}, [&](std::size_t frame) { return (*whole)[frame].image().order; });
    const auto agrees = [&](const std::vector<Slice>& frames) {
        return std::ranges::adjacent_find(acquired, [&](std::size_t a, std::size_t b) {
                   return !frames[a].isBlank() && !frames[b].isBlank() &&
                          frames[b].image().order < frames[a].image().order;
               }) == acquired.end();
    };
    if (std::ranges::all_of(slices, agrees)) {
        order = std::move(acquired);
    }
}

std::vector<std::vector<Slice>> slicesOfFrames(const Groups& frames, std::size_t positionCount,
                                               const std::set<LabelKey>& used) {
    std::vector<std::vector<Slice>> slices(positionCount, std::vector<Slice>(frames.size()));
    std::vector<std::size_t> order;
    for (const Group& frame : frames) {
        for (const Placed& placed : frame) {
            slices[placed.position][order.size()] = *placed.slice;
        }
        order.push_back(order.size());
    }
    if (!used.empty() && used.rbegin()->first > Trait::Echo) {
        sortAsAcquired(slices, order);
    }
    for (const auto& key : used | std::views::reverse) {
        if (key.first <= Trait::Echo) {
            std::ranges::stable_sort(order, {}, [&](std::size_t frame) { return labelOf(frames[frame][0], key); });
        }
    }
    for (std::vector<Slice>& images : slices) {
        std::vector<Slice> sorted(order.size());
        std::ranges::transform(order, sorted.begin(), [&](std::size_t frame) { return images[frame]; });
        images = std::move(sorted);
    }
    std::erase_if(slices,
                  [](const std::vector<Slice>& images) { return std::ranges::all_of(images, &Slice::isBlank); });
    return slices;
}

void warnOfGaps(DicomStack& stack, std::size_t imageCount) {
    std::int64_t blanks = 0;
    std::size_t firstFrame = stack.slices.front().size();
    for (const std::vector<Slice>& images : stack.slices) {
        blanks += std::ranges::count_if(images, &Slice::isBlank);
        firstFrame = std::min<std::size_t>(firstFrame, std::ranges::find_if(images, &Slice::isBlank) - images.begin());
    }
    if (blanks > 0) {
        stack.warnings.push_back(formatted("some frames lack slices, first of all frame {}; left blank: {}", firstFrame,
                                           counted(blanks, "missing image")));
    }
    const auto taken = static_cast<std::int64_t>(stack.slices.size() * stack.slices.front().size()) - blanks;
    if (const std::int64_t surplus = static_cast<std::int64_t>(imageCount) - taken; surplus > 0) {
        stack.warnings.push_back(formatted(
            "some positions have more images than others; left out: {} in no whole frame", counted(surplus, "image")));
    }
}

} // namespace

Positions positionsOf(const Series& series) {
    constexpr double samePlaceMm = 1e-4;
    const DicomImage& first = series.front().image();
    const auto depthOf = [&](const Slice& slice) { return dot(first.axes->z, *slice.image().positionMm); };
    // Tolerates rounding, yet keeps apart the slices of a micro-CT.
    const double toleranceMm = std::max(samePlaceMm, 0.1 * first.spacingMm.x.value_or(0));

    std::vector<double> depths(series.size());
    std::ranges::transform(series, depths.begin(), depthOf);
    std::ranges::sort(depths);
    depths.erase(std::ranges::unique(depths, [=](double a, double b) { return std::abs(a - b) < toleranceMm; }).begin(),
                 depths.end());
    std::vector<std::size_t> ofImage;
    for (const Slice& slice : series) {
        ofImage.push_back(std::ranges::upper_bound(depths, depthOf(slice)) - depths.begin() - 1);
    }
    return {std::move(depths), std::move(ofImage)};
}

DicomStack dealIntoFrames(const Series& series, const Positions& positions) {
    const std::size_t positionCount = positions.depthsMm.size();
    Group all;
    for (const Slice& slice : series) {
        all.push_back({positions.ofImage[all.size()], &slice});
    }
    std::ranges::stable_sort(all, {}, [](const Placed& placed) {
        return std::tuple(placed.position, placed.image().order.instance, placed.image().order.inFile);
    });
    Groups groups{all};
    const std::set<LabelKey> used =
        all.size() > positionCount ? refineByLabels(groups, positionCount) : std::set<LabelKey>();
    bool byNumber = std::ranges::any_of(groups, isUneven) && refineByCounting(groups, all, positionCount);
    Groups frames;
    for (Group& group : groups) {
        const bool timed = sortByTime(group);
        const Groups dealt = dealInOrder(group);
        byNumber = byNumber || (!timed && dealt.size() > 1);
        frames.insert(frames.end(), dealt.begin(), dealt.end());
    }
    // Such as the last volume of a scan that was stopped.
    const auto isFragment = [&](const Group& frame) { return 2 * frame.size() < positionCount; };
    if (std::ranges::all_of(frames, isFragment)) {
        frames = {std::ranges::max(frames, {}, &Group::size)};
    } else {
        std::erase_if(frames, isFragment);
    }
    DicomStack stack{.slices = slicesOfFrames(frames, positionCount, used)};
    if (byNumber && frames.size() > 1) {
        stack.warnings.emplace_back(
            "only their numbers tell apart the images at one position, so a frame may mix acquisitions");
    }
    warnOfGaps(stack, series.size());
    return stack;
}

} // namespace raysum::dicom
