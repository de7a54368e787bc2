#include "io/media/MovieWriter.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/media/MovieEncoder.h"
#include "io/support/AtomicFile.h"

#include <QFileInfo>

namespace raysum {
namespace {

constexpr double mostMovieRate = 1000;

struct MovieKind {
    double (*check)(const movie::MovieFormat& format);
    std::unique_ptr<movie::MovieEncoder> (*make)(const movie::MovieFormat& format);
};

MovieKind movieKindOf(const std::string& path) {
    const QFileInfo target(QString::fromStdString(path));
    const QString suffix = target.suffix().toLower();
    if (suffix == "mp4" || suffix == "gif") {
        requireWritable(path);
        return suffix == "mp4" ? MovieKind{movie::checkMp4, movie::makeMp4}
                               : MovieKind{movie::checkGif, movie::makeGif};
    }
    if (!suffix.isEmpty() && !target.isDir()) {
        throw UsageError(formatted("cannot write {}: a movie is an .mp4, a .gif, or a folder with no extension", path));
    }
    return {movie::checkPngSequence, movie::makePngSequenceEncoder};
}

} // namespace

using movie::withPathInErrors;

void movie::withPathInErrors(const std::string& path, const std::function<void()>& work) {
    try {
        work();
    } catch (const EncoderError& error) {
        throw Error(formatted("cannot write {}: {}", path, error.what()));
    }
}

std::vector<std::string> movieFileExtensions() {
    return {".mp4", ".gif"};
}

std::optional<double> mostFramesPerSecond(const std::string& path) {
    const QString suffix = QFileInfo(QString::fromStdString(path)).suffix().toLower();
    if (suffix == "gif") {
        return movie::mostGifFramesPerSecond;
    }
    return suffix == "mp4" ? std::optional(mostMovieRate) : std::nullopt;
}

void requireRecordable(const std::string& path, QSize size, double framesPerSecond, std::int64_t frameCount) {
    if (path.empty() || size.isEmpty()) {
        throw UsageError("a movie needs a name, and a size of at least one pixel");
    }
    if (!(framesPerSecond >= leastFramesPerSecond && framesPerSecond <= mostMovieRate)) {
        throw UsageError(formatted("a movie has from {} to {} frames a second, not {}", leastFramesPerSecond,
                                   mostMovieRate, framesPerSecond));
    }
    withPathInErrors(path, [&] {
        requireRoom(path, static_cast<double>(frameCount) * movieKindOf(path).check({path, size, framesPerSecond}));
    });
}

MovieWriter::MovieWriter(const std::string& path, QSize size, double framesPerSecond) : m_path(path), m_size(size) {
    requireRecordable(path, size, framesPerSecond, 1);
    withPathInErrors(path, [&] { m_encoder = movieKindOf(path).make({path, size, framesPerSecond}); });
}

MovieWriter::~MovieWriter() = default;

void MovieWriter::add(const QImage& frame) {
    withPathInErrors(m_path, [&] {
        if (!m_encoder) {
            throw movie::EncoderError("the movie has ended");
        }
        if (frame.size() != m_size) {
            throw movie::EncoderError(formatted("a frame of {}x{} does not fit a movie of {}x{}", frame.width(),
                                                frame.height(), m_size.width(), m_size.height()));
        }
        m_encoder->add(frame.convertToFormat(QImage::Format_RGB32));
        m_empty = false;
    });
}

void MovieWriter::finish() {
    const std::unique_ptr<movie::MovieEncoder> encoder = std::move(m_encoder);
    withPathInErrors(m_path, [&] {
        if (!encoder || m_empty) {
            throw movie::EncoderError(encoder ? "the movie has no frames" : "the movie has ended");
        }
        encoder->save();
    });
}

} // namespace raysum
