#pragma once

#include <memory>
#include <span>

class QIODevice;

namespace raysum {

/// Packs bytes into a gzip file, piece by piece.
class GzipWriter {
public:
    explicit GzipWriter(QIODevice& file);
    ~GzipWriter();
    GzipWriter(const GzipWriter&) = delete;
    GzipWriter& operator=(const GzipWriter&) = delete;

    void write(std::span<const std::byte> bytes);

    /// Without it the file has no end.
    void finish();

private:
    struct State;

    void pack(std::span<const std::byte> bytes, int flush);

    QIODevice& m_file;
    std::unique_ptr<State> m_state;
};

} // namespace raysum
