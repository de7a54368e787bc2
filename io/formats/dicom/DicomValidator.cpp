#include "io/formats/dicom/DicomValidator.h"

#include "core/Error.h"
#include "io/formats/dicom/Attributes.h"

#include <QtEndian>

#include <gdcmTransferSyntax.h>
#include <gdcmVR.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <limits>
#include <sstream>
#include <utility>
#include <vector>

namespace raysum::dicom {
namespace {

constexpr std::uint32_t undefinedLength = 0xffff'ffff;
constexpr std::uint32_t metaGroup = 2;
constexpr std::uint32_t itemTag = 0xfffe'e000;
constexpr std::uint32_t itemDelimiterTag = 0xfffe'e00d;
constexpr std::uint32_t sequenceDelimiterTag = 0xfffe'e0dd;
constexpr std::uint32_t transferSyntaxTag = 0x0002'0010;
constexpr auto pixelDataTag = static_cast<std::uint32_t>(Tag::PixelData);

struct Element {
    std::uint32_t tag = 0;
    std::uint32_t length = 0;
    gdcm::VR::VRType vr = gdcm::VR::INVALID;

    [[nodiscard]] bool isDelimiter() const { return tag == itemDelimiterTag || tag == sequenceDelimiterTag; }
};

/// A sequence or an item.
struct Container {
    std::int64_t end = 0;
    bool isItem = false;
};

class ElementWalker {
public:
    /// `file` is at `offset`, and has `size` bytes in all.
    /// `ifVrIsInvalid` says how to read such an element in an explicit data set.
    ElementWalker(std::istream& file, std::int64_t offset, std::int64_t size,
                  VrEncoding ifVrIsInvalid = VrEncoding::Mixed)
        : m_file(file), m_offset(offset), m_size(size), m_ifVrIsInvalid(ifVrIsInvalid) {}

    [[nodiscard]] const DataSetLayout& layout() const { return m_layout; }
    [[nodiscard]] bool isBigEndian() const { return m_isBigEndian; }

    /// Goes through the first group, which says how the others are encoded.
    void passMetaGroup() {
        std::string& syntax = m_layout.transferSyntax;
        followFirstVr();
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
        const gdcm::TransferSyntax stated = gdcm::TransferSyntax::GetTSType(syntax.c_str());
        m_isExplicit = stated.IsValid() && stated.IsExplicit() ? std::optional(true) : std::nullopt;
        m_isBigEndian = syntax.starts_with("1.2.840.10008.1.2.2");
        m_layout.start = m_offset;
        m_layout.encoding = VrEncoding::AsStated;
    }

    /// Returns whether the elements lead to the pixel data or exactly to the end of the file.
    bool passDataSet(bool withPixels) {
        bool atEnd = false;
        while (const std::optional<Element> element = next()) {
            limitRunOfZeros(*element);
            if (element->tag == pixelDataTag && element->length > 0 && m_open.empty() && !m_layout.pixelsStart) {
                m_layout.pixelsStart = m_offset;
            }
            // GDCM reads implicit pixel data of a mixed data set even when it is told to stop before them.
            const bool stops = m_layout.pixelsStart && !withPixels;
            if (!stops || m_layout.encoding == VrEncoding::Mixed) {
                pass(*element);
            }
            if (stops && m_open.empty()) {
                break;
            }
            atEnd = m_offset == m_size;
        }
        return m_layout.pixelsStart || atEnd;
    }

private:
    /// GDCM reads all of the first group as implicit unless its first element has a VR that it knows.
    void followFirstVr() {
        const std::int64_t start = m_offset;
        const std::string bytes = read(6);
        const std::string vr = bytes.substr(4);
        if (m_file && number<quint16>(bytes.data()) == metaGroup && !gdcm::VR::IsValid(vr.c_str())) {
            if (gdcm::VR::GetVRTypeFromFile(vr.c_str()) != gdcm::VR::INVALID) {
                throw Error("its DICOM header is damaged: its first element has an unknown VR");
            }
            m_isExplicit = false;
        }
        m_file.clear();
        m_file.seekg(m_offset = start);
    }

    /// Zeros read as empty (0000,0000) elements, which GDCM would parse one by one. Some files are padded with them
    /// after their pixels, or to the end of a block.
    void limitRunOfZeros(const Element& element) {
        constexpr std::int64_t longestRun = 1 << 16;
        m_reachedPixels = m_reachedPixels || (m_open.empty() && element.tag >> 16U == pixelDataTag >> 16U);
        m_emptyRun = element.tag == 0 && element.length == 0 ? m_emptyRun + 1 : 0;
        if (m_emptyRun > longestRun && !m_reachedPixels) {
            throw Error("its DICOM header is damaged: it has a long run of zeros in place of elements");
        }
    }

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

    std::optional<Element> next() {
        m_open.erase(std::ranges::find_if(m_open, [&](const Container& open) { return open.end <= m_offset; }),
                     m_open.end());
        m_implicitDepth = m_implicitDepth <= m_open.size() ? m_implicitDepth : 0;
        const std::string bytes = read(8);
        const std::uint32_t group = number<quint16>(bytes.data());
        Element element{.tag = group << 16U | number<quint16>(&bytes[2]), .length = number<quint32>(&bytes[4])};
        const bool hasNoVr = element.tag == itemTag || element.isDelimiter();
        if (m_file && !hasNoVr && m_isExplicit.value_or(true)) {
            readVrAndLength(bytes, element);
        }
        if (!m_isExplicit && group != metaGroup) {
            m_isExplicit = element.vr != gdcm::VR::INVALID;
        }
        return m_file ? std::optional(element) : std::nullopt;
    }

    void readVrAndLength(const std::string& bytes, Element& element) {
        const std::string vr = bytes.substr(4, 2);
        // The items of a UN sequence should be implicit, but some writers make them explicit.
        const bool needsVr = m_isExplicit.has_value() && m_implicitDepth == 0;
        element.vr = gdcm::VR::GetVRTypeFromFile(vr.c_str());
        // GDCM takes any other two printable letters for UN, but in an implicit element they are a part of the length.
        if (!needsVr && element.tag >> 16U != metaGroup && element.vr == gdcm::VR::UN && vr != "UN") {
            element.vr = gdcm::VR::INVALID;
        }
        const bool isValid = element.vr != gdcm::VR::INVALID;
        if (needsVr && !isValid) {
            m_layout.encoding = m_ifVrIsInvalid;
        }
        if (isValid || (needsVr && m_ifVrIsInvalid == VrEncoding::Blank)) {
            const bool isLong = isValid ? gdcm::VR::GetLength(element.vr) == 4 : element.tag == pixelDataTag;
            element.length = isLong ? number<quint32>(read(4).data()) : number<quint16>(&bytes[6]);
        }
    }

    void pass(const Element& element) {
        if (element.isDelimiter()) {
            m_inFragments = false;
            close(element);
        } else if (!m_inFragments &&
                   (element.vr == gdcm::VR::SQ || element.tag == itemTag || element.length == undefinedLength)) {
            enter(element);
        } else {
            skip(element.length);
        }
        m_afterEmptySequence = element.vr == gdcm::VR::SQ && element.length == 0;
    }

    void close(const Element& delimiter) {
        const auto innermostEndsHere = [&] { return !m_open.empty() && m_open.back().end == untilDelimiter; };
        // Some writers leave out the delimiter of the last item.
        if (delimiter.tag == sequenceDelimiterTag && innermostEndsHere() && m_open.back().isItem) {
            m_open.pop_back();
        }
        if (innermostEndsHere()) {
            m_open.pop_back();
        }
    }

    /// GDCM mends an item whose length is too large. After any other item outside a sequence it tries other encodings.
    [[nodiscard]] bool mayStartItem() const {
        if (m_open.empty()) {
            return m_layout.start == 0;
        }
        return !m_open.back().isItem || (m_open.back().end != untilDelimiter && !m_afterEmptySequence);
    }

    void enter(const Element& element) {
        if (element.tag == itemTag && !mayStartItem()) {
            throw Error("its DICOM header is damaged: it has an item outside a sequence");
        }
        constexpr std::size_t deepest = 256;
        if (m_open.size() == deepest) {
            throw Error("its DICOM header is damaged: its sequences are nested too deeply");
        }
        m_open.push_back(
            {element.length == undefinedLength ? untilDelimiter : m_offset + element.length, element.tag == itemTag});
        m_inFragments = element.tag == pixelDataTag;
        if (m_implicitDepth == 0 && element.tag != itemTag && element.vr != gdcm::VR::SQ) {
            m_implicitDepth = m_open.size();
        }
    }

    void skip(std::int64_t length) {
        // GDCM mends some small errors in lengths, so those are left to it.
        if (length > m_size + (16 << 20)) {
            throw Error("its DICOM header is damaged: it announces more data than the file holds");
        }
        m_file.ignore(length);
        m_offset += length;
    }

    static constexpr std::int64_t untilDelimiter = std::numeric_limits<std::int64_t>::max();

    std::istream& m_file;
    std::int64_t m_offset;
    std::int64_t m_size;
    VrEncoding m_ifVrIsInvalid;
    DataSetLayout m_layout;
    std::optional<bool> m_isExplicit;
    bool m_isBigEndian = false;
    bool m_afterEmptySequence = false;
    bool m_reachedPixels = false; ///< Of any kind: floats have a tag of their own.
    std::int64_t m_emptyRun = 0;
    bool m_inFragments = false;      ///< Of compressed pixels, whose items hold no elements.
    std::vector<Container> m_open;   ///< The innermost last.
    std::size_t m_implicitDepth = 0; ///< Of the outermost open sequence that is not of the VR SQ; 0 without one.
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

void checkDataSet(std::string bytes) {
    const std::int64_t size = std::ssize(bytes);
    std::istringstream stream(std::move(bytes));
    ElementWalker(stream, 0, size).passDataSet(true);
}

} // namespace

DataSetLayout checkElements(std::istream& file, std::int64_t fileSize, bool withPixels) {
    std::array<char, 132> preamble{};
    file.read(preamble.data(), preamble.size());
    const std::int64_t start =
        std::string_view(preamble.data(), preamble.size()).ends_with("DICM") ? std::ssize(preamble) : 0;
    for (const VrEncoding encoding : {VrEncoding::Mixed, VrEncoding::Blank}) {
        ElementWalker walker(file.seekg(start), start, fileSize, encoding);
        walker.passMetaGroup();
        if (walker.layout().transferSyntax.starts_with("1.2.840.10008.1.2.1.99")) {
            checkDataSet(inflatedRest(file));
            return walker.layout();
        }
        const bool fits = walker.passDataSet(withPixels);
        if (walker.layout().encoding == VrEncoding::AsStated || (fits && !walker.isBigEndian())) {
            return walker.layout();
        }
        file.clear();
    }
    throw Error("its DICOM header is damaged or truncated: its elements do not fit its transfer syntax");
}

void checkItems(std::string_view bytes) {
    checkDataSet(std::string(bytes));
}

} // namespace raysum::dicom
