#include "io/formats/dicom/Codecs.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "io/reading/Wording.h"

#include <gdcmImage.h>
#include <gdcmJPEG2000Codec.h>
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

void attach(const std::string& packed, gdcm::Image& image) {
    gdcm::Fragment fragment;
    fragment.SetByteValue(packed.data(), static_cast<std::uint32_t>(packed.size()));
    const gdcm::SmartPointer<gdcm::SequenceOfFragments> fragments = gdcm::SequenceOfFragments::New();
    fragments->AddFragment(fragment);
    image.GetDataElement().SetValue(*fragments);
    image.GetDataElement().SetVLToUndefined();
}

/// Whether `Codec` is the image's, and finds another size in the compressed data. GDCM would decode past the buffer.
template <typename Codec>
bool contradictsHeader(const std::string& packed, const gdcm::Image& image) {
    Codec codec;
    if (!codec.CanDecode(image.GetTransferSyntax())) {
        return false;
    }
    codec.SetPixelFormat(image.GetPixelFormat());
    std::istringstream stream(packed);
    gdcm::TransferSyntax found;
    return codec.GetHeaderInfo(stream, found) &&
           (codec.GetDimensions()[0] != image.GetColumns() || codec.GetDimensions()[1] != image.GetRows() ||
            codec.GetPixelFormat().GetPixelSize() != image.GetPixelFormat().GetPixelSize());
}

bool hasCodec(const gdcm::TransferSyntax& syntax) {
    return gdcm::RLECodec().CanDecode(syntax) || gdcm::JPEGCodec().CanDecode(syntax) ||
           gdcm::JPEGLSCodec().CanDecode(syntax) || gdcm::JPEG2000Codec().CanDecode(syntax);
}

bool tryToDecompress(const std::string& packed, const PixelFormat& format, std::span<std::byte> samples) {
    try {
        gdcm::Image image;
        describe(format, image);
        attach(packed, image);
        if (contradictsHeader<gdcm::JPEGCodec>(packed, image) || contradictsHeader<gdcm::JPEGLSCodec>(packed, image) ||
            contradictsHeader<gdcm::JPEG2000Codec>(packed, image)) {
            return false;
        }
        return image.GetBufferLength() == samples.size() && image.GetBuffer(reinterpret_cast<char*>(samples.data())) &&
               image.GetBufferLength() == samples.size();
    } catch (...) {
        // GDCM throws strings as well as exceptions, and none is fit for a user.
        return false;
    }
}

} // namespace

void decompress(const std::string& packed, const PixelFormat& format, std::span<std::byte> samples) {
    if (!hasCodec(gdcm::TransferSyntax::GetTSType(format.transferSyntax.c_str()))) {
        throw Error(formatted("it is compressed in a way that Raysum does not read (transfer syntax {})",
                              quoted(QString::fromStdString(format.transferSyntax))));
    }
    if (!tryToDecompress(packed, format, samples)) {
        throw Error("its compressed pixel data are damaged, or do not fit its header");
    }
}

} // namespace raysum::dicom
