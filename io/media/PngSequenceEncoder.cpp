#include "io/media/FrameCache.h"
#include "io/media/MovieEncoder.h"
#include "io/media/MovieWriter.h"

#include <QBuffer>
#include <QDir>
#include <QRegularExpression>
#include <QTemporaryDir>

#include <filesystem>

QStringList raysum::movieFramesIn(const QString& folder) {
    return QDir(folder).entryList(QDir::Files).filter(QRegularExpression(R"(\Aframe-\d{4,}\.png\z)"));
}

namespace raysum::movie {
namespace {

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

void move(const QString& from, const QString& to) {
    std::error_code error;
    std::filesystem::rename(from.toStdString(), to.toStdString(), error);
    if (error) {
        throw EncoderError(error.message());
    }
}

class PngSequenceEncoder final : public MovieEncoder {
public:
    explicit PngSequenceEncoder(const MovieFormat& format)
        : m_folder(QDir::cleanPath(QString::fromStdString(format.path))), m_frameCache(stagingParentOf(m_folder)) {}

    void add(const QImage& frame) override {
        QBuffer png;
        if (!frame.save(&png, "PNG")) {
            throw EncoderError("a frame cannot be made into a PNG");
        }
        m_frameCache.add(png.data());
    }

    void save() override {
        // The frames are written to a staging folder, and get their names only when all are whole.
        const QTemporaryDir staging(stagingParentOf(m_folder) + "/.raysum-XXXXXX");
        // A temporary folder is private, unlike one inside it.
        if (!staging.isValid() || !QDir(staging.path()).mkdir("frames")) {
            throw EncoderError("no folder can be made there");
        }
        const QDir staged(staging.filePath("frames"));
        const auto digits = static_cast<int>(std::max<qsizetype>(4, QString::number(m_frameCache.count() - 1).size()));
        m_frameCache.replay([&](qsizetype index, const QByteArray& png) {
            QFile file(staged.filePath(QString("frame-%1.png").arg(index, digits, 10, QChar('0'))));
            if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
                throw EncoderError(file.errorString().toStdString());
            }
            writeAll(file, png);
        });
        if (QFileInfo(m_folder).isDir()) {
            replaceFrames(staged);
        } else {
            move(staged.path(), m_folder);
        }
    }

private:
    /// Deletes the frames of an earlier movie, or they would play after these. All other files stay.
    void replaceFrames(const QDir& staged) const {
        const QDir folder(m_folder);
        for (const QString& name : movieFramesIn(m_folder)) {
            if (!staged.exists(name)) {
                QFile::remove(folder.filePath(name));
            }
        }
        for (const QString& name : staged.entryList(QDir::Files)) {
            move(staged.filePath(name), folder.filePath(name));
        }
    }

    QString m_folder;
    FrameCache m_frameCache;
};

} // namespace

std::unique_ptr<MovieEncoder> makePngSequenceEncoder(const MovieFormat& format) {
    return std::make_unique<PngSequenceEncoder>(format);
}

} // namespace raysum::movie
