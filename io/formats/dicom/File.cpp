#include "io/formats/dicom/File.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "io/formats/dicom/ElementLengths.h"
#include "io/reading/Wording.h"

#include <QStringList>
#include <QtEndian>

#include <gdcmReader.h>
#include <gdcmTrace.h>

#include <algorithm>
#include <mutex>

namespace raysum::dicom {
namespace {

constexpr const char* damagedHeader = "its DICOM header is damaged or truncated";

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

Header readHeader(const Path& path, bool withPixels) {
    const gdcm::Tag pixelData(static_cast<std::uint32_t>(Tag::PixelData));
    std::ifstream stream = openForReading(path);
    gdcm::Reader reader;
    reader.SetStream(stream);
    if (!(withPixels ? reader.Read() : reader.ReadUpToTag(pixelData, {pixelData}))) {
        throw Error(damagedHeader);
    }
    const gdcm::File& file = reader.GetFile();
    return {Attributes(file.GetDataSet()), file.GetHeader().GetDataSetTransferSyntax(), stream.tellg()};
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
    if ((format.samplesPerPixel != 1 && format.samplesPerPixel != 3) || format.photometric == "PALETTE COLOR") {
        throw Error(formatted("its colours are stored as {}, which Raysum does not read",
                              quoted(QString::fromStdString(format.photometric))));
    }
}

/// The length of the pixel data, which ends the element's header just before `offset`.
std::uint32_t statedPixelLength(const PixelData& pixels, std::int64_t offset) {
    std::string bytes(12, '\0');
    openForReading(pixels.path).seekg(offset - std::ssize(bytes)).read(bytes.data(), std::ssize(bytes));
    const bool big = pixels.format.order == std::endian::big;
    const std::string_view tag(big ? "\x7f\xe0\x00\x10" : "\xe0\x7f\x10\x00", 4);
    if (bytes.substr(0, 4) != tag && bytes.substr(4, 4) != tag) {
        throw Error("it is truncated, or was saved without its pixel data");
    }
    return big ? qFromBigEndian<std::uint32_t>(&bytes[8]) : qFromLittleEndian<std::uint32_t>(&bytes[8]);
}

void locateImages(const Header& header, std::int64_t imageCount, PixelData& pixels) {
    const bool isFloat = pixels.format.sample.kind == SampleType::Kind::Float;
    if (isFloat || isDeflated(header.syntax)) {
        const Tag floatTag = pixels.format.sample.bytes == 4 ? Tag::FloatPixelData : Tag::DoubleFloatPixelData;
        pixels.held = isFloat ? header.attributes.bytes(floatTag)
                              : readHeader(pixels.path, true).attributes.bytes(Tag::PixelData);
        pixels.format.order = std::endian::native;
        locatePlainImages(pixels, {0, std::ssize(pixels.held)}, imageCount);
        return;
    }
    constexpr std::uint32_t undefinedLength = 0xffff'ffff;
    const std::int64_t length = statedPixelLength(pixels, header.end);
    if (length == undefinedLength) {
        locateCompressedImages(pixels, header.end, imageCount);
    } else {
        const std::int64_t present = static_cast<std::int64_t>(file_size(pixels.path)) - header.end;
        locatePlainImages(pixels, {header.end, std::min(length, present)}, imageCount);
    }
}

std::vector<std::string> warningsAbout(const Attributes& attributes) {
    std::vector<std::string> warnings;
    if (attributes.text(Tag::ImageType).contains("MOSAIC")) {
        warnings.emplace_back("each image is a mosaic of slices, which is not taken apart");
    }
    if (!attributes.items(Tag::ModalityLutSequence).empty()) {
        warnings.emplace_back("its modality lookup table is not applied: values are as stored");
    }
    return warnings;
}

File describeFile(const Path& path) {
    if (hasImpossibleLength(path)) {
        throw Error("its DICOM header is damaged: it announces more data than the file holds");
    }
    const Header header = readHeader(path, false);
    const Attributes& attributes = header.attributes;
    File file{.pixels = {.path = path},
              .seriesUid = attributes.text(Tag::SeriesInstanceUid),
              .instanceUid = attributes.text(Tag::SopInstanceUid),
              .modality = attributes.text(Tag::Modality),
              .description = attributes.text(Tag::SeriesDescription),
              .seriesNumber = attributes.number(Tag::SeriesNumber).value_or(0),
              .warnings = warningsAbout(attributes)};
    PixelFormat& format = file.pixels.format;
    format.columns = attributes.unsignedValue(Tag::Columns).value_or(0) & 0xffffU;
    format.rows = attributes.unsignedValue(Tag::Rows).value_or(0) & 0xffffU;
    format.photometric = attributes.text(Tag::PhotometricInterpretation).toStdString();
    if (format.columns == 0 || format.rows == 0) {
        throw Error("it is a DICOM file without an image, or is truncated");
    }
    const auto imageCount =
        static_cast<std::int64_t>(std::clamp(attributes.number(Tag::NumberOfFrames).value_or(1), 1.0, 1e12));
    try {
        readSampleFormat(header, format);
        locateImages(header, imageCount, file.pixels);
    } catch (const Error& error) {
        file.fault = error.what();
    }
    file.images = describeImages(attributes, file.fault ? 1 : imageCount);
    return file;
}

} // namespace

bool startsAsDicom(std::string_view start) {
    if (start.size() < signatureBytes) {
        return false;
    }
    // Without a preamble a file starts with a short element of the group 2 or 8, in little-endian order.
    const auto word = [&](std::size_t index) { return qFromLittleEndian<std::uint16_t>(&start[2 * index]); };
    const bool explicitType = QStringList{"UL", "OB", "CS", "UI"}.contains(QLatin1StringView(start.substr(4, 2)));
    const bool implicitLength = word(2) > 0 && word(2) <= 256 && word(3) == 0;
    return start.substr(128, 4) == "DICM" ||
           ((word(0) == 2 || word(0) == 8) && word(1) <= 0x20 && (explicitType || implicitLength));
}

File readFile(const Path& path) {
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
