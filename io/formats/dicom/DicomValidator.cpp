#include "io/formats/dicom/DicomValidator.h"

#include "core/Error.h"
#include "io/formats/dicom/Attributes.h"

#include <QtEndian>

#include <zlib.h>

#include <algorithm>
#include <array>
#include <limits>
#include <sstream>
#include <utility>

namespace raysum::dicom {
namespace {

constexpr std::uint32_t undefinedLength = 0xffff'ffff;
constexpr std::uint32_t metaGroup = 2;
constexpr std::uint32_t itemGroup = 0xfffe;
constexpr std::uint32_t itemTag = 0xfffe'e000;
constexpr std::uint32_t transferSyntaxTag = 0x0002'0010;
constexpr auto pixelDataTag = static_cast<std::uint32_t>(Tag::PixelData);

struct Element {
    std::uint32_t tag = 0;
    std::uint32_t length = 0;
    bool isSequence = false;
};

class ElementWalker {
public:
    /// `file` is at `offset`, and has `size` bytes in all.
    ElementWalker(std::istream& file, std::int64_t offset, std::int64_t size)
        : m_file(file), m_offset(offset), m_size(size) {}

    /// Goes through the first group, which says how the others are encoded, and returns that.
    std::string passMetaGroup() {
        std::string syntax;
        for (std::int64_t start = m_offset; const std::optional<Element> element = next(); start = m_offset) {
            if (element->tag >> 16U != metaGroup) {
                m_file.seekg(m_offset = start);
                break;
            }
            constexpr std::uint32_t longestUid = 64;
            if (element->tag == transferSyntaxTag && element->length <= longestUid) {
                syntax = read(element->length);
            } else {
                pass(*element);
            }
        }
        m_isExplicit.reset();
        m_isBigEndian = syntax.starts_with("1.2.840.10008.1.2.2");
        return syntax;
    }

    Extent passDataSet(bool withPixels) {
        std::optional<std::int64_t> pixels;
        while (const std::optional<Element> element = next()) {
            if (element->tag == pixelDataTag && m_ends.empty() && !pixels) {
                pixels = m_offset;
            }
            if (pixels && !withPixels) {
                break;
            }
            pass(*element);
        }
        // GDCM keeps a sequence's items in a vector, which doubles as it grows.
        constexpr std::size_t bytesPerItem = 256;
        return {longestValueBytes() + m_itemCount * bytesPerItem, pixels};
    }

private:
    // GDCM mends some small errors in lengths, so those are left to it.
    [[nodiscard]] std::size_t longestValueBytes() const { return m_size + (16 << 20); }

    std::string read(std::size_t count) {
        std::string bytes(count, '\0');
        m_file.read(bytes.data(), std::ssize(bytes));
        m_offset += std::ssize(bytes);
        return bytes;
    }

    template <typename T>
    [[nodiscard]] std::uint32_t number(const char* bytes) const {
        return m_isBigEndian ? qFromBigEndian<T>(bytes) : qFromLittleEndian<T>(bytes);
    }

    // Even in an explicit file, some writers leave out the types within private sequences.
    std::optional<Element> next() {
        constexpr std::array longTypes{"OB", "OD", "OF", "OL", "OV", "OW", "SQ", "SV", "UC", "UN", "UR", "UT", "UV"};
        m_ends.erase(std::ranges::find_if(m_ends, [&](std::int64_t end) { return end <= m_offset; }), m_ends.end());
        const std::string bytes = read(8);
        const std::uint32_t group = number<quint16>(bytes.data());
        Element element{.tag = group << 16U | number<quint16>(&bytes[2]), .length = number<quint32>(&bytes[4])};
        const std::string type = bytes.substr(4, 2);
        const bool namesType = m_isExplicit.value_or(true) && group != itemGroup &&
                               std::ranges::all_of(type, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
        if (namesType) {
            const bool isLong = std::ranges::find(longTypes, type) != longTypes.end();
            element.length = isLong ? number<quint32>(read(4).data()) : number<quint16>(&bytes[6]);
            element.isSequence = type == "SQ";
        }
        if (!m_isExplicit && group != metaGroup) {
            m_isExplicit = namesType;
        }
        return m_file ? std::optional(element) : std::nullopt;
    }

    void pass(const Element& element) {
        m_itemCount += element.tag == itemTag ? 1 : 0;
        if (element.tag >> 16U == itemGroup && element.tag != itemTag) {
            m_inFragments = false;
            if (!m_ends.empty() && m_ends.back() == untilDelimiter) {
                m_ends.pop_back();
            }
        } else if (!m_inFragments &&
                   (element.isSequence || element.tag == itemTag || element.length == undefinedLength)) {
            enter(element);
        } else {
            skip(element.length);
        }
    }

    void enter(const Element& element) {
        constexpr std::size_t deepest = 256;
        if (m_ends.size() == deepest) {
            throw Error("its DICOM header is damaged: its sequences are nested too deeply");
        }
        m_ends.push_back(element.length == undefinedLength ? untilDelimiter : m_offset + element.length);
        m_inFragments = element.tag == pixelDataTag;
    }

    void skip(std::int64_t length) {
        if (std::cmp_greater(length, longestValueBytes())) {
            throw Error("its DICOM header is damaged: it announces more data than the file holds");
        }
        m_file.ignore(length);
        m_offset += length;
    }

    static constexpr std::int64_t untilDelimiter = std::numeric_limits<std::int64_t>::max();

    std::istream& m_file;
    std::int64_t m_offset;
    std::int64_t m_size;
    std::size_t m_itemCount = 0;
    std::optional<bool> m_isExplicit;
    bool m_isBigEndian = false;
    bool m_inFragments = false;       ///< Of compressed pixels, whose items hold no elements.
    std::vector<std::int64_t> m_ends; ///< Of the sequences and items that are open.
};

/// The rest of a stream, as far as it can be unpacked. It has neither gzip's wrapping nor zlib's.
std::string inflatedRest(std::istream& file) {
    std::string packed = (std::ostringstream() << file.rdbuf()).str();
    z_stream state{};
    if (inflateInit2(&state, -MAX_WBITS) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, int (*)(z_streamp)> owner(&state, inflateEnd);
    state.next_in = reinterpret_cast<Bytef*>(packed.data());
    state.avail_in = static_cast<uInt>(std::min<std::size_t>(packed.size(), std::numeric_limits<uInt>::max()));
    std::string bytes;
    std::array<char, 1U << 14U> piece{};
    for (int status = Z_OK; status == Z_OK; bytes.append(piece.data(), piece.size() - state.avail_out)) {
        state.next_out = reinterpret_cast<Bytef*>(piece.data());
        state.avail_out = piece.size();
        status = inflate(&state, Z_NO_FLUSH);
    }
    return bytes;
}

Extent checkDataSet(std::string bytes) {
    const std::int64_t size = std::ssize(bytes);
    std::istringstream stream(std::move(bytes));
    return ElementWalker(stream, 0, size).passDataSet(true);
}

} // namespace

Extent checkElements(std::istream& file, std::int64_t fileSize, bool withPixels) {
    std::array<char, 132> preamble{};
    file.read(preamble.data(), preamble.size());
    const std::int64_t start =
        std::string_view(preamble.data(), preamble.size()).ends_with("DICM") ? std::ssize(preamble) : 0;
    ElementWalker walk(file.seekg(start), start, fileSize);
    if (walk.passMetaGroup().starts_with("1.2.840.10008.1.2.1.99")) {
        return {.largestBlockBytes = checkDataSet(inflatedRest(file)).largestBlockBytes};
    }
    return walk.passDataSet(withPixels);
}

Extent checkItems(std::string_view bytes) {
    return checkDataSet(std::string(bytes));
}

} // namespace raysum::dicom
