#include "io/support/samples/ContiguousReader.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/RowReader.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MessageText.h"
#include "io/support/bytes/Decompression.h"
#include "io/support/samples/TextSamples.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <utility>

namespace raysum {
namespace {

constexpr std::int64_t pieceBytes = 2 << 20;

/// A data file whose size has been checked.
struct Part {
    Path path;
    std::int64_t offset = 0;
    bool gzipped = false;
    std::int64_t surplus = 0; ///< Bytes after the samples, where the size of the file tells.
};

/// The most bytes that `stored` bytes can decode to.
double capacity(double stored, Encoding encoding, SampleType sample) {
    constexpr double bestBzip2Ratio = 5e7;
    switch (encoding) {
    case Encoding::Deflate:
        return stored * bestDeflateRatio;
    case Encoding::Bzip2:
        return stored * bestBzip2Ratio;
    case Encoding::Text:
        return (stored + 1) / 2 * sample.bytes;
    case Encoding::Raw:
        break;
    }
    return stored;
}

Part checkedPart(const DataFile& file, const ContiguousLayout& layout, std::int64_t byteCount) {
    const bool startsAsGzip = isGzipFile(file.path);
    const std::int64_t fileBytes = fileSize(file.path);
    const bool gzipIsTheEncoding = layout.encoding == Encoding::Deflate && file.offset <= 0;
    const bool gzipped = startsAsGzip && !gzipIsTheEncoding && fileBytes != file.offset + byteCount;
    if (file.offset == DataFile::atEnd && (gzipped || layout.encoding != Encoding::Raw)) {
        throw Error("its header counts from the end of the data, which needs uncompressed binary data");
    }

    const std::int64_t offset =
        file.offset == DataFile::atEnd ? std::max<std::int64_t>(0, fileBytes - byteCount) : file.offset;
    const double stored =
        capacity(static_cast<double>(fileBytes), gzipped ? Encoding::Deflate : Encoding::Raw, layout.sample);
    if (capacity(stored - static_cast<double>(offset), layout.encoding, layout.sample) <
        static_cast<double>(byteCount)) {
        const std::int64_t present = gzipped ? fileBytes : std::max<std::int64_t>(0, fileBytes - offset);
        throw Error(formatted("it is truncated, or its header is wrong: {} of voxels are announced, but {} has only {}",
                              byteSize(static_cast<double>(byteCount)), nameOf(file.path),
                              byteSize(static_cast<double>(present))));
    }
    const bool plain = !gzipped && layout.encoding == Encoding::Raw;
    return {file.path, offset, gzipped, plain ? fileBytes - offset - layout.decodedOffset - byteCount : 0};
}

std::unique_ptr<ByteStream> openPart(const Part& part, const ContiguousLayout& layout) {
    auto stream = part.gzipped ? deflateStream(fileStream(part.path)) : fileStream(part.path);
    stream->skip(part.offset);
    if (layout.encoding == Encoding::Deflate) {
        stream = deflateStream(std::move(stream));
    } else if (layout.encoding == Encoding::Bzip2) {
        stream = bzip2Stream(std::move(stream));
    } else if (layout.encoding == Encoding::Text) {
        stream = parsedSamples(std::move(stream), layout.sample);
    }
    stream->skip(layout.decodedOffset);
    return stream;
}

/// Copying from the system's cache is bound by the core, so each core takes pieces.
void readInPieces(const Path& path, std::int64_t offset, std::span<std::byte> bytes) {
    tbb::parallel_for(std::int64_t{0}, std::ssize(bytes), pieceBytes, [&](std::int64_t at) {
        const auto stream = fileStream(path);
        stream->skip(offset + at);
        stream->read(bytes.subspan(at, std::min(pieceBytes, std::ssize(bytes) - at)));
    });
}

class ContiguousReader final : public RowReader {
public:
    ContiguousReader(ImageInfo header, ContiguousLayout layout, std::vector<Part> parts, std::int64_t bytesPerPart)
        : RowReader(std::move(header)), m_layout(std::move(layout)), m_parts(std::move(parts)),
          m_bytesPerPart(bytesPerPart) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        const std::int64_t componentFrames = m_layout.color ? 1 : m_layout.components;
        const std::int64_t inner = frame.index / componentFrames % m_layout.innerFrames;
        const std::int64_t outer = frame.index / componentFrames / m_layout.innerFrames;
        const std::int64_t sliceBytes = header().bytesPerSlice();
        if (m_layout.components == 1 && m_layout.innerFrames == 1) {
            readSamples((outer * header().size.z + slices.begin) * sliceBytes,
                        std::span(voxels, slices.count() * sliceBytes));
            return;
        }
        for (std::int64_t z = slices.begin; z < slices.end; ++z) {
            const std::int64_t plane = (outer * header().size.z + z) * m_layout.innerFrames + inner;
            readPlane(plane, m_layout.color ? frame.color : static_cast<int>(frame.index % componentFrames),
                      std::span(voxels + (z - slices.begin) * sliceBytes, sliceBytes));
        }
    }

    std::optional<Size3> readUnit() override {
        const bool isPlain = m_layout.encoding == Encoding::Raw && std::ranges::none_of(m_parts, &Part::gzipped) &&
                             m_layout.components == 1 && m_bytesPerPart % header().bytesPerSlice() == 0;
        return isPlain ? std::optional(Size3{header().size.x, 1, 1}) : std::nullopt;
    }

    void readRows(Frame frame, IndexRange rows, IndexRange slices, std::byte* voxels) override {
        const std::int64_t rowBytes = header().bytesPerSlice() / header().size.y;
        const std::int64_t inner = frame.index % m_layout.innerFrames;
        const std::int64_t outer = frame.index / m_layout.innerFrames;
        tbb::parallel_for(slices.begin, slices.end, [&](std::int64_t z) {
            const std::int64_t plane = (outer * header().size.z + z) * m_layout.innerFrames + inner;
            const std::int64_t position = (plane * header().size.y + rows.begin) * rowBytes;
            const Part& part = m_parts.at(position / m_bytesPerPart);
            const std::span samples(voxels + (z - slices.begin) * rows.count() * rowBytes, rows.count() * rowBytes);
            readInPieces(part.path, part.offset + m_layout.decodedOffset + position % m_bytesPerPart, samples);
            decodeSamples(samples, m_layout.sample, m_layout.order);
        });
    }

private:
    void readPlane(std::int64_t plane, std::optional<int> component, std::span<std::byte> voxels) {
        if (m_layout.components == 1) {
            readSamples(plane * std::ssize(voxels), voxels);
            return;
        }
        Array pixels({header().size.y, header().size.x, m_layout.components}, header().type);
        readSamples(plane * std::ssize(voxels) * m_layout.components, {pixels.bytes(), pixels.byteCount()});
        copyColor(pixels.bytes(), pixels.type(), {.pixelStep = m_layout.components}, component, voxels);
    }

    void readSamples(std::int64_t position, std::span<std::byte> samples) {
        for (std::span<std::byte> rest = samples; !rest.empty();) {
            const std::int64_t count =
                std::min<std::int64_t>(std::ssize(rest), m_bytesPerPart - position % m_bytesPerPart);
            readWithinPart(position, rest.first(count));
            rest = rest.subspan(count);
            position += count;
        }
        decodeSamples(samples, m_layout.sample,
                      m_layout.encoding == Encoding::Text ? std::endian::native : m_layout.order);
    }

    void readWithinPart(std::int64_t position, std::span<std::byte> bytes) {
        const Part& part = m_parts.at(position / m_bytesPerPart);
        if (!part.gzipped && m_layout.encoding == Encoding::Raw && std::ssize(bytes) > pieceBytes) {
            readInPieces(part.path, part.offset + m_layout.decodedOffset + position % m_bytesPerPart, bytes);
            return;
        }
        seek(position);
        m_stream->read(bytes);
        m_position = position + std::ssize(bytes);
        if (m_position % m_bytesPerPart == 0) {
            std::exchange(m_stream, nullptr)->finish();
        }
    }

    void seek(std::int64_t position) {
        const std::int64_t part = position / m_bytesPerPart;
        if (!m_stream || position < m_position || part != m_position / m_bytesPerPart) {
            m_stream = openPart(m_parts.at(part), m_layout);
            m_position = part * m_bytesPerPart;
        }
        if (position > m_position) {
            m_stream->skip(position - m_position);
        }
    }

    ContiguousLayout m_layout;
    std::vector<Part> m_parts;
    std::int64_t m_bytesPerPart;
    std::unique_ptr<ByteStream> m_stream;
    std::int64_t m_position = 0; ///< Of the stream, among the decoded bytes of all parts.
};

} // namespace

std::int64_t sizeProduct(std::int64_t a, std::int64_t b) {
    constexpr std::int64_t largest = std::int64_t{1} << 60U;
    if (a < 1 || b < 1) {
        throw Error(formatted("its header gives a size of {}", std::min(a, b)));
    }
    if (a > largest / b) {
        throw Error("its header announces more voxels than any file holds");
    }
    return a * b;
}

std::unique_ptr<ImageReader> openContiguous(ImageInfo header, ContiguousLayout layout) {
    const std::int64_t planes = sizeProduct(layout.innerFrames, layout.outerFrames);
    const std::int64_t voxels = sizeProduct(sizeProduct(header.size.x, header.size.y), header.size.z);
    const std::int64_t samples = sizeProduct(sizeProduct(voxels, layout.components), planes);
    const std::int64_t frames = layout.color ? planes : planes * layout.components;
    if (layout.files.empty() || samples % std::ssize(layout.files) != 0) {
        throw Error(formatted("its voxels do not divide among {}", counted(std::ssize(layout.files), "data file")));
    }
    const std::int64_t bytesPerPart = sizeProduct(samples, layout.sample.bytes) / std::ssize(layout.files);
    std::vector<Part> parts;
    parts.reserve(layout.files.size());
    for (const DataFile& file : layout.files) {
        parts.push_back(checkedPart(file, layout, bytesPerPart));
        header.files.push_back(file.path);
    }
    // A little padding is common.
    if (const Part longest = std::ranges::max(parts, {}, &Part::surplus);
        layout.files.front().detached && longest.surplus > std::max<std::int64_t>(bytesPerPart / 10, 16)) {
        header.warnings.push_back(formatted("{} is {} longer than its header says; check the size and the type there",
                                            nameOf(longest.path), byteSize(static_cast<double>(longest.surplus))));
    }

    header.type = layout.sample.voxelType();
    header.frameCount = static_cast<int>(std::min<std::int64_t>(frames, std::numeric_limits<int>::max()));
    if (layout.color) {
        header.hounsfield = false;
        markAsColor(header);
    }
    return std::make_unique<ContiguousReader>(std::move(header), std::move(layout), std::move(parts), bytesPerPart);
}

} // namespace raysum
