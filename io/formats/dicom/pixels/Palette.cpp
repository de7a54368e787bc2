// Palette colour lookup tables (DICOM PS3.3, C.7.9). gdcm::LookupTable refuses a first mapped value other than 0, and
// its linear segments are off by one entry.

#include "io/formats/dicom/pixels/Palette.h"

#include "core/Error.h"
#include "io/support/samples/Samples.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace raysum::dicom {
namespace {

using Words = std::vector<std::uint16_t>;

constexpr std::size_t mostEntries = 1U << 16U;

void requireValidPalette(bool isValid) {
    if (!isValid) {
        throw Error("its colour palette is missing or damaged");
    }
}

Words wordsOf(std::string_view bytes) {
    Words words(bytes.size() / 2);
    std::ranges::copy(bytes.substr(0, 2 * words.size()), reinterpret_cast<char*>(words.data()));
    return words;
}

/// Appends the values of the segment at `at`, and returns where the next one starts.
std::size_t expandSegment(const Words& words, std::size_t at, bool allowsIndirect, Words& table) {
    enum Opcode : std::uint8_t { Discrete, Linear, Indirect };
    requireValidPalette(at + 2 < words.size() && table.size() <= mostEntries);
    const std::size_t count = words[at + 1];
    requireValidPalette(count > 0);
    if (words[at] == Discrete) {
        requireValidPalette(at + 2 + count <= words.size());
        table.insert(table.end(), &words[at + 2], &words[at + 2] + count);
        return at + 2 + count;
    }
    if (words[at] == Linear) {
        requireValidPalette(!table.empty());
        const double from = table.back();
        for (std::size_t step = 1; step <= count; ++step) {
            const double fraction = static_cast<double>(step) / static_cast<double>(count);
            table.push_back(static_cast<std::uint16_t>(std::lround(from + fraction * (words[at + 2] - from))));
        }
        return at + 3;
    }
    requireValidPalette(words[at] == Indirect && allowsIndirect && at + 3 < words.size());
    std::size_t copied = (words[at + 2] + (std::size_t{words[at + 3]} << 16U)) / 2;
    for (std::size_t index = 0; index < count; ++index) {
        copied = expandSegment(words, copied, false, table);
    }
    return at + 4;
}

/// The level of one of red, green and blue for each index.
Words readChannel(const Attributes& file, std::uint32_t channel, std::size_t indexCount) {
    const auto bytes = [&](Tag red) { return file.bytes(static_cast<Tag>(static_cast<std::uint32_t>(red) + channel)); };
    const Words descriptor = wordsOf(bytes(Tag::RedPaletteDescriptor));
    requireValidPalette(descriptor.size() == 3);
    const std::size_t entries = descriptor[0] == 0 ? mostEntries : descriptor[0];

    // Entries of 8 bits may take a byte or a word each, whatever the descriptor says.
    const std::string_view plain = bytes(Tag::RedPaletteData);
    Words table = wordsOf(plain);
    if (table.size() < entries) {
        const auto* levels = reinterpret_cast<const std::uint8_t*>(plain.data());
        table.assign(levels, levels + plain.size());
    }
    const Words segments = plain.empty() ? wordsOf(bytes(Tag::SegmentedRedPaletteData)) : Words();
    for (std::size_t at = 0; at + 2 < segments.size();) {
        at = expandSegment(segments, at, true, table);
    }
    requireValidPalette(table.size() >= entries);

    Words levels(indexCount);
    for (std::size_t index = 0; index < indexCount; ++index) {
        levels[index] = table[std::min(index - std::min<std::size_t>(index, descriptor[1]), entries - 1)];
    }
    return levels;
}

} // namespace

std::vector<std::uint16_t> readPalette(const Attributes& file, int indexBits) {
    requireValidPalette(indexBits == 8 || indexBits == 16);
    const std::size_t count = std::size_t{1} << static_cast<unsigned>(indexBits);
    Words planes;
    for (std::uint32_t channel = 0; channel < 3; ++channel) {
        std::ranges::copy(readChannel(file, channel, count), std::back_inserter(planes));
    }
    if (indexBits == 8 && std::ranges::max(planes) > std::numeric_limits<std::uint8_t>::max()) {
        std::ranges::for_each(planes, [](std::uint16_t& level) { level >>= 8U; });
    }
    Words luminance(count);
    copyLuminance(std::as_bytes(std::span(planes)).data(), ScalarType::UInt16, {.step = std::ssize(luminance)},
                  std::as_writable_bytes(std::span(luminance)));
    planes.insert(planes.end(), luminance.begin(), luminance.end());
    return planes;
}

} // namespace raysum::dicom
