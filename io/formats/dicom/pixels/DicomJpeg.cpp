// Through libjpeg-turbo: GDCM's copies of libjpeg print their warnings, and then go on with damaged data.

#include "io/formats/dicom/pixels/DicomJpeg.h"

#include "core/Error.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>

#include <jerror.h>

namespace raysum::dicom {
namespace {

class Decoder {
public:
    Decoder() {
        m_state.err = jpeg_std_error(&m_errors);
        m_state.client_data = this;
        m_errors.error_exit = fail;
        m_errors.emit_message = handleWarning;
    }
    ~Decoder() { jpeg_destroy_decompress(&m_state); }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    /// The library leaves `calls` by a long jump, so they must own nothing.
    template <typename Calls>
    bool attempt(const Calls& calls) {
        if (setjmp(m_exit) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
            return false;
        }
        calls(m_state);
        return true;
    }

    [[nodiscard]] const jpeg_decompress_struct& state() const { return m_state; }

private:
    [[noreturn]] static void fail(j_common_ptr state) {
        std::longjmp(static_cast<Decoder*>(state->client_data)->m_exit, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
    }

    /// Fails on the warnings that mean lost pixels. The others are about headers, which many scanners get wrong.
    static void handleWarning(j_common_ptr state, int /*level*/) {
        const int code = state->err->msg_code;
        if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC) {
            fail(state);
        }
    }

    jpeg_decompress_struct m_state{};
    jpeg_error_mgr m_errors{};
    std::jmp_buf m_exit{};
};

void chooseColors(const PixelFormat& format, jpeg_decompress_struct& state) {
    // Converters leave the photometric interpretation at RGB, so trust JFIF or Adobe markers and chroma subsampling.
    const bool showsYcc = state.jpeg_color_space == JCS_YCbCr &&
                          (state.saw_JFIF_marker != 0 || state.saw_Adobe_marker != 0 || state.max_h_samp_factor > 1);
    const bool lossy = state.quant_tbl_ptrs[0] != nullptr;
    if (format.photometric != "RGB" || !showsYcc || !lossy) {
        state.out_color_space = state.jpeg_color_space;
    }
}

void readRow(jpeg_decompress_struct& state, std::uint16_t* row) {
    if (state.data_precision <= 8) {
        auto* bytes = reinterpret_cast<JSAMPROW>(row);
        jpeg_read_scanlines(&state, &bytes, 1);
    } else if (state.data_precision <= 12) {
        auto* words = reinterpret_cast<J12SAMPROW>(row);
        jpeg12_read_scanlines(&state, &words, 1);
    } else {
        jpeg16_read_scanlines(&state, &row, 1);
    }
}

template <typename From>
void storeRow(const From* values, std::int64_t count, int sampleBytes, std::byte* samples) {
    if (sampleBytes == 1) {
        std::copy_n(values, count, reinterpret_cast<std::uint8_t*>(samples));
    } else {
        std::copy_n(values, count, reinterpret_cast<std::uint16_t*>(samples));
    }
}

bool fits(const jpeg_decompress_struct& state, const PixelFormat& format) {
    return state.image_width == format.columns && state.image_height == format.rows &&
           state.num_components == format.samplesPerPixel && format.sample.bytes <= 2 &&
           state.data_precision <= 8 * format.sample.bytes;
}

} // namespace

bool decodeJpeg(const std::string& encoded, const PixelFormat& format, std::span<std::byte> samples) {
    const std::int64_t count = format.columns * format.samplesPerPixel;
    std::vector<std::uint16_t> row(count);
    Decoder decoder;
    const bool opened = decoder.attempt([&](jpeg_decompress_struct& state) {
        jpeg_create_decompress(&state);
        jpeg_mem_src(&state, reinterpret_cast<const unsigned char*>(encoded.data()), encoded.size());
        jpeg_read_header(&state, TRUE);
    });
    if (!opened || !fits(decoder.state(), format)) {
        throw Error(damagedPixels);
    }
    const bool decoded = decoder.attempt([&](jpeg_decompress_struct& state) {
        chooseColors(format, state);
        jpeg_start_decompress(&state);
        for (std::int64_t y = 0; y < format.rows; ++y) {
            readRow(state, row.data());
            std::byte* target = &samples[y * count * format.sample.bytes];
            if (state.data_precision <= 8) {
                storeRow(reinterpret_cast<const std::uint8_t*>(row.data()), count, format.sample.bytes, target);
            } else {
                storeRow(row.data(), count, format.sample.bytes, target);
            }
        }
    });
    if (!decoded && decoder.state().err->msg_code != JERR_BAD_HUFF_TABLE) {
        throw Error(damagedPixels);
    }
    return decoded;
}

} // namespace raysum::dicom
