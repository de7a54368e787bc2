#include "io/formats/dicom/series/Segmentation.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <algorithm>
#include <cmath>

namespace raysum::dicom {
namespace {

constexpr double mostImages = 1e7;
constexpr double mostSlices = 1 << 15;

/// The number of each segment that has images, with its frame.
using Frames = std::map<std::uint32_t, std::size_t>;

Frames framesOfSegments(const DicomStack& stack) {
    Frames frames;
    for (const std::vector<Slice>& images : stack.slices) {
        for (const Slice& slice : images) {
            frames.try_emplace(slice.image().segment);
        }
    }
    for (std::size_t next = 0; auto& [segment, frame] : frames) {
        frame = next++;
    }
    return frames;
}

std::string listSegments(const Frames& frames, const DicomFile& file) {
    constexpr std::size_t mostListed = 20;
    std::string list;
    for (const auto& [segment, frame] : frames) {
        if (frame == mostListed) {
            return list + "; ...";
        }
        const auto label = file.segments.find(segment);
        list += formatted("{}{}: {}", frame == 0 ? "" : "; ", frame,
                          label == file.segments.end() ? formatted("segment {}", segment)
                                                       : quoted(QString::fromStdString(label->second.name)));
    }
    return list;
}

/// The slice that each position has on a grid with that gap; empty if they do not lie on one of a believable size.
std::vector<std::int64_t> placesOnGrid(const std::vector<Vec3>& positionsMm, double gapMm, std::size_t frameCount) {
    std::vector<std::int64_t> places{0};
    for (std::size_t index = 1; index < positionsMm.size(); ++index) {
        const double steps = (positionsMm[index].z - positionsMm[index - 1].z) / gapMm;
        const double slices = static_cast<double>(places.back()) + steps;
        if (steps < 0.5 || std::abs(steps - std::round(steps)) > 0.1 || slices > mostSlices ||
            slices * static_cast<double>(frameCount) > mostImages) {
            return {};
        }
        places.push_back(places.back() + std::llround(steps));
    }
    return places;
}

void restoreEmptySlices(DicomStack& stack, std::optional<double> statedGapMm) {
    const std::vector<Vec3> known = stack.positionsMm;
    const std::size_t frameCount = stack.slices.front().size();
    double smallestGapMm = known.back().z - known.front().z;
    for (std::size_t index = 1; index < known.size(); ++index) {
        smallestGapMm = std::min(smallestGapMm, known[index].z - known[index - 1].z);
    }
    std::vector<std::int64_t> places = placesOnGrid(known, statedGapMm.value_or(smallestGapMm), frameCount);
    if (places.empty()) {
        places = placesOnGrid(known, smallestGapMm, frameCount);
    }
    // From the back, so that the slices still to come keep their indices.
    for (std::int64_t index = std::ssize(places) - 1; index > 0; --index) {
        const std::int64_t steps = places[index] - places[index - 1];
        std::vector<Vec3> between;
        for (std::int64_t step = 1; step < steps; ++step) {
            const double fraction = static_cast<double>(step) / static_cast<double>(steps);
            between.push_back(known[index - 1] + fraction * (known[index] - known[index - 1]));
        }
        stack.positionsMm.insert(stack.positionsMm.begin() + index, between.begin(), between.end());
        stack.slices.insert(stack.slices.begin() + index, between.size(), std::vector<Slice>(frameCount));
    }
}

/// The images of a label map name no segment: their values do.
std::vector<StoredSegment> storedSegments(const Frames& frames, const DicomFile& file) {
    std::vector<StoredSegment> stored;
    if (frames.size() == 1 && frames.contains(0)) {
        for (const auto& [number, segment] : file.segments) {
            if (number != 0) {
                stored.push_back({.segment = segment, .value = number});
            }
        }
        return stored;
    }
    for (const auto& [number, frame] : frames) {
        const auto described = file.segments.find(number);
        if (number != 0) {
            stored.push_back(
                {described != file.segments.end() ? described->second : Segment{number}, static_cast<int>(frame)});
        }
    }
    return stored;
}

} // namespace

void arrangeSegments(DicomStack& stack) {
    const Slice first = stack.slices.front().front();
    const Frames frames = framesOfSegments(stack);
    if (static_cast<double>(frames.size() * stack.slices.size()) > mostImages) {
        throw Error(
            formatted("its {} segments on {} slices are more than Raysum reads", frames.size(), stack.slices.size()));
    }
    std::int64_t surplus = 0;
    for (std::vector<Slice>& images : stack.slices) {
        std::vector<Slice> bySegment(frames.size());
        for (const Slice& slice : images) {
            Slice& place = bySegment[frames.at(slice.image().segment)];
            if (place.isBlank()) {
                place = slice;
            } else {
                ++surplus;
            }
        }
        images = std::move(bySegment);
    }
    restoreEmptySlices(stack, first.image().statedGapMm);
    stack.segments = storedSegments(frames, *first.file);
    if (frames.size() > 1) {
        stack.warnings.push_back(
            formatted("each segment is a frame; {}. {}", frameAdvice, listSegments(frames, *first.file)));
    }
    if (surplus > 0) {
        stack.warnings.push_back(
            formatted("a segment has several images at one position; left out: {}", counted(surplus, "image")));
    }
}

} // namespace raysum::dicom
