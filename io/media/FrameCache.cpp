#include "io/media/FrameCache.h"

#include "io/media/MovieEncoder.h"

namespace raysum::movie {

void writeAll(QFileDevice& file, QByteArrayView bytes) {
    // A full disk first causes a short write, and only the next write gives the error.
    while (!bytes.isEmpty()) {
        const qint64 written = file.write(bytes.data(), bytes.size());
        if (written <= 0) {
            throw EncoderError(file.errorString().toStdString());
        }
        bytes.slice(written);
    }
}

FrameCache::FrameCache(const QString& folder) : m_file(folder + "/.raysum-XXXXXX") {
    require(static_cast<QFile&>(m_file).open(QIODevice::ReadWrite | QIODevice::Unbuffered));
}

void FrameCache::add(const QByteArray& frame) {
    writeAll(m_file, frame);
    m_byteCounts.push_back(frame.size());
}

void FrameCache::replay(const std::function<void(qsizetype index, const QByteArray& frame)>& use) {
    require(m_file.seek(0));
    for (qsizetype index = 0; index < count(); ++index) {
        const QByteArray frame = m_file.read(m_byteCounts[index]);
        require(frame.size() == m_byteCounts[index]);
        use(index, frame);
    }
}

void FrameCache::require(bool succeeded) const {
    if (!succeeded) {
        throw EncoderError(m_file.errorString().toStdString());
    }
}

} // namespace raysum::movie
