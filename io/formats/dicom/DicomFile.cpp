#include "io/formats/dicom/DicomFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "io/formats/dicom/DicomValidator.h"
#include "io/formats/dicom/image/Mosaic.h"
#include "io/formats/dicom/image/NuclearMedicine.h"
#include "io/formats/dicom/image/Segments.h"
#include "io/formats/dicom/pixels/Palette.h"
#include "io/support/MessageText.h"
#include "io/support/bytes/Decompression.h"

#include <QStringList>
#include <QtEndian>

#include <gdcmExplicitImplicitDataElement.h>
#include <gdcmReader.h>
#include <gdcmTrace.h>
#include <gdcmVR16ExplicitDataElement.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <sstream>

namespace raysum::dicom {
namespace {

constexpr const char* damagedHeader = "its DICOM header is damaged or truncated";

std::string unpack(const Path& path) {
    constexpr std::size_t step = 1U << 20U;
    const auto stream = deflateStream(fileStream(path));
    std::string bytes;
    for (std::size_t size = 0; size == bytes.size(); size += step) {
        // A string that grows needs room for a copy of twice its size.
        if (size > step && size + step > bytes.capacity() && std::ssize(bytes) > freeMemoryBytes() / 3) {
            throw Error("it is too large to be read while it is gzipped; unpack it first");
        }
        bytes.resize(size + step);
        bytes.resize(size + stream->readUpTo(std::as_writable_bytes(std::span(bytes).subspan(size))));
    }
    stream->finish();
    return bytes;
}

/// The bytes of a file, unpacked if it is gzipped.
class FileContents {
public:
    explicit FileContents(const Path& path) : m_gzipped(isGzipFile(path)) {
        if (m_gzipped) {
            m_unpacked.str(unpack(path));
        } else {
            m_file = openForReading(path);
        }
        m_size = from(0).seekg(0, std::ios::end).tellg();
    }

    [[nodiscard]] bool gzipped() const { return m_gzipped; }
    [[nodiscard]] std::int64_t size() const { return m_size; }
    [[nodiscard]] std::string takeUnpacked() { return std::move(m_unpacked).str(); }

    std::istream& from(std::int64_t offset) {
        std::istream& stream = m_gzipped ? static_cast<std::istream&>(m_unpacked) : *m_file;
        stream.clear();
        return stream.seekg(offset);
    }

private:
    bool m_gzipped;
    std::unique_ptr<std::istream> m_file;
    std::istringstream m_unpacked;
    std::int64_t m_size = 0;
};

struct Header {
    Attributes attributes;
    gdcm::TransferSyntax syntax;
    std::int64_t end = 0; ///< Where reading stopped: at the value of the pixel data, if there are any.
};

void silenceGdcm() {
    static std::once_flag once;
    std::call_once(once, [] {
        gdcm::Trace::WarningOff();
        gdcm::Trace::ErrorOff();
    });
}

bool isDeflated(const gdcm::TransferSyntax& syntax) {
    return syntax == gdcm::TransferSyntax::DeflatedExplicitVRLittleEndian;
}

/// In the encoding that the validator has found, so that GDCM tries no other.
Header readMisstatedHeader(std::istream& stream, const DataSetLayout& layout) {
    const gdcm::Tag pixelData(static_cast<std::uint32_t>(Tag::PixelData));
    gdcm::DataSet dataSet;
    stream.seekg(layout.start);
    if (layout.encoding == VrEncoding::Mixed) {
        dataSet.ReadUpToTag<gdcm::ExplicitImplicitDataElement, gdcm::SwapperNoOp>(stream, pixelData, {pixelData});
    } else {
        dataSet.ReadUpToTag<gdcm::VR16ExplicitDataElement, gdcm::SwapperNoOp>(stream, pixelData, {pixelData});
    }
    return {Attributes(dataSet), gdcm::TransferSyntax::GetTSType(layout.transferSyntax.c_str()), stream.tellg()};
}

Header readStatedHeader(std::istream& stream, bool withPixels) {
    const gdcm::Tag pixelData(static_cast<std::uint32_t>(Tag::PixelData));
    gdcm::Reader reader;
    reader.SetStream(stream);
    if (!(withPixels ? reader.Read() : reader.ReadUpToTag(pixelData, {pixelData}))) {
        throw Error(damagedHeader);
    }
    const gdcm::File& file = reader.GetFile();
    return {Attributes(file.GetDataSet()), file.GetHeader().GetDataSetTransferSyntax(), stream.tellg()};
}

Header readHeader(FileContents& contents, bool withPixels) {
    const DataSetLayout layout = checkElements(contents.from(0), contents.size(), withPixels);
    Header header = layout.encoding == VrEncoding::AsStated ? readStatedHeader(contents.from(0), withPixels)
                                                            : readMisstatedHeader(contents.from(0), layout);
    // GDCM reads past pixel data that are implicit in an explicit data set.
    if (header.end < 0 || header.end >= contents.size()) {
        header.end = layout.pixelsStart.value_or(header.end);
    }
    return header;
}

SampleType sampleType(const Attributes& attributes) {
    using enum SampleType::Kind;
    if (!attributes.bytes(Tag::FloatPixelData).empty()) {
        return {Float, 4};
    }
    if (!attributes.bytes(Tag::DoubleFloatPixelData).empty()) {
        return {Float, 8};
    }
    const std::uint32_t bits = attributes.unsignedValue(Tag::BitsAllocated).value_or(0);
    if (bits == 1) {
        return {Unsigned, 1};
    }
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64) {
        throw Error(formatted("its pixels take {} each, which Raysum does not read", counted(bits, "bit")));
    }
    return {attributes.unsignedValue(Tag::PixelRepresentation) == 1U ? Signed : Unsigned, static_cast<int>(bits / 8)};
}

void readSampleFormat(const Header& header, PixelFormat& format) {
    const auto value = [&](Tag tag, int fallback) {
        return static_cast<int>(header.attributes.unsignedValue(tag).value_or(fallback));
    };
    format.sample = sampleType(header.attributes);
    const int bits = 8 * format.sample.bytes;
    const int stated = value(Tag::BitsStored, bits);
    format.bitsStored = stated > 0 && stated < bits ? stated : bits;
    format.highBit = value(Tag::HighBit, 0);
    if (format.highBit < format.bitsStored || format.highBit >= bits) {
        format.highBit = format.bitsStored - 1;
    }
    format.samplesPerPixel = value(Tag::SamplesPerPixel, 1);
    format.planar = value(Tag::PlanarConfiguration, 0) == 1;
    format.transferSyntax = header.syntax.IsValid() ? header.syntax.GetString() : "unknown";
    format.order = header.syntax == gdcm::TransferSyntax::ExplicitVRBigEndian ? std::endian::big : std::endian::little;
    format.singleBits = value(Tag::BitsAllocated, 0) == 1;
    // The palette of a label map only suggests how to show its segments.
    if (format.photometric == "PALETTE COLOR" && header.attributes.text(Tag::SegmentationType).isEmpty()) {
        format.sample.kind = SampleType::Kind::Unsigned;
        format.palette = readPalette(header.attributes, bits);
    }
    if (format.samplesPerPixel != 1 && (format.samplesPerPixel != 3 || format.singleBits)) {
        throw Error(formatted("its colours are stored as {}, which Raysum does not read",
                              quoted(QString::fromStdString(format.photometric))));
    }
}

/// The length of the pixel data, which ends the element's header just before `offset`.
std::uint32_t statedPixelLength(FileContents& contents, const PixelData& pixels, std::int64_t offset) {
    std::string bytes(12, '\0');
    contents.from(offset - std::ssize(bytes)).read(bytes.data(), std::ssize(bytes));
    const bool big = pixels.format.order == std::endian::big;
    const std::string_view tag(big ? "\x7f\xe0\x00\x10" : "\xe0\x7f\x10\x00", 4);
    if (bytes.substr(0, 4) != tag && bytes.substr(4, 4) != tag) {
        throw Error("it is truncated, or was saved without its pixel data");
    }
    return big ? qFromBigEndian<std::uint32_t>(&bytes[8]) : qFromLittleEndian<std::uint32_t>(&bytes[8]);
}

void locateImages(FileContents& contents, const Header& header, std::int64_t imageCount, PixelData& pixels) {
    const bool isFloat = pixels.format.sample.kind == SampleType::Kind::Float;
    // Big-endian files may swap pairs of small pixels as if they were words, which GDCM undoes.
    const bool swapsPairs = pixels.format.order == std::endian::big && pixels.format.sample.bytes == 1;
    if (isFloat || swapsPairs || isDeflated(header.syntax)) {
        const Tag floatTag = pixels.format.sample.bytes == 4 ? Tag::FloatPixelData : Tag::DoubleFloatPixelData;
        pixels.held =
            isFloat ? header.attributes.bytes(floatTag) : readHeader(contents, true).attributes.bytes(Tag::PixelData);
        pixels.format.order = std::endian::native;
        locatePlainImages(pixels, {0, std::ssize(pixels.held)}, imageCount);
        return;
    }
    constexpr std::uint32_t undefinedLength = 0xffff'ffff;
    const std::int64_t length = statedPixelLength(contents, pixels, header.end);
    const std::int64_t present = contents.size() - header.end;
    if (length == undefinedLength) {
        locateCompressedImages(pixels, contents.from(header.end), {header.end, present}, imageCount);
    } else {
        locatePlainImages(pixels, {header.end, std::min(length, present)}, imageCount);
    }
    // Else each image would unpack all those before it.
    if (contents.gzipped() && imageCount > 1) {
        pixels.held = contents.takeUnpacked();
    }
}

/// By the families of SOP classes: waveforms, presentation states, raw data, reports, documents and radiotherapy.
bool isOtherThanImage(const Attributes& attributes) {
    const QString prefix = "1.2.840.10008.5.1.4.1.1.";
    const QString uid = attributes.text(Tag::SopClassUid);
    const QString family = uid.mid(prefix.size()).section('.', 0, 0);
    return (uid.startsWith(prefix) && QStringList{"9", "11", "66", "88", "104"}.contains(family)) ||
           QStringList{"SR", "PR", "KO", "DOC", "RTSTRUCT", "RTPLAN", "RTRECORD"}.contains(
               attributes.text(Tag::Modality));
}

DicomFile describeFile(const Path& path) {
    FileContents contents(path);
    const Header header = readHeader(contents, false);
    const Attributes& attributes = header.attributes;
    DicomFile file{.pixels = {.path = path, .gzipped = contents.gzipped()},
                   .seriesUid = attributes.text(Tag::SeriesInstanceUid),
                   .instanceUid = attributes.text(Tag::SopInstanceUid),
                   .modality = attributes.text(Tag::Modality),
                   .description = attributes.localText(Tag::SeriesDescription, attributes),
                   .seriesNumber = attributes.number(Tag::SeriesNumber).value_or(0),
                   .isLocaliser = attributes.text(Tag::ImageType).contains("LOCALIZER"),
                   .isSegmentation = !attributes.text(Tag::SegmentationType).isEmpty(),
                   .segments = readSegments(attributes)};
    PixelFormat& format = file.pixels.format;
    format.columns = attributes.unsignedValue(Tag::Columns).value_or(0) & 0xffffU;
    format.rows = attributes.unsignedValue(Tag::Rows).value_or(0) & 0xffffU;
    format.photometric = attributes.text(Tag::PhotometricInterpretation).toStdString();
    if (format.columns == 0 || format.rows == 0) {
        if (isOtherThanImage(attributes)) {
            throw NotAnImage(formatted("it is a DICOM file without an image, of the kind {}", quoted(file.modality)));
        }
        throw Error("it is a DICOM file without an image, or is truncated");
    }
    const auto imageCount =
        static_cast<std::int64_t>(std::clamp(attributes.number(Tag::NumberOfFrames).value_or(1), 1.0, 1e12));
    try {
        readSampleFormat(header, format);
        locateImages(contents, header, imageCount, file.pixels);
    } catch (const Error& error) {
        file.error = error.what();
    }
    file.images = describeImages(attributes, file.error ? 1 : imageCount);
    file.columns = format.columns;
    file.rows = format.rows;
    // A label map may call its background padding, but a mask needs those zeros.
    file.padding = format.isColor() || file.isSegmentation ? std::nullopt : readPadding(attributes);
    applyFrameVectors(attributes, file);
    unpackMosaic(attributes, file);
    return file;
}

/// Whether a file starts with little-endian elements in rising order, the first a short one of the group 2 or 8.
bool startsWithElements(std::string_view start) {
    constexpr int enough = 4;
    std::int64_t previous = -1;
    for (int index = 0; index < enough && start.size() >= 8; ++index) {
        const auto word = [&](std::size_t at) -> std::int64_t { return qFromLittleEndian<std::uint16_t>(&start[at]); };
        const std::int64_t tag = word(0) << 16U | word(2);
        const QLatin1StringView vr(start.substr(4, 2));
        const bool isExplicit = std::ranges::all_of(vr, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
        const std::int64_t length = isExplicit ? word(6) : word(4) + (word(6) << 16U);
        const bool isFirst = (word(0) == 2 || word(0) == 8) && word(2) <= 0x20 && length <= 256 &&
                             (isExplicit ? QStringList{"UL", "OB", "CS", "UI"}.contains(vr) : length > 0);
        if (tag <= previous || (index == 0 && !isFirst)) {
            return false;
        }
        // A sequence, or an explicit VR whose length takes a field of its own.
        if (length == 0xffff'ffff || vr == "OB" || vr == "SQ" || vr == "UN") {
            break;
        }
        if (length > 0xffff || word(0) > 0x28) {
            return false;
        }
        previous = tag;
        start.remove_prefix(std::min<std::size_t>(8 + length, start.size()));
    }
    return true;
}

} // namespace

bool startsAsDicom(std::string_view start) {
    constexpr std::size_t preambleBytes = 128;
    if (start.size() < preambleBytes + 4) {
        return false;
    }
    // The preamble may hold anything. The group that follows keeps out files whose text or voxels spell the word.
    using namespace std::string_view_literals;
    const std::string_view group = start.substr(preambleBytes + 4, 2);
    const bool isMarked =
        start.substr(preambleBytes, 4) == "DICM" &&
        (group.size() < 2 || std::ranges::count(std::array{"\2\0"sv, "\0\2"sv, "\10\0"sv, "\0\10"sv}, group) > 0);
    return isMarked || startsWithElements(start);
}

DicomFile readFile(const Path& path) {
    silenceGdcm();
    try {
        return describeFile(path);
    } catch (const Error&) {
        throw;
    } catch (...) {
        // GDCM throws strings as well as exceptions, and none is fit for a user.
        throw Error(damagedHeader);
    }
}

} // namespace raysum::dicom
