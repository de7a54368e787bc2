// Zeiss LSM: a page for each plane with a sample for each channel, each followed by a thumbnail. The counts of its
// strips are those before compression and their offsets lack all bits past 32, so the strips are found here, and
// libtiff only decodes them.

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/tiff/TiffFile.h"
#include "io/formats/tiff/VendorTags.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <algorithm>
#include <set>

namespace raysum::tiff {
namespace {

struct LsmInfo {
    std::int64_t slices = 1;
    std::int64_t times = 1;
    std::int64_t positions = 1; ///< Times the tiles of each.
    PerAxis<std::optional<double>> spacingMm;
};

enum class LsmScan : std::uint8_t {
    Stack,
    Section,
    LineSeries,
    PlaneSeries,
    SectionSeries,
    RegionMeans,
    StackSeries,
    Spline,
    SplineSection,
    SplineSectionSeries,
    PointSeries,
};

LsmInfo readLsmInfo(RawTiff& file, std::uint64_t start) {
    const auto count = [&](std::uint64_t at) { return std::max(1, file.number<std::int32_t>(start + at)); };
    const auto sizeMm = [&](std::uint64_t at) { return knownSpacing(1e3 * file.number<double>(start + at)); };
    LsmInfo info{.slices = count(16), .times = count(24), .spacingMm = {sizeMm(40), sizeMm(48), sizeMm(56)}};
    if (const int structureBytes = count(4); structureBytes >= 272) {
        info.positions = sizeProduct(count(264), count(268));
    }
    // In some scans the rows of a page run along z, or through time.
    switch (static_cast<LsmScan>(file.number<std::uint8_t>(start + 88))) {
    case LsmScan::Section:
    case LsmScan::SectionSeries:
    case LsmScan::SplineSection:
    case LsmScan::SplineSectionSeries:
        return {.times = info.times, .positions = info.positions, .spacingMm = {info.spacingMm.x, info.spacingMm.z}};
    case LsmScan::LineSeries:
        return {.positions = info.positions, .spacingMm = {info.spacingMm.x}};
    case LsmScan::RegionMeans:
    case LsmScan::PointSeries:
        return {.positions = info.positions};
    default:
        return info;
    }
}

/// The block has its size, the numbers of colours and of names, and their offsets. Each name follows its length.
std::vector<ChannelInfo> readLsmChannels(RawTiff& file, std::uint64_t block, int count) {
    constexpr std::uint32_t longestName = 1024;
    const auto field = [&](std::uint64_t index) { return file.number<std::uint32_t>(block + 4 * index); };
    std::vector<ChannelInfo> channels(count);
    std::uint64_t name = block + field(4);
    for (std::uint64_t index = 0; index < channels.size(); ++index) {
        const auto level = [&](int at) { return file.number<std::uint8_t>(block + field(3) + 4 * index + at); };
        if (index < field(1)) {
            channels[index].color = opaqueColor(level(0), level(1), level(2));
        }
        if (index < field(2) && name + 4 < block + field(0)) {
            const auto length = file.number<std::uint32_t>(name);
            channels[index].name = plainName(decodeText(file.bytes(name + 4, std::min(length, longestName))));
            name += 4 + std::uint64_t{length};
        }
    }
    return channels;
}

/// The block has its size, the number of time stamps, and those in seconds.
std::vector<double> readLsmTimesS(RawTiff& file, std::uint64_t block, std::int64_t count) {
    std::vector<double> timesS;
    const bool hasAll = file.number<std::int32_t>(block + 4) >= count;
    for (std::int64_t index = 0; hasAll && index < count; ++index) {
        timesS.push_back(file.number<double>(block + 8 + 8 * index) - file.number<double>(block + 8));
    }
    return timesS;
}

void describeLsmFrames(RawTiff& file, std::uint64_t start, const LsmInfo& info, TiffStack& stack) {
    if (file.number<std::int32_t>(start + 4) < 136) {
        return;
    }
    try {
        if (const auto block = file.number<std::uint32_t>(start + 108); block != 0) {
            stack.header.frameAxes.channels = readLsmChannels(file, block, stack.channels());
        }
        if (info.positions > 1) {
            return;
        }
        setTimeStep(stack.header, file.number<double>(start + 112), "s");
        if (const auto block = file.number<std::uint32_t>(start + 132); block != 0) {
            stack.header.frameAxes.timesS = readLsmTimesS(file, block, info.times);
        }
    } catch (const Error&) {
        stack.header.warnings.emplace_back("its channel names or time stamps are damaged, and were passed over");
    }
}

/// All but the thumbnails. Each is decoded by the tags of the first directory.
std::vector<Plane> lsmPlanes(const Path& path, RawTiff& file, const Progress& progress) {
    const TiffFile first(path);
    const PageLayout layout = layoutOf(first);
    const std::uint64_t stripCount = TIFFNumberOfStrips(first.handle());
    std::vector<Plane> planes;
    std::set<std::uint64_t> visited;
    for (std::uint64_t offset = file.firstDirectory(); offset != 0;) {
        if (!visited.insert(offset).second) {
            throw Error("it is damaged: its directories form a loop");
        }
        const RawTiff::Directory directory = file.directory(offset);
        offset = directory.next;
        const auto integers = [&](int tag) {
            return directory.entries.contains(tag) ? file.integers(directory.entries.at(tag))
                                                   : std::vector<std::uint64_t>();
        };
        const auto has = [&](int tag, std::uint64_t value) { return integers(tag) == std::vector{value}; };
        if (!planes.empty() && has(TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE)) {
            continue;
        }
        std::vector<std::uint64_t> strips = integers(TIFFTAG_STRIPOFFSETS);
        if (!has(TIFFTAG_IMAGEWIDTH, layout.width) || !has(TIFFTAG_IMAGELENGTH, layout.height) ||
            strips.size() < stripCount) {
            throw Error("it is damaged: its pages differ in size");
        }
        strips.resize(stripCount);
        planes.push_back({{.layout = layout, .directory = file.firstDirectory(), .stripOffsets = std::move(strips)}});
        progress(0);
    }
    return planes;
}

/// The planes are listed position by position, but were written time point by time point.
void unwrapOffsets(const LsmInfo& info, std::vector<Plane>& planes) {
    constexpr std::uint64_t turn = std::uint64_t{1} << 32U;
    std::uint64_t previous = 0;
    for (std::int64_t written = 0; written < std::ssize(planes); ++written) {
        const std::int64_t stack = written / info.slices;
        const std::int64_t listed = stack % info.positions * info.times + stack / info.positions;
        for (std::uint64_t& offset : planes[listed * info.slices + written % info.slices].page.stripOffsets) {
            offset += previous / turn * turn;
            offset += offset < previous ? turn : 0;
            previous = offset;
        }
    }
}

/// A scan that was stopped has fewer planes than it announces.
void fitToPlanes(LsmInfo& info, TiffStack& stack) {
    const std::int64_t announced = sizeProduct(info.slices, sizeProduct(info.times, info.positions));
    const std::int64_t count = std::ssize(stack.planes);
    if (count == announced) {
        return;
    }
    if (info.positions > 1) {
        throw Error(formatted("it is truncated, or its LSM header is wrong: {} are announced, but it has {}",
                              counted(announced, "plane"), count));
    }
    info.slices = std::min(info.slices, count);
    info.times = count / info.slices;
    stack.planes.resize(info.slices * info.times);
    stack.header.warnings.push_back(formatted("its LSM header announces {}, but it has {}, of which {} were read",
                                              counted(announced, "plane"), count, stack.planes.size()));
}

} // namespace

std::optional<TiffStack> lsmStack(const Path& path, RawTiff& file, const Progress& progress) {
    const RawTiff::Directory first = file.directory(file.firstDirectory());
    const auto tag = first.entries.find(lsmInfoTag);
    const std::uint32_t magic = tag == first.entries.end() ? 0 : file.number<std::uint32_t>(tag->second.valueOffset);
    if (magic != 0x0300494C && magic != 0x0400494C) {
        return std::nullopt;
    }
    LsmInfo info = readLsmInfo(file, tag->second.valueOffset);
    TiffStack stack{.files = {path},
                    .planes = lsmPlanes(path, file, progress),
                    .samplesAreChannels = true,
                    .paletteIsForDisplay = true};
    fitToPlanes(info, stack);
    for (const Plane& plane : stack.planes) {
        if (std::ranges::all_of(plane.page.stripOffsets, [](std::uint64_t offset) { return offset == 0; })) {
            throw Error("it is incomplete: a part of a page was never written");
        }
    }
    if (file.size() > UINT32_MAX) {
        unwrapOffsets(info, stack.planes);
    }
    stack.slices = info.slices;
    stack.header.spacingMm = info.spacingMm;
    describeLsmFrames(file, tag->second.valueOffset, info, stack);
    if (info.positions > 1) {
        stack.header.warnings.push_back(formatted(
            "its {} positions or tiles were not stitched: each has frames of its own, in turn", info.positions));
    }
    return stack;
}

} // namespace raysum::tiff
