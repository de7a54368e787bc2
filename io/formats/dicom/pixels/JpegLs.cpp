// Straight through ITK's copy of CharLS: GDCM cannot mend its thresholds, and leaves colours in planes.

#include "core/Error.h"
#include "core/image/Array.h"
#include "io/formats/dicom/pixels/Codecs.h"

#include <gdcmcharls/charls.h>

#include <algorithm>

namespace raysum::dicom {
namespace {

/// Below 8 bits this version of CharLS has other defaults than the standard (ITU-T T.87, C.2.4.1.1.1).
/// Thresholds that the stream states still replace these.
JlsParameters withStandardThresholds(JlsParameters parameters) {
    if (parameters.bitsPerSample < 8) {
        const int largest = (1 << parameters.bitsPerSample) - 1;
        const int factor = 256 / (largest + 1);
        const int error = parameters.allowedLossyError;
        const auto within = [=](int value, int least) { return value < least || value > largest ? least : value; };
        JlsCustomParameters& custom = parameters.custom;
        custom.T1 = within(std::max(2, 3 / factor + 3 * error), error + 1);
        custom.T2 = within(std::max(3, 7 / factor + 5 * error), custom.T1);
        custom.T3 = within(std::max(4, 21 / factor + 7 * error), custom.T2);
    }
    return parameters;
}

template <typename From, typename To>
void storeDecoded(std::span<const From> decoded, const JlsParameters& parameters, To* samples) {
    const std::size_t planes = parameters.interleaveMode == charls::InterleaveMode::None ? parameters.components : 1;
    const std::size_t count = decoded.size() / planes;
    // JPEG-LS knows no sign, so the highest bit that it holds is the sign.
    const int signBit = std::is_signed_v<To> ? 1 << (parameters.bitsPerSample - 1) : 0;
    for (std::size_t plane = 0; plane < planes; ++plane) {
        for (std::size_t index = 0; index < count; ++index) {
            samples[index * planes + plane] = static_cast<To>((decoded[plane * count + index] ^ signBit) - signBit);
        }
    }
}

} // namespace

void decodeJpegLs(std::string_view encoded, const PixelFormat& format, std::span<std::byte> samples) {
    JlsParameters stated{};
    if (JpegLsReadHeader(encoded.data(), encoded.size(), &stated, nullptr) != charls::ApiResult::OK ||
        stated.width != format.columns || stated.height != format.rows || stated.components != format.samplesPerPixel ||
        stated.bitsPerSample < 2 || stated.bitsPerSample > std::min(16, 8 * format.sample.bytes)) {
        throw Error(damagedPixels);
    }
    const bool wide = stated.bitsPerSample > 8;
    Array decoded({format.rows, format.columns, format.samplesPerPixel}, wide ? ScalarType::UInt16 : ScalarType::UInt8);
    const auto decode = [&](JlsParameters parameters) {
        return JpegLsDecode(decoded.bytes(), decoded.byteCount(), encoded.data(), encoded.size(), &parameters,
                            nullptr) == charls::ApiResult::OK;
    };
    // Old versions of CharLS also wrote files with their own defaults.
    if (!decode(withStandardThresholds(stated)) && !decode(stated)) {
        throw Error(damagedPixels);
    }
    visitVoxelType(format.sample.voxelType(), [&]<typename T>(T) {
        if (wide) {
            storeDecoded<std::uint16_t>(decoded.as<std::uint16_t>(), stated, reinterpret_cast<T*>(samples.data()));
        } else {
            storeDecoded<std::uint8_t>(decoded.as<std::uint8_t>(), stated, reinterpret_cast<T*>(samples.data()));
        }
    });
}

} // namespace raysum::dicom
