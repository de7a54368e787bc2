// A raster file (PNG, JPEG or BMP), as a volume of one slice.

#include "io/formats/raster/RasterDecoder.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MessageText.h"
#include "io/support/samples/ContiguousReader.h"

namespace raysum {
namespace raster {
namespace {

constexpr std::int64_t longestHeaderBytes = 64 << 20;

std::optional<RasterDecoder> decoderFor(std::string_view start) {
    for (const RasterDecoder& decoder : {pngDecoder(), jpegDecoder(), bmpDecoder()}) {
        if (decoder.recognises(start)) {
            return decoder;
        }
    }
    return std::nullopt;
}

/// Read and not mapped, since a mapped file that shrinks would end the program.
QByteArray contentsOf(const Path& path, std::int64_t mostBytes = std::numeric_limits<std::int64_t>::max()) {
    const auto stream = fileStream(path);
    const std::int64_t count = std::min(fileSize(path), mostBytes);
    if (count > longestHeaderBytes && count > freeMemoryBytes() / 2) {
        throw Error(formatted("its {} do not fit in the free memory", byteSize(static_cast<double>(count))));
    }
    QByteArray bytes(count, Qt::Uninitialized);
    bytes.resize(static_cast<qsizetype>(stream->readUpTo(std::as_writable_bytes(std::span(bytes)))));
    return bytes;
}

std::string_view viewOf(const QByteArray& bytes) {
    return {bytes.constData(), static_cast<std::size_t>(bytes.size())};
}

ImageInfo headerOf(const RasterInfo& info) {
    sizeProduct(info.width, info.height);
    ImageInfo header{.size = {info.width, info.height, 1}, .type = info.type, .hounsfield = false};
    if (info.color) {
        markAsColor(header);
    }
    if (info.animated) {
        header.warnings.emplace_back("it is animated, and only its first frame was read");
    }
    return header;
}

class RasterReader final : public ImageReader {
public:
    RasterReader(Path path, RasterDecoder decoder, RasterInfo info, Background background)
        : ImageReader(headerOf(info)), m_path(std::move(path)), m_decoder(decoder), m_info(info),
          m_background(background) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        const QByteArray contents = contentsOf(m_path);
        if (!m_decoder.recognises(viewOf(contents)) || m_decoder.inspect(viewOf(contents), contents.size()) != m_info) {
            throw Error("it has changed since it was opened");
        }
        if (slices.count() > 0) {
            m_decoder.decode(viewOf(contents), m_background, frame.color, std::span(voxels, header().bytesPerSlice()));
        }
    }

private:
    Path m_path;
    RasterDecoder m_decoder;
    RasterInfo m_info;
    Background m_background;
};

bool recognises(const FilePrefix& start) {
    return decoderFor(start.bytes).has_value();
}

std::pair<RasterDecoder, RasterInfo> inspectPicture(const Path& path) {
    constexpr std::int64_t usualHeaderBytes = 1 << 16;
    const QByteArray start = contentsOf(path, usualHeaderBytes);
    const std::optional<RasterDecoder> decoder = decoderFor(viewOf(start));
    if (!decoder) {
        throw Error(isGzipFile(path) ? "it is a gzipped image; unpack it first" : "it is not a PNG, JPEG or BMP file");
    }
    const std::int64_t fileBytes = fileSize(path);
    try {
        return {*decoder, decoder->inspect(viewOf(start), fileBytes)};
    } catch (const Error&) {
        // Its header may be longer.
        return {*decoder, decoder->inspect(viewOf(contentsOf(path, longestHeaderBytes)), fileBytes)};
    }
}

std::unique_ptr<ImageReader> open(const Path& path, const SourceSettings& /*options*/, const Progress& /*progress*/) {
    const Transparency transparency = measureTransparency(path);
    auto reader = openPicture(path, transparency.background());
    if (const std::optional<std::string> warning = transparency.warning()) {
        reader->warn(*warning);
    }
    return reader;
}

} // namespace

std::unique_ptr<ImageReader> openPicture(const Path& path, Background background) {
    const auto [decoder, info] = inspectPicture(path);
    return std::make_unique<RasterReader>(path, decoder, info, background);
}

Transparency measureTransparency(const Path& path) {
    const std::optional<RasterDecoder> decoder = decoderFor(viewOf(contentsOf(path, 32)));
    if (!decoder || decoder->measure == nullptr || !inspectPicture(path).second.hasAlpha) {
        return {};
    }
    return decoder->measure(viewOf(contentsOf(path)));
}

} // namespace raster

Format rasterFormat() {
    return {"PNG, JPEG, BMP", {"*.png", "*.jpg", "*.jpeg", "*.bmp"}, raster::recognises, raster::open};
}

} // namespace raysum
