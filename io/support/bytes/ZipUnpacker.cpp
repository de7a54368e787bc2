#include "io/support/bytes/ZipUnpacker.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <utility>

namespace raysum {
namespace {

constexpr std::int64_t firstZipBlockBytes = 1 << 13;
constexpr std::int64_t largestZipBlockBytes = 1 << 18;

std::int64_t checkpointStep(const ZipArchive& archive) {
    constexpr std::int64_t mostCheckpoints = 512; // Of 85 KiB each.
    std::int64_t total = 0;
    for (const auto& [name, entry] : archive.entries()) {
        total += entry.deflated ? entry.size : 0;
    }
    return std::max<std::int64_t>(1 << 20, total / mostCheckpoints);
}

} // namespace

/// How far an entry has been unpacked. ISA-L's state holds its own history, so a copy can go on from there.
struct ZipUnpacker::Cursor {
    std::int64_t position = 0;
    std::int64_t packedPosition = 0;
    std::optional<std::uint32_t> crc = 0; ///< Of all bytes before the position; none after a jump over stored ones.
    inflate_state state{};
};

/// Holds one block of an entry. Blocks grow while reading goes on, so that a look at a header unpacks little.
class ZipUnpacker::Buffer final : public std::streambuf {
public:
    Buffer(ZipUnpacker& owner, const ZipArchive::Entries::value_type& entry)
        : m_owner(owner), m_named(entry), m_entry(entry.second) {
        isal_inflate_init(&m_cursor.state);
    }

    void readToEnd() {
        // Stored bytes may not be jumped over here.
        for (std::int64_t at = m_entry.deflated ? m_entry.size - 1 : 0; at < m_entry.size; at = m_cursor.position) {
            load(at);
        }
    }

protected:
    int_type underflow() override {
        if (position() >= m_entry.size) {
            return traits_type::eof();
        }
        load(position());
        return traits_type::to_int_type(*gptr());
    }

    pos_type seekoff(off_type offset, std::ios::seekdir from, std::ios::openmode mode) override {
        const std::int64_t base = from == std::ios::cur ? position() : (from == std::ios::end ? m_entry.size : 0);
        return seekpos(offset > std::numeric_limits<off_type>::max() - base ? -1 : base + offset, mode);
    }

    pos_type seekpos(pos_type wanted, std::ios::openmode /*mode*/) override {
        const std::int64_t target = wanted;
        if (target < 0) {
            return -1;
        }
        if (const std::int64_t start = m_cursor.position - std::ssize(m_block);
            target >= start && target < m_cursor.position) {
            m_areaStart = start;
            setg(m_block.data(), &m_block[target - start], m_block.data() + m_block.size());
        } else {
            m_areaStart = target;
            setg(nullptr, nullptr, nullptr);
        }
        return wanted;
    }

private:
    [[nodiscard]] std::int64_t position() const { return m_areaStart + (gptr() - eback()); }

    void load(std::int64_t target) {
        m_areaStart = target;
        setg(nullptr, nullptr, nullptr);
        approach(target);
        while (m_cursor.position <= target) {
            if (!unpackBlock()) {
                m_block.clear();
                m_cursor.position = m_entry.size; // So that another try starts afresh.
                const std::scoped_lock lock(m_owner.m_mutex);
                m_owner.m_damagedName = m_named.first;
                throw Error("it is damaged");
            }
            recordProgress();
        }
        seekpos(target, std::ios::in);
    }

    /// Moves the cursor to the nearest place before `target` that it can go on from.
    void approach(std::int64_t target) {
        const bool isPast = m_cursor.position > target;
        if (!isPast && target - m_cursor.position < largestZipBlockBytes) {
            return;
        }
        m_block.clear();
        if (!m_entry.deflated) {
            m_cursor.position = target < largestZipBlockBytes ? 0 : target;
            m_cursor.crc = m_cursor.position == 0 ? std::optional(0U) : std::nullopt;
            return;
        }
        const std::scoped_lock lock(m_owner.m_mutex);
        const Cursor* checkpoint = checkpointBefore(target);
        if (checkpoint != nullptr && (isPast || checkpoint->position > m_cursor.position)) {
            m_cursor = *checkpoint;
            m_cursor.packedPosition -= std::exchange(m_cursor.state.avail_in, 0);
        } else if (isPast) {
            m_cursor = {};
            isal_inflate_init(&m_cursor.state);
        }
    }

    [[nodiscard]] const Cursor* checkpointBefore(std::int64_t target) const {
        const auto after = m_owner.m_checkpoints.upper_bound({m_entry.index, target});
        const bool exists = after != m_owner.m_checkpoints.begin() && std::prev(after)->first.first == m_entry.index;
        return exists ? std::prev(after)->second.get() : nullptr;
    }

    bool unpackBlock() {
        const std::int64_t usual = std::clamp(2 * std::ssize(m_block), firstZipBlockBytes, largestZipBlockBytes);
        const std::int64_t rest = m_entry.size - m_cursor.position;
        // A few bytes after the pixels are taken along, which completes the checksum.
        m_block.resize(rest < usual + firstZipBlockBytes ? rest : usual);
        auto* const bytes = reinterpret_cast<std::uint8_t*>(m_block.data());
        if (m_entry.deflated ? !inflateInto({bytes, m_block.size()}) : !readPacked(m_cursor.position, m_block)) {
            return false;
        }
        m_cursor.position += std::ssize(m_block);
        if (m_cursor.crc) {
            m_cursor.crc = crc32_gzip_refl(*m_cursor.crc, bytes, m_block.size());
        }
        return m_cursor.position < m_entry.size || m_cursor.crc.value_or(m_entry.crc) == m_entry.crc;
    }

    bool readPacked(std::int64_t offset, std::span<char> bytes) const {
        return m_owner.m_archive.readPacked(m_entry, offset, std::as_writable_bytes(bytes));
    }

    bool inflateInto(std::span<std::uint8_t> bytes) {
        inflate_state& state = m_cursor.state;
        state.next_out = bytes.data();
        state.avail_out = static_cast<std::uint32_t>(bytes.size());
        while (state.avail_out > 0) {
            if (state.avail_in == 0 && m_cursor.packedPosition < m_entry.packedSize) {
                m_packed.resize(std::min(m_entry.packedSize - m_cursor.packedPosition,
                                         std::max(std::ssize(bytes), firstZipBlockBytes)));
                if (!readPacked(m_cursor.packedPosition, m_packed)) {
                    return false;
                }
                m_cursor.packedPosition += std::ssize(m_packed);
                state.next_in = reinterpret_cast<std::uint8_t*>(m_packed.data());
                state.avail_in = static_cast<std::uint32_t>(m_packed.size());
            }
            const std::pair before(state.avail_in, state.avail_out);
            if (isal_inflate(&state) != ISAL_DECOMP_OK || before == std::pair(state.avail_in, state.avail_out)) {
                return false;
            }
        }
        return true;
    }

    void recordProgress() {
        const std::int64_t step = m_owner.m_checkpointStep;
        const std::int64_t stepStart = m_cursor.position / step * step;
        const std::scoped_lock lock(m_owner.m_mutex);
        if (m_cursor.position == m_entry.size && m_cursor.crc) {
            m_owner.m_verified.insert(m_entry.index);
            m_owner.m_unverified.erase(&m_named);
        } else if (m_entry.deflated && stepStart > 0) {
            const Cursor* last = checkpointBefore(stepStart + step - 1);
            if (last == nullptr || last->position < stepStart) {
                m_owner.m_checkpoints[{m_entry.index, m_cursor.position}] = std::make_shared<Cursor>(m_cursor);
            }
        }
    }

    ZipUnpacker& m_owner;
    const ZipArchive::Entries::value_type& m_named;
    const ZipEntry& m_entry;
    Cursor m_cursor;
    std::vector<char> m_packed;
    std::vector<char> m_block;    ///< Ends at the cursor.
    std::int64_t m_areaStart = 0; ///< Where in the entry the get area starts.
};

ZipUnpacker::ZipUnpacker(const Path& file) : m_archive(file), m_checkpointStep(checkpointStep(m_archive)) {}

std::unique_ptr<std::istream> ZipUnpacker::open(const ZipArchive::Entries::value_type& entry) {
    struct Stream : std::istream {
        Stream(ZipUnpacker& owner, const ZipArchive::Entries::value_type& named)
            : std::istream(nullptr), buffer(owner, named) {
            rdbuf(&buffer);
        }

        Buffer buffer;
    };
    if (const std::scoped_lock lock(m_mutex); entry.second.size > 0 && !m_verified.contains(entry.second.index)) {
        m_unverified.insert(&entry);
    }
    return std::make_unique<Stream>(*this, entry);
}

void ZipUnpacker::verify(Check check) {
    std::unique_lock lock(m_mutex);
    const auto opened = std::exchange(m_unverified, {});
    if (check == Check::OpenedEntries && !m_damagedName) {
        lock.unlock();
        try {
            tbb::parallel_for_each(opened,
                                   [&](const auto* entry) { std::make_unique<Buffer>(*this, *entry)->readToEnd(); });
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): the entry's name has been noted.
        }
        lock.lock();
    }
    if (const std::optional<std::string> name = std::exchange(m_damagedName, {})) {
        throw Error(formatted("its entry {} is damaged: it does not unpack to what its checksum says",
                              quoted(QString::fromStdString(*name))));
    }
}

} // namespace raysum
