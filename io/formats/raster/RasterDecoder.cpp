// A raster file (PNG, JPEG or BMP), as a volume of one slice.

#include "io/formats/raster/RasterDecoder.h"

#include "core/Error.h"
#include "io/support/samples/ContiguousReader.h"

#include <QFile>

namespace raysum {
namespace raster {
namespace {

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
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw Error(file.errorString().toStdString());
    }
    return file.read(std::min<std::int64_t>(file.size(), mostBytes));
}

std::string_view viewOf(const QByteArray& bytes) {
    return {bytes.constData(), static_cast<std::size_t>(bytes.size())};
}

ImageInfo headerOf(const RasterInfo& info) {
    sizeProduct(info.width, info.height);
    ImageInfo header{.size = {info.width, info.height, 1}, .type = info.type, .hounsfield = false};
    if (info.color) {
        header.warnings.emplace_back(luminanceNote);
    }
    if (info.animated) {
        header.warnings.emplace_back("it is animated, and only its first frame was read");
    }
    return header;
}

class RasterReader final : public ImageReader {
public:
    RasterReader(Path path, RasterDecoder decoder, RasterInfo info)
        : ImageReader(headerOf(info)), m_path(std::move(path)), m_decoder(decoder), m_info(info) {}

    void readSlices(int /*frame*/, IndexRange slices, std::byte* voxels) override {
        const QByteArray contents = contentsOf(m_path);
        if (!m_decoder.recognises(viewOf(contents)) || m_decoder.inspect(viewOf(contents), contents.size()) != m_info) {
            throw Error("it has changed since it was opened");
        }
        if (slices.count() > 0) {
            m_decoder.decode(viewOf(contents), std::span(voxels, header().bytesPerSlice()));
        }
    }

private:
    Path m_path;
    RasterDecoder m_decoder;
    RasterInfo m_info;
};

bool recognises(const FilePrefix& start) {
    return decoderFor(start.bytes).has_value();
}

std::unique_ptr<ImageReader> open(const Path& path, const SourceSettings& /*options*/, const Progress& /*progress*/) {
    constexpr std::int64_t usualHeaderBytes = 1 << 16;
    const QByteArray start = contentsOf(path, usualHeaderBytes);
    const std::optional<RasterDecoder> decoder = decoderFor(viewOf(start));
    if (!decoder) {
        throw Error(isGzipFile(path) ? "it is a gzipped image; unpack it first" : "it is not a PNG, JPEG or BMP file");
    }
    const std::int64_t fileBytes = fileSize(path);
    try {
        return std::make_unique<RasterReader>(path, *decoder, decoder->inspect(viewOf(start), fileBytes));
    } catch (const Error&) {
        // Its header may be longer.
        return std::make_unique<RasterReader>(path, *decoder, decoder->inspect(viewOf(contentsOf(path)), fileBytes));
    }
}

} // namespace
} // namespace raster

Format rasterFormat() {
    return {"PNG, JPEG, BMP", {"*.png", "*.jpg", "*.jpeg", "*.bmp"}, raster::recognises, raster::open};
}

} // namespace raysum
