#include "io/media/FrameCache.h"
#include "io/media/MovieEncoder.h"
#include "io/media/MovieWriter.h"
#include "io/support/AtomicFile.h"
#include "io/support/FileNames.h"
#include "io/support/OutputTransaction.h"

#include <QBuffer>
#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <filesystem>
#include <ranges>

QStringList raysum::movieFramesIn(const QString& folder) {
    return QDir(folder).entryList(QDir::Files).filter(QRegularExpression(R"(\Aframe-\d{4,}\.png\z)"));
}

namespace raysum::movie {
namespace {

/// Qt would take "link/.." for the folder that the link lies in, and so replace frames that were not checked.
QString framesFolderOf(const MovieFormat& format) {
    const std::string folder = linkTarget(format.path);
    requireUtf8Name(folder);
    return QDir::cleanPath(QString::fromStdString(folder));
}

/// The folder itself if it exists, since its parent may lie on another disk or be read-only.
QString stagingParentOf(const QString& folder) {
    const QFileInfo target(folder);
    if (target.isDir()) {
        return folder;
    }
    if (target.exists()) {
        throw EncoderError("it is a file, and a name with no extension stands for a folder of frames");
    }
    if (!target.dir().exists()) {
        throw EncoderError("there is no folder " + target.path().toStdString());
    }
    return target.path();
}

void requireNoInterruption() {
    if (OutputTransaction::isInterrupted()) {
        throw EncoderError("it was interrupted");
    }
}

using Moves = std::vector<std::pair<std::filesystem::path, std::filesystem::path>>;

/// After a failure or an interruption, it moves back what it has moved.
void moveAllOrNone(const Moves& moves) {
    for (std::size_t done = 0; done < moves.size(); ++done) {
        std::error_code error;
        std::filesystem::rename(moves[done].first, moves[done].second, error);
        if (error || OutputTransaction::isInterrupted()) {
            for (const auto& [from, to] : std::span(moves).first(error ? done : done + 1) | std::views::reverse) {
                std::error_code ignored;
                std::filesystem::rename(to, from, ignored);
            }
            requireNoInterruption();
            throw EncoderError(error.message());
        }
    }
}

/// The frames are written to a staging folder, and get their names only when all are whole.
void saveFrames(FrameCache& frames, const QDir& folder) {
    const QTemporaryDir staging(stagingParentOf(folder.path()) + "/.raysum-XXXXXX");
    // A temporary folder is private, unlike one inside it.
    if (!staging.isValid() || !QDir(staging.path()).mkdir("frames")) {
        throw EncoderError("no folder can be made there");
    }
    const QDir staged(staging.filePath("frames"));
    const auto digits = static_cast<int>(std::max<qsizetype>(4, QString::number(frames.count() - 1).size()));
    frames.replay([&](qsizetype index, const QByteArray& png) {
        requireNoInterruption();
        QFile file(staged.filePath(QString("frame-%1.png").arg(index, digits, 10, QChar('0'))));
        if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
            throw EncoderError(file.errorString().toStdString());
        }
        writeAll(file, png);
    });
    if (!folder.exists()) {
        moveAllOrNone({{staged.path().toStdString(), folder.path().toStdString()}});
        return;
    }
    // All earlier frames go first, so the folder never has frames of two movies. Other files stay.
    Moves moves;
    for (const QString& name : movieFramesIn(folder.path())) {
        moves.emplace_back(folder.filePath(name).toStdString(), staging.filePath(name).toStdString());
    }
    for (const QString& name : staged.entryList(QDir::Files)) {
        moves.emplace_back(staged.filePath(name).toStdString(), folder.filePath(name).toStdString());
    }
    moveAllOrNone(moves);
}

class PngSequenceEncoder final : public MovieEncoder {
public:
    explicit PngSequenceEncoder(const MovieFormat& format)
        : m_path(format.path), m_folder(framesFolderOf(format)),
          m_frameCache(std::make_shared<FrameCache>(stagingParentOf(m_folder))) {}

    void add(const QImage& frame) override {
        QBuffer png;
        if (!frame.save(&png, "PNG")) {
            throw EncoderError("a frame cannot be made into a PNG");
        }
        m_frameCache->add(png.data());
    }

    void save() override {
        OutputTransaction::onCommit([path = m_path, folder = m_folder, frames = m_frameCache] {
            withPathInErrors(path, [&] { saveFrames(*frames, folder); });
        });
    }

private:
    std::string m_path;
    QString m_folder;
    std::shared_ptr<FrameCache> m_frameCache;
};

} // namespace

double checkPngSequence(const MovieFormat& format) {
    const FrameCache trial(stagingParentOf(framesFolderOf(format)));
    // Three bytes a pixel, in the cache and in the frame's own file.
    return 2 * 3.0 * format.size.width() * format.size.height() / bestDeflateRatio;
}

std::unique_ptr<MovieEncoder> makePngSequenceEncoder(const MovieFormat& format) {
    return std::make_unique<PngSequenceEncoder>(format);
}

} // namespace raysum::movie
