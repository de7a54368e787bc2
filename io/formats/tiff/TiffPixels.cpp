#include "io/formats/tiff/TiffPixels.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/image/Array.h"
#include "io/formats/tiff/TiffFile.h"
#include "io/support/MessageText.h"
#include "io/support/bytes/ByteStream.h"

#include <QFloat16>
#include <QtEndian>

#include <algorithm>
#include <array>
#include <cstring>

namespace raysum::tiff {
namespace {

/// Integers that follow each other bit by bit, the highest first.
template <typename Unsigned>
void unpackIntegers(const std::byte* packed, const PageLayout& layout, std::span<std::byte> samples) {
    const int bits = layout.bits;
    const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
    const std::uint64_t sign = layout.sampleFormat == SAMPLEFORMAT_INT ? mask / 2 + 1 : 0;
    std::uint64_t window = 0;
    int held = 0;
    for (std::size_t at = 0; at < samples.size(); at += sizeof(Unsigned)) {
        for (; held < bits; held += 8) {
            window = window << 8U | std::to_integer<std::uint64_t>(*packed++);
        }
        held -= bits;
        const std::uint64_t value = window >> held & mask;
        qToUnaligned(static_cast<Unsigned>((value ^ sign) - sign), &samples[at]);
    }
}

void unpackRow(const std::byte* packed, const PageLayout& layout, SampleType type, std::span<std::byte> samples) {
    if (layout.bits == 8 * type.bytes) {
        std::memcpy(samples.data(), packed, samples.size());
    } else if (type.kind == SampleType::Kind::Float) {
        qFloatFromFloat16(reinterpret_cast<float*>(samples.data()), reinterpret_cast<const qfloat16*>(packed),
                          std::ssize(samples) / type.bytes);
    } else if (type.bytes == 1) {
        unpackIntegers<std::uint8_t>(packed, layout, samples);
    } else {
        unpackIntegers<std::uint16_t>(packed, layout, samples);
    }
}

/// A page's strips or tiles.
class Chunks {
public:
    Chunks(const TiffFile& file, const PageLayout& layout, std::span<const std::uint64_t> stripOffsets)
        : m_file(file), m_layout(layout), m_stripOffsets(stripOffsets), m_tiled(TIFFIsTiled(file.handle()) != 0),
          m_width(m_tiled ? file.tagOr<std::uint32_t>(TIFFTAG_TILEWIDTH, 0) : layout.width),
          m_height(m_tiled ? file.tagOr<std::uint32_t>(TIFFTAG_TILELENGTH, 0)
                           : std::min<std::int64_t>(file.tagOr<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX),
                                                    layout.height)),
          m_rowBytes(m_tiled ? TIFFTileRowSize(file.handle()) : TIFFScanlineSize(file.handle())) {
        constexpr std::int64_t largestPadding = 1 << 28;
        file.require(m_width > 0 && m_height > 0 && m_rowBytes > 0 &&
                     m_height <= (4 * layout.byteCount() + largestPadding) / m_rowBytes);
        m_buffer = Array({m_height, m_rowBytes}, ScalarType::UInt8);
    }

    [[nodiscard]] std::int64_t height() const { return m_height; }

    /// Planar samples stay planar.
    void readRows(IndexRange rows, std::span<std::byte> samples) {
        const int planes = m_layout.planar ? m_layout.samples : 1;
        const std::int64_t planeBytes = std::ssize(samples) / planes;
        std::uint32_t index = 0;
        for (int plane = 0; plane < planes; ++plane) {
            for (std::int64_t y = 0; y < m_layout.height; y += m_height) {
                for (std::int64_t x = 0; x < m_layout.width; x += m_width, ++index) {
                    if (y < rows.end && y + m_height > rows.begin) {
                        read(index, x, y, rows, samples.subspan(plane * planeBytes, planeBytes));
                    }
                }
            }
        }
    }

private:
    void read(std::uint32_t index, std::int64_t x, std::int64_t y, IndexRange kept, std::span<std::byte> plane) {
        const SampleType type = m_layout.sampleType();
        const std::int64_t pixelBytes = std::ssize(plane) / (m_layout.width * kept.count());
        const std::int64_t rows = std::min(m_height, m_layout.height - y);
        const std::int64_t columns = std::min(m_width, m_layout.width - x);
        const std::int64_t wanted = (m_tiled ? m_height : rows) * m_rowBytes;
        const auto decode = m_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        m_file.require(index < m_stripOffsets.size()
                           ? decodeUncounted(index, wanted)
                           : decode(m_file.handle(), index, m_buffer.bytes(), wanted) == wanted);
        for (std::int64_t row = std::max(y, kept.begin); row < std::min(y + rows, kept.end); ++row) {
            unpackRow(m_buffer.bytes() + (row - y) * m_rowBytes, m_layout, type,
                      plane.subspan(((row - kept.begin) * m_layout.width + x) * pixelBytes, columns * pixelBytes));
        }
    }

    /// Decoders stop when they have enough, so they get more bytes than compression can have made of the strip.
    bool decodeUncounted(std::uint32_t index, std::int64_t wanted) {
        const bool plain = m_file.tagOr<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) == COMPRESSION_NONE;
        const std::uint64_t offset = m_stripOffsets[index];
        const auto left = static_cast<std::int64_t>(m_file.size() - std::min(offset, m_file.size()));
        if (left < (plain ? wanted : 1)) {
            throw Error("it is truncated, or its header is wrong: a page reaches past the end of the file");
        }
        const std::int64_t count = plain ? wanted : std::min(2 * wanted + 1024, left);
        Array packed({count}, ScalarType::UInt8);
        m_file.readAt(offset, {packed.bytes(), packed.byteCount()});
        return TIFFReadFromUserBuffer(m_file.handle(), index, packed.bytes(), count, m_buffer.bytes(), wanted) == 1;
    }

    const TiffFile& m_file;
    PageLayout m_layout;
    std::span<const std::uint64_t> m_stripOffsets;
    bool m_tiled;
    std::int64_t m_width;
    std::int64_t m_height;
    std::int64_t m_rowBytes;
    Array m_buffer;
};

void requireCodec(const TiffFile& file) {
    const auto compression = file.tagOr<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(compression) == 0) {
        throw Error(formatted("it is compressed by a method that Raysum does not read (TIFF's number {})",
                              static_cast<int>(compression)));
    }
}

void readSamples(const Path& path, const Page& page, IndexRange rows, std::span<std::byte> samples) {
    if (page.denseOffset) {
        const auto stream = fileStream(path);
        stream->skip(*page.denseOffset + rows.begin * (std::ssize(samples) / rows.count()));
        stream->read(samples);
    } else {
        const TiffFile file(path, page.directory);
        requireCodec(file);
        if (layoutOf(file) != page.layout) {
            throw Error("it has changed since it was opened");
        }
        Chunks(file, page.layout, page.stripOffsets).readRows(rows, samples);
    }
    decodeSamples(samples, page.layout.sampleType(), page.denseOffset ? page.order : std::endian::native);
}

void renderColor(const Path& path, const Page& page, std::optional<int> color, std::span<std::byte> voxels) {
    const TiffFile file(path, page.directory);
    requireCodec(file);
    if (std::array<char, 1024> cause{}; TIFFRGBAImageOK(file.handle(), cause.data()) == 0) {
        throw Error("its colours are of a kind that Raysum does not read: " + quoted(cause.data()));
    }
    Array pixels({page.layout.height, page.layout.width}, ScalarType::UInt32);
    const std::span<std::uint32_t> packed = pixels.as<std::uint32_t>();
    // Asking for the file's own orientation keeps the rows as they are stored.
    const auto orientation = file.tagOr<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    file.require(TIFFReadRGBAImageOriented(file.handle(), page.layout.width, page.layout.height, packed.data(),
                                           orientation, 1) == 1);
    qToLittleEndian<std::uint32_t>(packed.data(), std::ssize(packed), packed.data());
    copyColor(pixels.bytes(), ScalarType::UInt8, {.pixelStep = 4}, color, voxels);
}

} // namespace

std::int64_t rowsDecodedTogether(const Path& path, const Page& page) {
    if (page.denseOffset) {
        return 1;
    }
    const TiffFile file(path, page.directory);
    return Chunks(file, page.layout, page.stripOffsets).height();
}

void decodeRows(const Path& path, const Page& page, IndexRange rows, std::span<std::byte> voxels) {
    readSamples(path, page, rows, voxels);
}

void decodePage(const Path& path, const Page& page, std::optional<int> sample, std::span<std::byte> voxels) {
    const PageLayout& layout = page.layout;
    if (layout.needsRendering()) {
        renderColor(path, page, sample, voxels);
        return;
    }
    if (layout.samples == 1) {
        readSamples(path, page, {0, layout.height}, voxels);
        return;
    }
    Array pixels({layout.height, layout.width, layout.samples}, layout.sampleType().voxelType());
    readSamples(path, page, {0, layout.height}, {pixels.bytes(), pixels.byteCount()});
    const Components components =
        layout.planar ? Components{.step = layout.width * layout.height} : Components{.pixelStep = layout.samples};
    copyColor(pixels.bytes(), pixels.type(), components, sample, voxels);
}

} // namespace raysum::tiff
