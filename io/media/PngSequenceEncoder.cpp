#include "io/media/FrameCache.h"
#include "io/media/MovieEncoder.h"
#include "io/media/MovieWriter.h"
#include "io/support/AtomicFile.h"
#include "io/support/OutputTransaction.h"
#include "io/support/StagedFolder.h"
#include "io/support/bytes/Decompression.h"

#include <QBuffer>
#include <QDir>
#include <QRegularExpression>

QStringList raysum::movieFramesIn(const QString& folder) {
    return QDir(folder).entryList(QDir::Files).filter(QRegularExpression(R"(\Aframe-\d{4,}\.png\z)"));
}

namespace raysum::movie {
namespace {

void saveFrames(FrameCache& frames, const std::string& path) {
    const StagedFolder folder(path);
    const auto digits = static_cast<int>(std::max<qsizetype>(4, QString::number(frames.count() - 1).size()));
    frames.replay([&](qsizetype index, const QByteArray& png) {
        folder.append(QString("frame-%1.png").arg(index, digits, 10, QChar('0')), png);
    });
    folder.commit(movieFramesIn(outputFolderOf(path)));
}

class PngSequenceEncoder final : public MovieEncoder {
public:
    explicit PngSequenceEncoder(const MovieFormat& format)
        : m_path(format.path), m_frameCache(std::make_shared<FrameCache>(stagingParentOf(m_path))) {}

    void add(const QImage& frame) override {
        QBuffer png;
        if (!frame.save(&png, "PNG")) {
            throw EncoderError("a frame cannot be made into a PNG");
        }
        m_frameCache->add(png.data());
    }

    void save() override {
        OutputTransaction::onCommit(
            [path = m_path, frames = m_frameCache] { withPathInErrors(path, [&] { saveFrames(*frames, path); }); });
    }

private:
    std::string m_path;
    std::shared_ptr<FrameCache> m_frameCache;
};

} // namespace

double checkPngSequence(const MovieFormat& format) {
    const FrameCache trial(stagingParentOf(format.path));
    // Three bytes a pixel, in the cache and in the frame's own file.
    return 2 * 3.0 * format.size.width() * format.size.height() / bestDeflateRatio;
}

std::unique_ptr<MovieEncoder> makePngSequenceEncoder(const MovieFormat& format) {
    return std::make_unique<PngSequenceEncoder>(format);
}

} // namespace raysum::movie
