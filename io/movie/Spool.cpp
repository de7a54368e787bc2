#include "io/movie/Spool.h"

#include "io/movie/Film.h"

namespace raysum::movie {

Spool::Spool(const QString& folder) : m_file(folder + "/.raysum-XXXXXX") {
    require(m_file.open());
}

void Spool::add(const QByteArray& frame) {
    require(m_file.write(frame) == frame.size() && m_file.flush());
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
