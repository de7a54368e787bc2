#include "io/formats/dicom/pixels/DicomPixels.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/image/Array.h"
#include "core/image/Box.h"
#include "io/formats/dicom/pixels/Codecs.h"
#include "io/support/MessageText.h"
#include "io/support/bytes/ByteStream.h"
#include "io/support/bytes/Decompression.h"

#include <QtEndian>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace raysum::dicom {
namespace {

constexpr const char* truncatedPixels = "it is truncated: its pixel data end early";

/// Chroma subsampling: two pixels are stored as Y Y Cb Cr.
bool isYbr422(const PixelFormat& format) {
    return format.photometric.ends_with("_422");
}

void readRange(const PixelData& pixels, ByteRange range, std::byte* bytes) {
    if (!pixels.held.empty()) {
        std::memcpy(bytes, &pixels.held[range.offset], range.count);
        return;
    }
    const auto stream = pixels.gzipped ? deflateStream(fileStream(pixels.path)) : fileStream(pixels.path);
    stream->skip(range.offset);
    stream->read({bytes, static_cast<std::size_t>(range.count)});
}

void readBits(const PixelData& pixels, ByteRange range, std::span<std::byte> samples) {
    std::vector<std::byte> bits(range.count);
    readRange(pixels, range, bits.data());
    for (std::size_t at = range.firstBit; std::byte& sample : samples) {
        sample = bits[at / 8] >> at % 8 & std::byte{1};
        ++at;
    }
}

void readSamples(const PixelData& pixels, std::size_t image, std::span<std::byte> samples) {
    if (!pixels.compressed && pixels.format.singleBits) {
        readBits(pixels, pixels.fragments[image].front(), samples);
        return;
    }
    if (!pixels.compressed) {
        readRange(pixels, pixels.fragments[image].front(), samples.data());
        decodeSamples(samples, pixels.format.sample, pixels.format.order);
        return;
    }
    std::string encoded;
    for (const ByteRange& fragment : pixels.fragments[image]) {
        encoded.resize(encoded.size() + fragment.count);
        readRange(pixels, fragment, reinterpret_cast<std::byte*>(&encoded[encoded.size() - fragment.count]));
    }
    decompress(encoded, pixels.format, samples);
}

/// The bits outside the stored ones may hold anything, overlays for instance.
template <typename T>
void keepStoredBits(std::span<std::byte> samples, int bitsStored, int highBit) {
    if constexpr (std::is_integral_v<T>) {
        constexpr int bits = 8 * sizeof(T);
        for (T& value : std::span(reinterpret_cast<T*>(samples.data()), samples.size() / sizeof(T))) {
            value = static_cast<T>(static_cast<T>(value << (bits - 1 - highBit)) >> (bits - bitsStored));
        }
    }
}

template <typename T>
void applyPalette(std::span<const std::uint16_t> palette, std::span<std::byte> voxels) {
    for (T& value : std::span(reinterpret_cast<T*>(voxels.data()), voxels.size() / sizeof(T))) {
        value = static_cast<T>(palette[value]);
    }
}

/// One of red, green and blue from luminance and chroma (PS3.3, C.7.6.3.1.2). Without a layout, two pixels share
/// chroma.
template <typename T>
void convertYbr(std::span<const T> samples, const PixelFormat& format, std::optional<Components> layout, int color,
                std::span<std::byte> voxels) {
    constexpr std::array<std::pair<double, double>, 3> weights{{{0, 1.402}, {-0.344136, -0.714136}, {1.772, 0}}};
    const double levels =
        std::exp2(std::min(format.bitsStored, 8 * static_cast<int>(sizeof(T)) - (std::is_signed_v<T> ? 1 : 0)));
    const bool isPartial = format.photometric.starts_with("YBR_PARTIAL");
    const std::span values(reinterpret_cast<T*>(voxels.data()), voxels.size() / sizeof(T));
    for (std::size_t at = 0; at < values.size(); ++at) {
        const auto sample = [&](std::size_t component) -> double {
            const std::size_t inPair = component == 0 ? at % 2 : component + 1;
            const std::size_t index = layout ? at * layout->pixelStep + component * layout->step : at / 2 * 4 + inPair;
            return index < (layout ? samples.size() : 2 * values.size()) ? samples[index] : levels / 2;
        };
        const double chroma =
            weights.at(color).first * (sample(1) - levels / 2) + weights.at(color).second * (sample(2) - levels / 2);
        const double level = isPartial ? 255 * ((sample(0) - levels / 16) / 219 + chroma / 224) : sample(0) + chroma;
        values[at] = static_cast<T>(std::clamp(std::round(level), 0.0, levels - 1));
    }
}

void decodeColor(const PixelData& pixels, std::size_t image, std::optional<int> color, std::span<std::byte> voxels) {
    const PixelFormat& format = pixels.format;
    const ScalarType type = format.sample.voxelType();
    Array colors({format.rows, format.columns, 3}, type);
    readSamples(pixels, image, {colors.bytes(), colors.byteCount()});

    const bool planar = format.planar && !pixels.compressed;
    const Components layout = planar ? Components{format.rows * format.columns, 1} : Components{1, 3};
    const bool isPaired = isYbr422(format) && !pixels.compressed;
    const bool isYbr = format.photometric.starts_with("YBR_FULL") || format.photometric.starts_with("YBR_PARTIAL");
    if (color && (isYbr || isPaired)) {
        visitVoxelType(type, [&]<typename T>(T) {
            convertYbr<T>(colors.as<T>(), format, isPaired ? std::nullopt : std::optional(layout), *color, voxels);
        });
    } else if (isPaired) {
        const std::size_t pair = 2 * bytesPerValue(type);
        for (std::size_t at = 0; at < voxels.size(); at += pair) {
            std::memcpy(&voxels[at], colors.bytes() + 2 * at, std::min(pair, voxels.size() - at));
        }
    } else if (isYbr) {
        copyComponent(colors.bytes(), type, layout, 0, voxels);
    } else {
        copyColor(colors.bytes(), type, layout, color, voxels);
    }
}

} // namespace

std::int64_t PixelFormat::storedBits() const {
    const int samples = samplesPerPixel == 3 && isYbr422(*this) ? 2 : samplesPerPixel;
    return columns * rows * samples * (singleBits ? 1 : 8 * sample.bytes);
}

void locatePlainImages(PixelData& pixels, ByteRange stored, std::int64_t imageCount) {
    const std::int64_t bits = pixels.format.storedBits();
    if (8 * stored.count / bits < imageCount) {
        throw Error(truncatedPixels);
    }
    // Against the standard, some writers start each image on a new byte. Only the length shows it.
    const std::int64_t wholeBytes = ceilDivide(bits, 8);
    const bool padded = stored.count >= wholeBytes * imageCount && stored.count > 2 * ceilDivide(bits * imageCount, 16);
    for (std::int64_t image = 0; image < imageCount; ++image) {
        const std::int64_t start = image * (padded ? 8 * wholeBytes : bits);
        pixels.fragments.push_back(
            {{stored.offset + start / 8, ceilDivide(start % 8 + bits, 8), static_cast<int>(start % 8)}});
    }
}

void locateCompressedImages(PixelData& pixels, std::istream& file, ByteRange stored, std::int64_t imageCount) {
    constexpr std::int64_t itemHeaderBytes = 8;
    constexpr std::string_view itemTag("\xfe\xff\x00\xe0", 4);
    const std::int64_t fileSize = stored.offset + stored.count;
    std::int64_t offset = stored.offset;
    // Images in JPEG, JPEG-LS and JPEG 2000 may take several fragments, and are known by their first marker.
    const bool mayBeSplit = pixels.format.transferSyntax.starts_with("1.2.840.10008.1.2.4.");
    pixels.compressed = true;
    for (bool isOffsetTable = true; offset + itemHeaderBytes <= fileSize; isOffsetTable = false) {
        std::array<char, 16> item{};
        file.seekg(offset).read(item.data(), std::min(std::ssize(item), fileSize - offset));
        if (std::string_view(item.data(), itemTag.size()) != itemTag) {
            break;
        }
        const ByteRange fragment{offset + itemHeaderBytes, qFromLittleEndian<std::uint32_t>(&item[4])};
        offset = fragment.offset + fragment.count;
        if (isOffsetTable) {
            continue;
        }
        const std::string_view start(&item[itemHeaderBytes], item.size() - itemHeaderBytes);
        const bool startsImage = !mayBeSplit || start.starts_with("\xff\xd8\xff") ||
                                 start.starts_with("\xff\x4f\xff\x51") || start.ends_with("jP  ");
        if (pixels.fragments.empty() || (startsImage && imageCount > 1)) {
            pixels.fragments.emplace_back();
        }
        pixels.fragments.back().push_back(fragment);
    }
    if (offset + itemHeaderBytes > fileSize) {
        throw Error(truncatedPixels);
    }
    if (std::ssize(pixels.fragments) != imageCount) {
        throw Error(formatted("its header announces {}, but it holds {}", counted(imageCount, "image"),
                              pixels.fragments.size()));
    }
}

void decodeImage(const PixelData& pixels, std::size_t image, std::optional<int> color, std::span<std::byte> voxels) {
    const PixelFormat& format = pixels.format;
    if (format.samplesPerPixel > 1) {
        decodeColor(pixels, image, color, voxels);
        return;
    }
    readSamples(pixels, image, voxels);
    if (format.bitsStored < 8 * format.sample.bytes) {
        const int highBit = pixels.compressed ? format.bitsStored - 1 : format.highBit;
        visitVoxelType(format.sample.voxelType(),
                       [&]<typename T>(T) { keepStoredBits<T>(voxels, format.bitsStored, highBit); });
    }
    if (!format.palette.empty()) {
        const std::span table = std::span(format.palette).subspan(color.value_or(3) * (format.palette.size() / 4));
        (format.sample.bytes == 1 ? applyPalette<std::uint8_t> : applyPalette<std::uint16_t>)(table, voxels);
    }
}

} // namespace raysum::dicom
