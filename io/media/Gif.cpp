// All frames share one palette, so static regions do not flicker, and the encoder can skip them.

#include "core/Format.h"
#include "io/media/FFmpeg.h"
#include "io/media/FrameCache.h"
#include "io/support/AtomicFile.h"
#include "io/support/bytes/Decompression.h"

#include <QFileInfo>

namespace raysum::movie {
namespace {

constexpr int ticksPerSecond = 100;

class Gif final : public MovieEncoder {
public:
    explicit Gif(const MovieFormat& format)
        : m_format(format), m_palette({format.size}, "palettegen"),
          m_frameCache(QFileInfo(QString::fromStdString(format.path)).path()) {
        AVCodecContext& settings = m_encoder.settings();
        settings.width = format.size.width();
        settings.height = format.size.height();
        settings.time_base = {1, ticksPerSecond};
        settings.pix_fmt = AV_PIX_FMT_PAL8;
        m_encoder.open("gifflags=+offsetting+transdiff");
    }

    void add(const QImage& image) override {
        m_palette.push(0, frameOf(image, m_frameCache.count()));
        // Counts the colours. The palette comes only at the end.
        m_palette.pull();
        m_frameCache.add(qCompress(image.copy().constBits(), qsizetype{4} * image.width() * image.height(), 1));
    }

    void save() override {
        m_palette.push(0, nullptr);
        // Dithering would be noise in a scan, and would not compress.
        FilterGraph mapping({m_format.size, {16, 16}}, "paletteuse=dither=none:diff_mode=rectangle");
        mapping.push(1, m_palette.pull());
        mapping.push(1, nullptr);
        m_frameCache.replay([&](qsizetype index, const QByteArray& compressed) {
            const QByteArray pixels = qUncompress(compressed);
            if (pixels.isEmpty()) {
                throw std::bad_alloc();
            }
            const QImage image(reinterpret_cast<const uchar*>(pixels.constData()), m_format.size.width(),
                               m_format.size.height(), QImage::Format_RGB32);
            mapping.push(0, frameOf(image, index));
            encodeFrom(mapping);
        });
        mapping.push(0, nullptr);
        encodeFrom(mapping);
        const std::int64_t lastDelay = tickOf(m_encodedCount) - tickOf(m_encodedCount - 1);
        m_encoder.save(m_format.path, "gif", formatted("loop=0:final_delay={}", lastDelay).c_str());
    }

private:
    [[nodiscard]] std::int64_t tickOf(std::int64_t frame) const {
        return std::llround(static_cast<double>(frame * ticksPerSecond) /
                            std::min(m_format.framesPerSecond, mostGifFramesPerSecond));
    }

    void encodeFrom(FilterGraph& mapping) {
        while (const Frame frame = mapping.pull()) {
            frame->pts = tickOf(m_encodedCount++);
            m_encoder.add(*frame);
        }
    }

    MovieFormat m_format;
    FilterGraph m_palette;
    FrameCache m_frameCache;
    Encoder m_encoder{"gif"};
    std::int64_t m_encodedCount = 0;
};

} // namespace

double checkGif(const MovieFormat& format) {
    constexpr int longestSide = 65535;
    const QSize size = format.size;
    if (std::max(size.width(), size.height()) > longestSide) {
        throw EncoderError(
            formatted("a GIF has at most {} pixels a side, not {}x{}", longestSide, size.width(), size.height()));
    }
    requireFrameSize(size);
    return 4.0 * size.width() * size.height() / bestDeflateRatio; // In the cache.
}

std::unique_ptr<MovieEncoder> makeGif(const MovieFormat& format) {
    return std::make_unique<Gif>(format);
}

} // namespace raysum::movie
