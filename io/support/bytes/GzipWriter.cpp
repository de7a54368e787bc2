#include "io/support/bytes/GzipWriter.h"

#include "io/support/AtomicFile.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <vector>

namespace raysum {

struct GzipWriter::State : z_stream {};

GzipWriter::GzipWriter(QIODevice& file) : m_file(file), m_state(std::make_unique<State>()) {
    constexpr int gzipWindow = MAX_WBITS + 16;
    // Harder work gains little on measured values.
    if (deflateInit2(m_state.get(), Z_BEST_SPEED, Z_DEFLATED, gzipWindow, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc();
    }
}

GzipWriter::~GzipWriter() {
    deflateEnd(m_state.get());
}

void GzipWriter::write(std::span<const std::byte> bytes) {
    // zlib counts in 32 bits.
    constexpr std::size_t most = 1U << 30U;
    for (std::size_t at = 0; at < bytes.size(); at += most) {
        pack(bytes.subspan(at, std::min(most, bytes.size() - at)), Z_NO_FLUSH);
    }
}

void GzipWriter::finish() {
    pack({}, Z_FINISH);
}

void GzipWriter::pack(std::span<const std::byte> bytes, int flush) {
    std::vector<char> packed(1U << 18U);
    m_state->next_in = reinterpret_cast<const Bytef*>(bytes.data());
    m_state->avail_in = static_cast<uInt>(bytes.size());
    do {
        m_state->next_out = reinterpret_cast<Bytef*>(packed.data());
        m_state->avail_out = static_cast<uInt>(packed.size());
        deflate(m_state.get(), flush);
        writeBytes(m_file, std::as_bytes(std::span(packed).first(packed.size() - m_state->avail_out)));
    } while (m_state->avail_out == 0);
}

} // namespace raysum
