#include "io/media/MovieWriter.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/media/MovieEncoder.h"
#include "io/support/AtomicFile.h"

#include <QFileInfo>

namespace raysum {
namespace {

void withPathInErrors(const std::string& path, const std::function<void()>& work) {
    try {
        work();
    } catch (const movie::EncoderError& error) {
        throw Error(formatted("cannot write {}: {}", path, error.what()));
    }
}

std::unique_ptr<movie::MovieEncoder> encoderFor(const movie::MovieFormat& format) {
    const QFileInfo target(QString::fromStdString(format.path));
    const QString suffix = target.suffix().toLower();
    if (suffix == "mp4" || suffix == "gif") {
        requireWritable(format.path);
        return suffix == "mp4" ? movie::makeMp4(format) : movie::makeGif(format);
    }
    if (!suffix.isEmpty() && !target.isDir()) {
        throw UsageError(
            formatted("cannot write {}: a movie is an .mp4, a .gif, or a folder with no extension", format.path));
    }
    return movie::makePngSequenceEncoder(format);
}

} // namespace

std::vector<std::string> movieFileExtensions() {
    return {".mp4", ".gif"};
}

MovieWriter::MovieWriter(const std::string& path, QSize size, double framesPerSecond) : m_path(path), m_size(size) {
    if (path.empty() || size.isEmpty()) {
        throw UsageError("a movie needs a name, and a size of at least one pixel");
    }
    if (!(framesPerSecond >= 0.01 && framesPerSecond <= 1000)) {
        throw UsageError(formatted("a movie has from 0.01 to 1000 frames a second, not {}", framesPerSecond));
    }
    withPathInErrors(path, [&] { m_encoder = encoderFor({path, size, framesPerSecond}); });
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
