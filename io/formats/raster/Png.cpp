#include "core/Error.h"
#include "io/formats/raster/RasterDecoder.h"
#include "io/support/MessageText.h"
#include "io/support/samples/Samples.h"

#include <png.h>

#include <algorithm>
#include <cstring>

namespace raysum::raster {
namespace {

/// libpng, set to deliver grey or RGB of 8 or 16 bits, with any transparency as alpha, and without regard to gamma.
class PngDecoder {
public:
    explicit PngDecoder(std::string_view file) : m_rest(file) {
        m_state.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {});
        m_state.info = png_create_info_struct(m_state.png);
        if (m_state.info == nullptr) {
            throw std::bad_alloc();
        }
        png_set_read_fn(m_state.png, this, read);
        guarded([](png_structp png, png_infop info) { png_read_info(png, info); });
        m_raster = {.width = png_get_image_width(m_state.png, m_state.info),
                    .height = png_get_image_height(m_state.png, m_state.info),
                    .type = png_get_bit_depth(m_state.png, m_state.info) == 16 ? ScalarType::UInt16 : ScalarType::UInt8,
                    .color = hasColor(),
                    .hasAlpha = (png_get_color_type(m_state.png, m_state.info) & PNG_COLOR_MASK_ALPHA) != 0 ||
                                png_get_valid(m_state.png, m_state.info, PNG_INFO_tRNS) != 0};
    }

    [[nodiscard]] const RasterInfo& info() const { return m_raster; }

    /// Row by row, since nothing has checked yet that the whole image fits in memory.
    Transparency measure() {
        guarded([](png_structp png, png_infop info) {
            png_set_expand(png);
            png_read_update_info(png, info);
        });
        const int channels = png_get_channels(m_state.png, m_state.info);
        const bool interlaced = png_get_interlace_type(m_state.png, m_state.info) != PNG_INTERLACE_NONE;
        const int sampleBytes = static_cast<int>(bytesPerValue(m_raster.type));
        std::vector<std::byte> samples(png_get_rowbytes(m_state.png, m_state.info));
        Transparency total;
        for (int pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); ++pass) {
            const std::int64_t columns = interlaced ? PNG_PASS_COLS(m_raster.width, pass) : m_raster.width;
            const std::int64_t rows = interlaced ? PNG_PASS_ROWS(m_raster.height, pass) : m_raster.height;
            const std::span<std::byte> row = std::span(samples).first(columns * channels * sampleBytes);
            for (std::int64_t y = 0; y < rows && columns > 0; ++y) {
                guarded([&row](png_structp png, png_infop /*info*/) {
                    png_read_row(png, reinterpret_cast<png_bytep>(row.data()), nullptr);
                });
                decodeSamples(row, {.bytes = sampleBytes}, std::endian::big);
                total = total + transparencyOf({row, m_raster.type, channels});
            }
        }
        return total;
    }

    void decode(Background background, std::optional<int> color, std::span<std::byte> voxels) {
        guarded([](png_structp png, png_infop info) {
            png_set_expand(png);
            png_set_interlace_handling(png);
            png_read_update_info(png, info);
        });
        const int channels = png_get_channels(m_state.png, m_state.info);
        Array colors({m_raster.height, m_raster.width, channels == 1 ? 0 : channels}, m_raster.type);
        const std::span<std::byte> samples = channels == 1 ? voxels : std::span(colors.bytes(), colors.byteCount());
        std::vector<png_bytep> rows(m_raster.height);
        for (std::size_t y = 0; y < rows.size(); ++y) {
            rows[y] = reinterpret_cast<png_bytep>(&samples[y * (samples.size() / rows.size())]);
        }
        guarded([&rows](png_structp png, png_infop /*info*/) {
            png_read_image(png, rows.data());
            png_read_end(png, nullptr);
        });
        decodeSamples(samples, {.bytes = static_cast<int>(bytesPerValue(m_raster.type))}, std::endian::big);
        if (channels > 2) {
            copyColor(samples.data(), m_raster.type, {.pixelStep = channels}, color, voxels);
        } else if (channels == 2) {
            copyComponent(samples.data(), m_raster.type, {.pixelStep = channels}, 0, voxels);
        }
        layOn(background, {samples, m_raster.type, channels}, voxels);
    }

private:
    struct State {
        png_structp png = nullptr;
        png_infop info = nullptr;

        ~State() { png_destroy_read_struct(&png, &info, nullptr); }
    };

    /// libpng leaves `calls` by a long jump, so they must own nothing.
    template <typename Calls>
    void guarded(const Calls& calls) {
        if (setjmp(png_jmpbuf(m_state.png)) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
            throw Error(m_cause);
        }
        calls(m_state.png, m_state.info);
    }

    static void fail(png_structp png, const char* message) {
        auto& decoder = *static_cast<PngDecoder*>(png_get_error_ptr(png));
        if (decoder.m_cause.empty()) {
            decoder.m_cause = "it is damaged: " + quoted(message);
        }
        png_longjmp(png, 1);
    }

    static void read(png_structp png, png_bytep bytes, std::size_t count) {
        auto& decoder = *static_cast<PngDecoder*>(png_get_io_ptr(png));
        if (count > decoder.m_rest.size()) {
            decoder.m_cause = "it is truncated: the file ends before the image does";
            png_longjmp(png, 1);
        }
        std::memcpy(bytes, decoder.m_rest.data(), count);
        decoder.m_rest.remove_prefix(count);
    }

    [[nodiscard]] bool hasColor() const {
        const int kind = png_get_color_type(m_state.png, m_state.info);
        png_colorp palette = nullptr;
        int count = 0;
        if (kind != PNG_COLOR_TYPE_PALETTE || png_get_PLTE(m_state.png, m_state.info, &palette, &count) == 0) {
            return (kind & PNG_COLOR_MASK_COLOR) != 0;
        }
        return std::ranges::any_of(std::span(palette, count),
                                   [](png_color entry) { return entry.red != entry.green || entry.red != entry.blue; });
    }

    std::string_view m_rest;
    std::string m_cause;
    State m_state;
    RasterInfo m_raster;
};

/// Whether it is an APNG: a chunk before the pixels announces several frames.
bool isAnimated(std::string_view file) {
    constexpr std::size_t signatureBytes = 8;
    constexpr std::size_t chunkFrameBytes = 12;
    const auto number = [&](std::size_t at) { return png_get_uint_32(reinterpret_cast<png_const_bytep>(&file[at])); };
    for (std::size_t at = signatureBytes; at + chunkFrameBytes <= file.size() && file.substr(at + 4, 4) != "IDAT";
         at += chunkFrameBytes + number(at)) {
        if (file.substr(at + 4, 4) == "acTL") {
            return number(at + 8) > 1;
        }
    }
    return false;
}

RasterInfo inspectPng(std::string_view start, std::int64_t fileBytes) {
    RasterInfo raster = PngDecoder(start).info();
    raster.animated = isAnimated(start);
    constexpr std::int64_t mostPixelsPerByte = 8 * 1032; // One bit each, deflated as well as can be.
    if (raster.width * raster.height > fileBytes * mostPixelsPerByte) {
        throw Error("it is truncated, or its header is wrong: the file is too small for the image");
    }
    return raster;
}

} // namespace

RasterDecoder pngDecoder() {
    return {[](std::string_view start) { return start.starts_with("\x89PNG\r\n\x1a\n"); }, inspectPng,
            [](std::string_view file, Background background, std::optional<int> color, std::span<std::byte> voxels) {
                PngDecoder(file).decode(background, color, voxels);
            },
            [](std::string_view file) { return PngDecoder(file).measure(); }};
}

} // namespace raysum::raster
