#pragma once

// Owners of FFmpeg's objects. All of them throw EncoderError.

#include "io/media/MovieEncoder.h"

#include <vector>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavfilter/avfilter.h>
}

namespace raysum::movie {

struct Free {
    void operator()(AVFrame* frame) const { av_frame_free(&frame); }
    void operator()(AVPacket* packet) const { av_packet_free(&packet); }
    void operator()(AVCodecContext* context) const { avcodec_free_context(&context); }
    void operator()(AVFilterGraph* graph) const { avfilter_graph_free(&graph); }
};

using Frame = std::unique_ptr<AVFrame, Free>;

/// Throws for a size that no frame of FFmpeg can have.
void requireFrameSize(QSize size);

/// A copy of an image in QImage::Format_RGB32.
Frame frameOf(const QImage& image, std::int64_t number);

/// A filter graph in FFmpeg's own notation, with inputs of given sizes and one output.
class FilterGraph {
public:
    FilterGraph(const std::vector<QSize>& inputs, const std::string& description);

    /// A null frame ends that input.
    void push(std::size_t input, Frame frame);

    /// Null if the filters need more input, or have ended.
    Frame pull();

private:
    std::unique_ptr<AVFilterGraph, Free> m_graph;
    std::vector<AVFilterContext*> m_inputs;
    AVFilterContext* m_output = nullptr;
};

/// Keeps what it has encoded in memory.
class Encoder {
public:
    /// The first of the encoders that this FFmpeg has.
    explicit Encoder(std::initializer_list<const char*> names);

    /// To be filled in before open().
    [[nodiscard]] AVCodecContext& settings() { return *m_context; }

    /// Options are "name=value:name=value". Those that the encoder does not know are ignored.
    void open(const char* options);

    void add(const AVFrame& frame);

    /// Ends the movie, and writes it atomically.
    void save(const std::string& path, const char* container, const char* options);

private:
    void send(const AVFrame* frame);
    void mux(QIODevice& target, const char* container, const char* options);

    std::unique_ptr<AVCodecContext, Free> m_context;
    std::vector<std::unique_ptr<AVPacket, Free>> m_packets;
};

} // namespace raysum::movie
