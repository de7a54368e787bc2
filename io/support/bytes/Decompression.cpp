#include "io/support/bytes/Decompression.h"

#include "core/Error.h"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <future>
#include <new>
#include <vector>

namespace raysum {
namespace {

enum class Step : std::uint8_t { More, MemberEnded, Damaged };

// ISA-L forgets parts of a gzip header that comes in pieces.
constexpr std::size_t headerBytes = 1U << 12U;

// ISA-L inflates two to three times as fast as zlib does.
struct Deflate {
    using State = inflate_state;

    static bool begin(State& state, std::byte first) {
        isal_inflate_init(&state);
        state.crc_flag = startsMember(first) ? ISAL_GZIP : ISAL_ZLIB;
        return true;
    }
    static void end(State& /*state*/) {}
    static bool startsMember(std::byte first) { return first == std::byte{0x1f}; }
    static Step step(State& state) {
        if (isal_inflate(&state) != ISAL_DECOMP_OK) {
            return Step::Damaged;
        }
        return state.block_state == ISAL_BLOCK_FINISH ? Step::MemberEnded : Step::More;
    }
};

struct Bzip2 {
    using State = bz_stream;

    static bool begin(State& state, std::byte /*first*/) { return BZ2_bzDecompressInit(&state, 0, 0) == BZ_OK; }
    static void end(State& state) { BZ2_bzDecompressEnd(&state); }
    static bool startsMember(std::byte first) { return first == std::byte{'B'}; }
    static Step step(State& state) {
        const int status = BZ2_bzDecompress(&state);
        if (status == BZ_STREAM_END) {
            return Step::MemberEnded;
        }
        return status == BZ_OK ? Step::More : Step::Damaged;
    }
};

template <typename Codec>
class Decompressor final : public ByteStream {
public:
    explicit Decompressor(std::unique_ptr<ByteStream> packed) : m_packed(std::move(packed)) {
        refill();
        beginMember();
    }
    ~Decompressor() override { Codec::end(m_state); }

    std::size_t readUpTo(std::span<std::byte> bytes) override {
        std::size_t done = 0;
        while (done < bytes.size()) {
            if (m_input.size() < (m_memberEnded ? headerBytes : 1)) {
                refill();
            }
            if (m_memberEnded) {
                if (m_input.empty() || !Codec::startsMember(m_input.front())) {
                    break;
                }
                Codec::end(m_state);
                beginMember();
            }
            const bool starved = m_input.empty();
            const std::size_t count = unpack(bytes.subspan(done));
            if (starved && count == 0) {
                break;
            }
            done += count;
        }
        return done;
    }

    void finish() override {
        std::vector<std::byte> surplus(1U << 12U);
        while (!m_memberEnded && readUpTo(surplus) > 0) {
        }
        if (!m_memberEnded) {
            throw Error("it is truncated: the compressed data have no end");
        }
    }

private:
    /// Reads into the spare buffer, after room for what is left of the current one.
    std::size_t readSpare(std::size_t count) {
        m_spare.resize(headerBytes + count);
        return m_packed->readUpTo(std::span(m_spare).subspan(headerBytes));
    }

    void refill() {
        constexpr std::size_t firstBytes = 1U << 17U;
        constexpr std::size_t laterBytes = 1U << 21U;
        const bool isFirst = m_buffer.empty();
        const std::size_t count = m_ahead.valid() ? m_ahead.get() : readSpare(firstBytes);
        const std::span<std::byte> input =
            std::span(m_spare).subspan(headerBytes - m_input.size(), m_input.size() + count);
        std::ranges::copy(m_input, input.begin());
        m_input = input;
        m_buffer.swap(m_spare);
        // Another core reads on while this one unpacks, unless only the start of the file is wanted.
        if (!isFirst && headerBytes + count == m_buffer.size()) {
            m_ahead = std::async(&Decompressor::readSpare, this, laterBytes);
        }
    }

    void beginMember() {
        m_state = {};
        m_memberEnded = false;
        if (!Codec::begin(m_state, m_input.empty() ? std::byte{} : m_input.front())) {
            throw std::bad_alloc();
        }
    }

    std::size_t unpack(std::span<std::byte> bytes) {
        // Both libraries count in 32 bits.
        const auto room = static_cast<unsigned>(std::min<std::size_t>(bytes.size(), 1U << 30U));
        m_state.next_in = reinterpret_cast<decltype(m_state.next_in)>(m_input.data());
        m_state.avail_in = static_cast<unsigned>(m_input.size());
        m_state.next_out = reinterpret_cast<decltype(m_state.next_out)>(bytes.data());
        m_state.avail_out = room;
        const Step step = Codec::step(m_state);
        if (step == Step::Damaged) {
            throw Error("its compressed data are damaged");
        }
        m_memberEnded = step == Step::MemberEnded;
        m_input = m_input.last(m_state.avail_in);
        return room - m_state.avail_out;
    }

    std::unique_ptr<ByteStream> m_packed;
    std::vector<std::byte> m_buffer;
    std::vector<std::byte> m_spare;
    std::span<std::byte> m_input; ///< The part of the buffer that is still packed.
    Codec::State m_state{};
    bool m_memberEnded = false;
    std::future<std::size_t> m_ahead; ///< Last, since it must end before what it uses.
};

} // namespace

std::unique_ptr<ByteStream> deflateStream(std::unique_ptr<ByteStream> packed) {
    return std::make_unique<Decompressor<Deflate>>(std::move(packed));
}

std::unique_ptr<ByteStream> bzip2Stream(std::unique_ptr<ByteStream> packed) {
    return std::make_unique<Decompressor<Bzip2>>(std::move(packed));
}

} // namespace raysum
