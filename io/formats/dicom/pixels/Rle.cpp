// Run-length encoding (PS3.5, annex G). GDCM mixes up the bytes of colours that have more than 8 bits.

#include "core/Error.h"
#include "io/formats/dicom/pixels/Codecs.h"

#include <QtEndian>

#include <algorithm>

namespace raysum::dicom {
namespace {

/// Unpacks PackBits into every `step`th byte. What follows the last one is padding.
void unpackSegment(std::string_view packed, std::span<std::byte> target, std::size_t step) {
    constexpr std::size_t noOperation = 128;
    for (std::size_t at = 0; at < target.size();) {
        if (packed.size() < 2) {
            throw Error(damagedPixels);
        }
        const std::size_t code = static_cast<std::uint8_t>(packed.front());
        packed.remove_prefix(1);
        if (code == noOperation) {
            continue;
        }
        const bool repeats = code > noOperation;
        const std::size_t count = repeats ? 257 - code : std::min(code + 1, packed.size());
        for (std::size_t index = 0; index < count && at < target.size(); ++index, at += step) {
            target[at] = static_cast<std::byte>(packed[repeats ? 0 : index]);
        }
        packed.remove_prefix(repeats ? 1 : count);
    }
}

} // namespace

void decodeRle(std::string_view encoded, const PixelFormat& format, std::span<std::byte> samples) {
    constexpr std::size_t headerBytes = 64;
    constexpr std::size_t mostSegments = 15;
    const auto word = [&](std::size_t index) -> std::size_t {
        return qFromLittleEndian<std::uint32_t>(&encoded[4 * index]);
    };
    // There is a segment for each byte of a pixel: sample by sample, and the most significant byte first.
    const std::size_t count = static_cast<std::size_t>(format.samplesPerPixel) * format.sample.bytes;
    if (encoded.size() < headerBytes || count > mostSegments || word(0) != count) {
        throw Error(damagedPixels);
    }
    for (std::size_t segment = 0; segment < count; ++segment) {
        const std::size_t start = word(segment + 1);
        const std::size_t end = segment + 1 < count ? word(segment + 2) : encoded.size();
        if (start < headerBytes || start > end || end > encoded.size()) {
            throw Error(damagedPixels);
        }
        unpackSegment(encoded.substr(start, end - start), samples.subspan(segment), count);
    }
    decodeSamples(samples, format.sample, std::endian::big);
}

} // namespace raysum::dicom
