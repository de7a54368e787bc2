// Through OpenJPEG: GDCM's copy of it is older, and prints its warnings.

#include "core/Error.h"
#include "io/formats/dicom/pixels/DicomJpeg.h"

// With its folder, since ITK has a header of the same name.
#include <openjpeg-2.5/openjpeg.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace raysum::dicom {
namespace {

struct Source {
    std::string_view bytes;
    std::size_t position = 0;
};

template <typename T, auto Destroy>
using Owner = std::unique_ptr<T, decltype([](T* object) { Destroy(object); })>;

OPJ_SIZE_T readBytes(void* target, OPJ_SIZE_T wanted, void* data) {
    Source& source = *static_cast<Source*>(data);
    const std::size_t count = source.bytes.copy(static_cast<char*>(target), wanted, source.position);
    source.position += count;
    return count > 0 ? count : static_cast<OPJ_SIZE_T>(-1);
}

OPJ_BOOL seekTo(OPJ_OFF_T position, void* data) {
    Source& source = *static_cast<Source*>(data);
    if (position < 0 || position > std::ssize(source.bytes)) {
        return OPJ_FALSE;
    }
    source.position = position;
    return OPJ_TRUE;
}

OPJ_OFF_T skipBytes(OPJ_OFF_T count, void* data) {
    return seekTo(static_cast<OPJ_OFF_T>(static_cast<Source*>(data)->position) + count, data) == OPJ_TRUE ? count : -1;
}

void require(bool isValid) {
    if (!isValid) {
        throw Error(damagedPixels);
    }
}

bool fits(const opj_image_t& image, const PixelFormat& format) {
    return std::cmp_equal(image.numcomps, format.samplesPerPixel) && format.sample.bytes <= 4 &&
           std::ranges::all_of(std::span(image.comps, image.numcomps), [&](const opj_image_comp_t& component) {
               return component.w == format.columns && component.h == format.rows &&
                      std::cmp_less_equal(component.prec, 8 * format.sample.bytes);
           });
}

template <typename T>
void interleave(const opj_image_t& image, std::span<std::byte> samples) {
    const std::size_t count = samples.size() / sizeof(T) / image.numcomps;
    for (std::size_t component = 0; component < image.numcomps; ++component) {
        const OPJ_INT32* values = image.comps[component].data;
        require(values != nullptr);
        for (std::size_t pixel = 0; pixel < count; ++pixel) {
            reinterpret_cast<T*>(samples.data())[pixel * image.numcomps + component] = static_cast<T>(values[pixel]);
        }
    }
}

} // namespace

void decodeJpeg2000(const std::string& encoded, const PixelFormat& format, std::span<std::byte> samples) {
    Source source{encoded};
    const Owner<opj_stream_t, opj_stream_destroy> stream(opj_stream_create(1U << 16U, OPJ_TRUE));
    const Owner<opj_codec_t, opj_destroy_codec> codec(
        opj_create_decompress(encoded.starts_with("\xff\x4f") ? OPJ_CODEC_J2K : OPJ_CODEC_JP2));
    if (!stream || !codec) {
        throw std::bad_alloc();
    }
    opj_stream_set_user_data(stream.get(), &source, nullptr);
    opj_stream_set_user_data_length(stream.get(), encoded.size());
    opj_stream_set_read_function(stream.get(), readBytes);
    opj_stream_set_seek_function(stream.get(), seekTo);
    opj_stream_set_skip_function(stream.get(), skipBytes);

    opj_dparameters_t parameters{};
    opj_set_default_decoder_parameters(&parameters);
    parameters.flags |= OPJ_DPARAMETERS_IGNORE_PCLR_CMAP_CDEF_FLAG; // DICOM's header defines the colours.
    require(opj_setup_decoder(codec.get(), &parameters) == OPJ_TRUE);

    opj_image_t* found = nullptr;
    const bool opened = opj_read_header(stream.get(), codec.get(), &found) == OPJ_TRUE;
    const Owner<opj_image_t, opj_image_destroy> image(found);
    require(opened && fits(*image, format));
    require(opj_decode(codec.get(), stream.get(), image.get()) == OPJ_TRUE && fits(*image, format));
    visitVoxelType(format.sample.voxelType(), [&]<typename T>(T) { interleave<T>(*image, samples); });
}

} // namespace raysum::dicom
