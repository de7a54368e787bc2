#include "io/movie/FFmpeg.h"

#include "core/Formatted.h"
#include "io/AtomicFile.h"

#include <QFileInfo>
#include <QScopeGuard>
#include <QTemporaryDir>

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
    if (status < 0) {
        std::array<char, AV_ERROR_MAX_STRING_SIZE> cause{};
        av_strerror(status, cause.data(), cause.size());
        throw Failure(formatted("FFmpeg failed: {}", cause.data()));
    }
}

/// Whether there was something to take.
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

/// Failures come back as statuses.
void keepQuiet() {
    av_log_set_level(AV_LOG_QUIET);
}

} // namespace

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

Filters::Filters(const std::vector<QSize>& inputs, const std::string& description)
    : m_graph(owned(avfilter_graph_alloc())) {
    keepQuiet();
    std::string sources;
    std::string labels;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        sources += formatted("buffer=video_size={}x{}:pix_fmt={}:time_base=1/1[in{}];", inputs[input].width(),
                             inputs[input].height(), av_get_pix_fmt_name(AV_PIX_FMT_RGB32), input);
        labels += formatted("[in{}]", input);
    }
    const std::string whole = sources + labels + description + ",buffersink";
    check(avfilter_graph_parse_ptr(m_graph.get(), whole.c_str(), nullptr, nullptr, nullptr));
    // They stand in the order of the text.
    m_inputs.assign(m_graph->filters, m_graph->filters + inputs.size());
    m_output = m_graph->filters[m_graph->nb_filters - 1];
    check(avfilter_graph_config(m_graph.get(), nullptr));
}

void Filters::push(std::size_t input, Frame frame) {
    check(av_buffersrc_add_frame(m_inputs.at(input), frame.get()));
}

Frame Filters::pull() {
    Frame frame = owned(av_frame_alloc());
    return received(av_buffersink_get_frame(m_output, frame.get())) ? std::move(frame) : nullptr;
}

Encoder::Encoder(std::initializer_list<const char*> names) {
    keepQuiet();
    for (const char* name : names) {
        if (const AVCodec* codec = avcodec_find_encoder_by_name(name)) {
            m_context = owned(avcodec_alloc_context3(codec));
            return;
        }
    }
    throw Failure(formatted("this FFmpeg was built without {}", *names.begin()));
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

void Encoder::mux(const std::string& path, const char* container, const char* options) {
    // Without the prefix, a name with a colon would be read as an address.
    const std::string address = "file:" + path;
    AVFormatContext* file = nullptr;
    check(avformat_alloc_output_context2(&file, nullptr, container, address.c_str()));
    const auto release = qScopeGuard([&] {
        avio_closep(&file->pb);
        avformat_free_context(file);
    });
    AVStream* stream = avformat_new_stream(file, nullptr);
    check(stream ? avcodec_parameters_from_context(stream->codecpar, m_context.get()) : AVERROR(ENOMEM));
    stream->time_base = m_context->time_base;
    check(avio_open(&file->pb, address.c_str(), AVIO_FLAG_WRITE));
    withOptions(options, [&](AVDictionary** each) { return avformat_write_header(file, each); });
    for (const auto& packet : m_packets) {
        av_packet_rescale_ts(packet.get(), m_context->time_base, stream->time_base);
        check(av_write_frame(file, packet.get()));
    }
    check(av_write_trailer(file));
    check(avio_closep(&file->pb));
}

void Encoder::save(const std::string& path, const char* container, const char* options) {
    send(nullptr);
    // FFmpeg opens an MP4 again by its name, to move the index to the front.
    const QTemporaryDir scratch(QFileInfo(QString::fromStdString(path)).absolutePath() + "/.raysum-XXXXXX");
    if (!scratch.isValid()) {
        throw Failure(scratch.errorString().toStdString());
    }
    QFile movie(scratch.filePath("movie"));
    mux(movie.fileName().toStdString(), container, options);
    const uchar* bytes = movie.open(QIODevice::ReadOnly) ? movie.map(0, movie.size()) : nullptr;
    if (bytes == nullptr) {
        throw Failure(movie.errorString().toStdString());
    }
    writeAtomically(path, [&](QIODevice& file) { writeBytes(file, std::as_bytes(std::span(bytes, movie.size()))); });
}

} // namespace raysum::movie
