#include "core/Format.h"
#include "io/media/FFmpeg.h"

namespace raysum::movie {
namespace {

constexpr int indexBytesPerFrame = 48;

Encoder h264Encoder() {
    return Encoder{"libx264", "libopenh264"};
}

/// Players expect 4:2:0 chroma subsampling, which needs an even width and height.
QSize evenSize(QSize size) {
    return {size.width() + size.width() % 2, size.height() + size.height() % 2};
}

std::string conversionTo(QSize size) {
    return formatted("pad={}:{},scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p",
                     size.width(), size.height());
}

class Mp4 final : public MovieEncoder {
public:
    explicit Mp4(const MovieFormat& format)
        : m_path(format.path), m_conversion({format.size}, conversionTo(evenSize(format.size))) {
        AVCodecContext& settings = m_encoder.settings();
        settings.width = evenSize(format.size).width();
        settings.height = evenSize(format.size).height();
        settings.framerate = av_d2q(format.framesPerSecond, 65535);
        settings.time_base = av_inv_q(settings.framerate);
        settings.pix_fmt = AV_PIX_FMT_YUV420P;
        settings.colorspace = AVCOL_SPC_BT709;
        settings.color_primaries = AVCOL_PRI_BT709;
        settings.color_trc = AVCOL_TRC_IEC61966_2_1;
        settings.color_range = AVCOL_RANGE_MPEG;
        settings.flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_FRAME_DURATION;
        settings.thread_count = 0;
        // B-frames need an edit list, which some presentation programs ignore.
        settings.max_b_frames = 0;
        // x264 uses its constant rate factor (crf). OpenH264 has none, and gets half a bit for each pixel.
        settings.bit_rate = static_cast<std::int64_t>(
            std::clamp(0.5 * settings.width * settings.height * format.framesPerSecond, 1e6, 1e8));
        m_encoder.open("crf=18:preset=veryfast");
    }

    void add(const QImage& image) override {
        m_conversion.push(0, frameOf(image, m_frameCount++));
        while (const Frame frame = m_conversion.pull()) {
            frame->duration = 1;
            m_encoder.add(*frame);
        }
    }

    void save() override {
        // The moov atom goes first, so that browsers play while they load. To move it there later, FFmpeg would need a
        // file with a name. A frame takes at most 44 bytes of its tables.
        const std::int64_t indexBytes = 4096 + indexBytesPerFrame * m_frameCount;
        m_encoder.save(m_path, "mp4", formatted("movflags=+write_colr:moov_size={}", indexBytes).c_str());
    }

private:
    std::string m_path;
    FilterGraph m_conversion;
    Encoder m_encoder = h264Encoder();
    std::int64_t m_frameCount = 0;
};

} // namespace

double checkMp4(const MovieFormat& format) {
    const QSize size = evenSize(format.size);
    if (std::string_view(h264Encoder().settings().codec->name) == "libopenh264") {
        // It codes whole macroblocks, and no more of them than level 5.2 of H.264 allows.
        constexpr int blockSide = 16;
        constexpr std::int64_t mostBlocks = 36864;
        const auto blocks = [](std::int64_t side) { return (side + blockSide - 1) / blockSide; };
        if (std::min(size.width(), size.height()) < blockSide ||
            blocks(size.width()) * blocks(size.height()) > mostBlocks) {
            throw EncoderError(formatted("the MP4 encoder takes from 16x16 up to the area of 4096x2304 pixels, not "
                                         "{}x{}; choose another size, a .gif, or a folder of PNG frames",
                                         format.size.width(), format.size.height()));
        }
    }
    requireFrameSize(size);
    return indexBytesPerFrame;
}

std::unique_ptr<MovieEncoder> makeMp4(const MovieFormat& format) {
    return std::make_unique<Mp4>(format);
}

} // namespace raysum::movie
