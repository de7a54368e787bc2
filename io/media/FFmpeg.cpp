#include "io/media/FFmpeg.h"

#include "core/Format.h"
#include "io/support/AtomicFile.h"

#include <QIODevice>
#include <QScopeGuard>

#include <array>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

namespace raysum::movie {
namespace {

void check(int status) {
    if (status == AVERROR(ENOMEM)) {
        throw std::bad_alloc();
    }
    if (status < 0) {
        std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
        av_strerror(status, cause.data(), cause.size());
        throw EncoderError(formatted("FFmpeg failed: {}", cause.data()));
    }
}

/// Whether a frame or packet was received.
bool received(int status) {
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) {
        return false;
    }
    check(status);
    return true;
}

template <typename T>
std::unique_ptr<T, Free> owned(T* object) {
    if (object == nullptr) {
        throw std::bad_alloc();
    }
    return std::unique_ptr<T, Free>(object);
}

void withOptions(const char* text, const std::function<int(AVDictionary**)>& use) {
    AVDictionary* options = nullptr;
    const auto release = qScopeGuard([&] { av_dict_free(&options); });
    check(av_dict_parse_string(&options, text, "=", ":", 0));
    check(use(&options));
}

/// Errors are reported through return codes.
void disableLogging() {
    av_log_set_level(AV_LOG_QUIET);
}

/// Lets FFmpeg write to a file that has no name yet. After a failure the file keeps its error, for its owner to report.
class Output {
public:
    explicit Output(QIODevice& file) {
        constexpr int bufferBytes = 1 << 16;
        auto* buffer = static_cast<unsigned char*>(av_malloc(bufferBytes));
        m_context =
            buffer != nullptr ? avio_alloc_context(buffer, bufferBytes, 1, &file, nullptr, write, seek) : nullptr;
        if (m_context == nullptr) {
            av_free(buffer);
            throw std::bad_alloc();
        }
    }

    ~Output() {
        av_free(m_context->buffer);
        avio_context_free(&m_context);
    }

    Q_DISABLE_COPY_MOVE(Output)

    [[nodiscard]] AVIOContext* get() const { return m_context; }

private:
    template <typename Byte> // Const from FFmpeg 7 on.
    static int write(void* file, Byte* bytes, int count) {
        static_cast<QIODevice*>(file)->write(reinterpret_cast<const char*>(bytes), count);
        return count;
    }

    static std::int64_t seek(void* file, std::int64_t position, int whence) {
        return whence == SEEK_SET && static_cast<QIODevice*>(file)->seek(position) ? position : AVERROR(EINVAL);
    }

    AVIOContext* m_context = nullptr;
};

} // namespace

void requireFrameSize(QSize size) {
    disableLogging();
    if (av_image_check_size(size.width(), size.height(), 0, nullptr) < 0) {
        throw EncoderError(formatted("FFmpeg takes frames of up to about 16000x16000 pixels, not {}x{}; choose a "
                                     "smaller size, or a folder of PNG frames",
                                     size.width(), size.height()));
    }
}

Frame frameOf(const QImage& image, std::int64_t number) {
    Frame frame = owned(av_frame_alloc());
    frame->format = AV_PIX_FMT_RGB32;
    frame->width = image.width();
    frame->height = image.height();
    frame->pts = number;
    check(av_frame_get_buffer(frame.get(), 0));
    av_image_copy_plane(frame->data[0], frame->linesize[0], image.constBits(), static_cast<int>(image.bytesPerLine()),
                        4 * image.width(), image.height());
    return frame;
}

FilterGraph::FilterGraph(const std::vector<QSize>& inputs, const std::string& description)
    : m_graph(owned(avfilter_graph_alloc())) {
    disableLogging();
    std::string sources;
    std::string labels;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        sources += formatted("buffer=video_size={}x{}:pix_fmt={}:time_base=1/1[in{}];", inputs[input].width(),
                             inputs[input].height(), av_get_pix_fmt_name(AV_PIX_FMT_RGB32), input);
        labels += formatted("[in{}]", input);
    }
    const std::string whole = sources + labels + description + ",buffersink";
    check(avfilter_graph_parse_ptr(m_graph.get(), whole.c_str(), nullptr, nullptr, nullptr));
    // The filters are in the order of the description.
    m_inputs.assign(m_graph->filters, m_graph->filters + inputs.size());
    m_output = m_graph->filters[m_graph->nb_filters - 1];
    check(avfilter_graph_config(m_graph.get(), nullptr));
}

void FilterGraph::push(std::size_t input, Frame frame) {
    check(av_buffersrc_add_frame(m_inputs.at(input), frame.get()));
}

Frame FilterGraph::pull() {
    Frame frame = owned(av_frame_alloc());
    return received(av_buffersink_get_frame(m_output, frame.get())) ? std::move(frame) : nullptr;
}

Encoder::Encoder(std::initializer_list<const char*> names) {
    disableLogging();
    for (const char* name : names) {
        if (const AVCodec* codec = avcodec_find_encoder_by_name(name)) {
            m_context = owned(avcodec_alloc_context3(codec));
            return;
        }
    }
    throw EncoderError(formatted("this FFmpeg was built without {}", *names.begin()));
}

void Encoder::open(const char* options) {
    withOptions(options, [&](AVDictionary** each) { return avcodec_open2(m_context.get(), nullptr, each); });
}

void Encoder::add(const AVFrame& frame) {
    send(&frame);
}

void Encoder::send(const AVFrame* frame) {
    check(avcodec_send_frame(m_context.get(), frame));
    auto packet = owned(av_packet_alloc());
    while (received(avcodec_receive_packet(m_context.get(), packet.get()))) {
        // The encoder's buffer may be as large as a frame could be.
        auto& kept = m_packets.emplace_back(owned(av_packet_alloc()));
        check(av_new_packet(kept.get(), packet->size));
        check(av_packet_copy_props(kept.get(), packet.get()));
        std::copy_n(packet->data, packet->size, kept->data);
    }
}

void Encoder::mux(QIODevice& target, const char* container, const char* options) {
    const Output output(target);
    AVFormatContext* file = nullptr;
    check(avformat_alloc_output_context2(&file, nullptr, container, nullptr));
    const auto release = qScopeGuard([&] { avformat_free_context(file); });
    AVStream* stream = avformat_new_stream(file, nullptr);
    check(stream ? avcodec_parameters_from_context(stream->codecpar, m_context.get()) : AVERROR(ENOMEM));
    stream->time_base = m_context->time_base;
    file->pb = output.get();
    withOptions(options, [&](AVDictionary** each) { return avformat_write_header(file, each); });
    for (const auto& packet : m_packets) {
        av_packet_rescale_ts(packet.get(), m_context->time_base, stream->time_base);
        check(av_write_frame(file, packet.get()));
    }
    check(av_write_trailer(file));
}

void Encoder::save(const std::string& path, const char* container, const char* options) {
    send(nullptr);
    writeAtomically(path, [&](QIODevice& file) { mux(file, container, options); });
}

} // namespace raysum::movie
