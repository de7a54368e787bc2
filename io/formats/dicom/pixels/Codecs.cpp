#include "io/formats/dicom/pixels/Codecs.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/dicom/pixels/DicomJpeg.h"
#include "io/support/MessageText.h"

#include <gdcmImage.h>
#include <gdcmJPEGCodec.h>
#include <gdcmJPEGLSCodec.h>
#include <gdcmRLECodec.h>
#include <gdcmSequenceOfFragments.h>

#include <sstream>

namespace raysum::dicom {
namespace {

void describe(const PixelFormat& format, gdcm::Image& image) {
    image.SetNumberOfDimensions(2);
    image.SetColumns(format.columns);
    image.SetRows(format.rows);
    image.SetPixelFormat(gdcm::PixelFormat(format.samplesPerPixel, 8 * format.sample.bytes, format.bitsStored,
                                           format.bitsStored - 1,
                                           format.sample.kind == SampleType::Kind::Signed ? 1 : 0));
    image.SetPhotometricInterpretation(format.samplesPerPixel == 1
                                           ? gdcm::PhotometricInterpretation::MONOCHROME2
                                           : gdcm::PhotometricInterpretation::GetPIType(format.photometric.c_str()));
    image.SetTransferSyntax(gdcm::TransferSyntax::GetTSType(format.transferSyntax.c_str()));
}

void attach(const std::string& encoded, gdcm::Image& image) {
    gdcm::Fragment fragment;
    fragment.SetByteValue(encoded.data(), static_cast<std::uint32_t>(encoded.size()));
    const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = gdcm::SequenceOfFragments::New();
    fragments->AddFragment(fragment);
    image.GetDataElement().SetValue(*fragments);
    image.GetDataElement().SetVLToUndefined();
}

/// Whether the compressed data have another size. GDCM would decode past the buffer.
bool contradictsHeader(const std::string& encoded, const gdcm::Image& image) {
    gdcm::JPEGCodec codec;
    codec.SetPixelFormat(image.GetPixelFormat());
    std::istringstream stream(encoded);
    gdcm::TransferSyntax found;
    return codec.GetHeaderInfo(stream, found) &&
           (codec.GetDimensions()[0] != image.GetColumns() || codec.GetDimensions()[1] != image.GetRows() ||
            codec.GetPixelFormat().GetPixelSize() != image.GetPixelFormat().GetPixelSize());
}

/// By their first bytes, since the transfer syntaxes of JPEG 2000 are many, and some files name the wrong one.
bool isJpeg2000(std::string_view encoded) {
    return encoded.starts_with("\xff\x4f\xff\x51") || encoded.substr(0, 8).ends_with("jP  ");
}

bool decodeFaultyJpeg(const std::string& encoded, const PixelFormat& format, std::span<std::byte> samples) {
    try {
        gdcm::Image image;
        describe(format, image);
        attach(encoded, image);
        if (contradictsHeader(encoded, image)) {
            return false;
        }
        return image.GetBufferLength() == samples.size() && image.GetBuffer(reinterpret_cast<char*>(samples.data())) &&
               image.GetBufferLength() == samples.size();
    } catch (...) {
        // GDCM throws strings as well as exceptions, and their texts would not help a user.
        return false;
    }
}

} // namespace

void decompress(const std::string& encoded, const PixelFormat& format, std::span<std::byte> samples) {
    const gdcm::TransferSyntax syntax = gdcm::TransferSyntax::GetTSType(format.transferSyntax.c_str());
    if (isJpeg2000(encoded) || format.transferSyntax.starts_with("1.2.840.10008.1.2.4.9")) {
        decodeJpeg2000(encoded, format, samples);
    } else if (gdcm::RLECodec().CanDecode(syntax)) {
        decodeRle(encoded, format, samples);
    } else if (gdcm::JPEGLSCodec().CanDecode(syntax)) {
        decodeJpegLs(encoded, format, samples);
    } else if (!gdcm::JPEGCodec().CanDecode(syntax)) {
        throw Error(formatted("it is compressed in a way that Raysum does not read (transfer syntax {})",
                              quoted(QString::fromStdString(format.transferSyntax))));
    } else if (!decodeJpeg(encoded, format, samples) && !decodeFaultyJpeg(encoded, format, samples)) {
        throw Error(damagedPixels);
    }
}

} // namespace raysum::dicom
