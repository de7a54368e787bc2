// ImageJ's binary metadata: a list of (type, count) pairs, and then the entries, whose lengths another tag holds.

#include "core/Error.h"
#include "io/formats/tiff/VendorTags.h"

#include <algorithm>

namespace raysum::tiff {
namespace {

struct ImageJEntry {
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
};

constexpr std::uint32_t typeCode(std::string_view letters) {
    std::uint32_t code = 0;
    for (const char letter : letters) {
        code = code << 8U | static_cast<std::uint8_t>(letter);
    }
    return code;
}

std::vector<ImageJEntry> entriesOfType(RawTiff& file, const RawTiff::Directory& directory, std::string_view type) {
    constexpr int lengthsTag = 50838;
    constexpr int dataTag = 50839;
    constexpr std::uint64_t longestList = 804;
    if (!directory.entries.contains(lengthsTag) || !directory.entries.contains(dataTag)) {
        return {};
    }
    const std::vector<std::uint64_t> lengths = file.integers(directory.entries.at(lengthsTag));
    const std::uint64_t start = directory.entries.at(dataTag).valueOffset;
    if (lengths.empty() || lengths.front() > longestList || file.number<std::uint32_t>(start) != typeCode("IJIJ")) {
        return {};
    }
    std::vector<ImageJEntry> entries;
    std::uint64_t offset = start + lengths.front();
    std::size_t next = 1;
    for (std::uint64_t at = 4; at + 8 <= lengths.front(); at += 8) {
        const bool isWanted = file.number<std::uint32_t>(start + at) == typeCode(type);
        for (auto left = file.number<std::uint32_t>(start + at + 4); left > 0 && next < lengths.size(); --left) {
            if (isWanted) {
                entries.push_back({offset, lengths[next]});
            }
            offset += lengths[next++];
        }
    }
    return entries;
}

/// The last entry of a table of 256 reds, 256 greens and 256 blues.
std::optional<Rgb> colorOfLut(RawTiff& file, const ImageJEntry& lut) {
    const auto last = [&](std::uint64_t table) { return file.number<std::uint8_t>(lut.offset + 256 * table + 255); };
    return lut.bytes == 768 ? std::optional(opaqueColor(last(0), last(1), last(2))) : std::nullopt;
}

/// The first line of a label in UTF-16.
std::string textOfLabel(RawTiff& file, const ImageJEntry& label) {
    constexpr std::uint64_t mostBytes = 400;
    QString text;
    for (std::uint64_t at = 0; at + 2 <= std::min(label.bytes, mostBytes); at += 2) {
        text += QChar(file.number<std::uint16_t>(label.offset + at));
    }
    return plainName(text.section('\n', 0, 0));
}

/// Each plane has a label. They name the channels if they differ among those, and are the same for other slices.
void nameChannels(RawTiff& file, const std::vector<ImageJEntry>& labels, std::vector<ChannelInfo>& channels) {
    const std::size_t count = channels.size();
    if (count < 2 || labels.size() < count || labels.size() % count != 0) {
        return;
    }
    std::vector<std::string> names;
    for (std::size_t index = 0; index < count; ++index) {
        names.push_back(textOfLabel(file, labels[index]));
        if (names.back() != textOfLabel(file, labels[labels.size() - count + index])) {
            return;
        }
    }
    const bool differ = std::ranges::count(names, names.front()) < std::ssize(names);
    for (std::size_t index = 0; differ && index < count; ++index) {
        channels[index].name = names[index];
    }
}

} // namespace

void applyImageJChannels(RawTiff& file, const RawTiff::Directory& directory, TiffStack& stack) {
    std::vector<ChannelInfo> channels(stack.innerFrames * stack.channels());
    try {
        const std::vector<ImageJEntry> luts = entriesOfType(file, directory, "luts");
        for (std::size_t index = 0; index < std::min(luts.size(), channels.size()); ++index) {
            channels[index].color = colorOfLut(file, luts[index]);
        }
        nameChannels(file, entriesOfType(file, directory, "labl"), channels);
        stack.header.frameAxes.channels = std::move(channels);
    } catch (const Error&) {
        stack.header.warnings.emplace_back("the names and colours of its channels are damaged, and were passed over");
    }
}

} // namespace raysum::tiff
