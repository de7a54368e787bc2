#include "io/movie/Spool.h"

#include "io/movie/Film.h"

namespace raysum::movie {

void writeAll(QFileDevice& file, QByteArrayView bytes) {
    // A disk that fills up takes a part, and only the next write gives the cause.
    while (!bytes.isEmpty()) {
        const qint64 written = file.write(bytes.data(), bytes.size());
        if (written <= 0) {
            throw Failure(file.errorString().toStdString());
        }
        bytes.slice(written);
    }
}

Spool::Spool(const QString& folder) : m_file(folder + "/.raysum-XXXXXX") {
    require(static_cast<QFile&>(m_file).open(QIODevice::ReadWrite | QIODevice::Unbuffered));
}

void Spool::add(const QByteArray& frame) {
    writeAll(m_file, frame);
    m_byteCounts.push_back(frame.size());
}

void Spool::replay(const std::function<void(qsizetype index, const QByteArray& frame)>& use) {
    require(m_file.seek(0));
    for (qsizetype index = 0; index < count(); ++index) {
        const QByteArray frame = m_file.read(m_byteCounts[index]);
        require(frame.size() == m_byteCounts[index]);
        use(index, frame);
    }
}

void Spool::require(bool succeeded) const {
    if (!succeeded) {
        throw Failure(m_file.errorString().toStdString());
    }
}

} // namespace raysum::movie
