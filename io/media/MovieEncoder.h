#pragma once

#include <QImage>

#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

namespace raysum::movie {

/// Holds only the cause. MovieWriter adds the path.
class EncoderError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Turns an EncoderError into an Error.
void withPathInErrors(const std::string& path, const std::function<void()>& work);

/// Browsers slow a faster GIF down to 10 frames a second.
inline constexpr double mostGifFramesPerSecond = 50;

struct MovieFormat {
    std::string path;
    QSize size;
    double framesPerSecond = 0;
};

/// The frames of one movie. Before save() there are only unnamed temporary files, so a killed program leaves none.
class MovieEncoder {
public:
    MovieEncoder() = default;
    virtual ~MovieEncoder() = default;
    MovieEncoder(const MovieEncoder&) = delete;
    MovieEncoder& operator=(const MovieEncoder&) = delete;

    /// In QImage::Format_RGB32.
    virtual void add(const QImage& frame) = 0;
    virtual void save() = 0;
};

// Each throws EncoderError for a format that its encoder cannot write, and gives the least room that a frame needs.
double checkMp4(const MovieFormat& format);
double checkGif(const MovieFormat& format);
double checkPngSequence(const MovieFormat& format);

std::unique_ptr<MovieEncoder> makeMp4(const MovieFormat& format);
std::unique_ptr<MovieEncoder> makeGif(const MovieFormat& format);
std::unique_ptr<MovieEncoder> makePngSequenceEncoder(const MovieFormat& format);

} // namespace raysum::movie
