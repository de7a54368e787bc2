// A single picture, as a volume of one slice.

#include "io/formats/pictures/Picture.h"

#include "core/Error.h"
#include "io/reading/DenseReader.h"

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

/// Mapped where that is possible, so that looking at a header does not read the whole file.
class Contents {
public:
    explicit Contents(const Path& path) : m_file(path) {
        if (!m_file.open(QIODevice::ReadOnly)) {
            throw Error(m_file.errorString().toStdString());
        }
        const qint64 size = m_file.size();
        const auto* mapped = reinterpret_cast<const char*>(m_file.map(0, size));
        m_bytes = mapped != nullptr ? QByteArray::fromRawData(mapped, size) : m_file.readAll();
    }

    [[nodiscard]] std::string_view bytes() const {
        return {m_bytes.constData(), static_cast<std::size_t>(m_bytes.size())};
    }

private:
    QFile m_file;
    QByteArray m_bytes;
};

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
        const Contents contents(m_path);
        if (!m_codec.recognises(contents.bytes()) || m_codec.inspect(contents.bytes()) != m_info) {
            throw Error("it has changed since it was opened");
        }
        if (slices.count() > 0) {
            m_codec.decode(contents.bytes(), std::span(voxels, header().bytesPerSlice()));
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
    const Contents contents(path);
    const std::optional<Codec> codec = codecFor(contents.bytes());
    if (!codec) {
        throw Error(isGzipFile(path) ? "it is a gzipped picture; unpack it first" : "it is not a picture");
    }
    return std::make_unique<PictureReader>(path, *codec, codec->inspect(contents.bytes()));
}

} // namespace
} // namespace pictures

Format pictureFormat() {
    return {"PNG, JPEG, BMP", {"*.png", "*.jpg", "*.jpeg", "*.bmp"}, pictures::recognises, pictures::open};
}

} // namespace raysum
