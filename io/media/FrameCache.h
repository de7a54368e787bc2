#pragma once

#include <QTemporaryFile>

#include <functional>
#include <vector>

namespace raysum::movie {

/// For an unbuffered file. Throws EncoderError with the system's own cause.
void writeAll(QFileDevice& file, QByteArrayView bytes);

/// Keeps the frames of a long movie out of memory, in a temporary file.
class FrameCache {
public:
    explicit FrameCache(const QString& folder);

    void add(const QByteArray& frame);
    void replay(const std::function<void(qsizetype index, const QByteArray& frame)>& use);

    [[nodiscard]] qsizetype count() const { return std::ssize(m_byteCounts); }

private:
    void require(bool succeeded) const;

    QTemporaryFile m_file;
    std::vector<qsizetype> m_byteCounts;
};

} // namespace raysum::movie
