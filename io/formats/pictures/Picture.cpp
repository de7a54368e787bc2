// A single picture, as a volume of one slice.

#include "io/formats/pictures/Picture.h"

#include "core/Error.h"
#include "io/reading/samples/DenseReader.h"

#include <QFile>

namespace raysum {
namespace pictures {
namespace {

std::optional<Codec> codecFor(std::string_view start) {
    for (const Codec& codec : {pngCodec(), jpegCodec(), bmpCodec()}) {
        if (codec.recognises(start)) {
            return codec;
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

VolumeHeader headerOf(const PictureInfo& info) {
    sizeProduct(info.width, info.height);
    VolumeHeader header{.size = {info.width, info.height, 1}, .type = info.type, .hounsfield = false};
    if (info.colour) {
        header.warnings.emplace_back(luminanceNote);
    }
    if (info.animated) {
        header.warnings.emplace_back("it is animated, and only its first picture was read");
    }
    return header;
}

class PictureReader final : public VolumeReader {
public:
    PictureReader(Path path, Codec codec, PictureInfo info)
        : VolumeReader(headerOf(info)), m_path(std::move(path)), m_codec(codec), m_info(info) {}

    void readSlices(int /*frame*/, IndexRange slices, std::byte* voxels) override {
        const QByteArray contents = contentsOf(m_path);
        if (!m_codec.recognises(viewOf(contents)) || m_codec.inspect(viewOf(contents), contents.size()) != m_info) {
            throw Error("it has changed since it was opened");
        }
        if (slices.count() > 0) {
            m_codec.decode(viewOf(contents), std::span(voxels, header().bytesPerSlice()));
        }
    }

private:
    Path m_path;
    Codec m_codec;
    PictureInfo m_info;
};

bool recognises(const FileStart& start) {
    return codecFor(start.bytes).has_value();
}

std::unique_ptr<VolumeReader> open(const Path& path, const SourceOptions& /*options*/, const Progress& /*progress*/) {
    constexpr std::int64_t usualHeaderBytes = 1 << 16;
    const QByteArray start = contentsOf(path, usualHeaderBytes);
    const std::optional<Codec> codec = codecFor(viewOf(start));
    if (!codec) {
        throw Error(isGzipFile(path) ? "it is a gzipped picture; unpack it first" : "it is not a picture");
    }
    const auto fileBytes = static_cast<std::int64_t>(file_size(path));
    try {
        return std::make_unique<PictureReader>(path, *codec, codec->inspect(viewOf(start), fileBytes));
    } catch (const Error&) {
        // Its header may be longer.
        return std::make_unique<PictureReader>(path, *codec, codec->inspect(viewOf(contentsOf(path)), fileBytes));
    }
}

} // namespace
} // namespace pictures

Format pictureFormat() {
    return {"PNG, JPEG, BMP", {"*.png", "*.jpg", "*.jpeg", "*.bmp"}, pictures::recognises, pictures::open};
}

} // namespace raysum
