#include "core/Error.h"
#include "io/formats/raster/RasterDecoder.h"
#include "io/support/MessageText.h"
#include "io/support/samples/Samples.h"

#include <turbojpeg.h>

namespace raysum::raster {
namespace {

class Decoder {
public:
    explicit Decoder(std::string_view file)
        : m_bytes(reinterpret_cast<const unsigned char*>(file.data()), file.size()) {
        if (!m_handle) {
            throw std::bad_alloc();
        }
        // A warning about the header, such as an unknown version, does no harm.
        if (tj3DecompressHeader(m_handle.get(), m_bytes.data(), m_bytes.size()) != 0) {
            require(tj3GetErrorCode(m_handle.get()) == TJERR_WARNING);
        }
        if (get(TJPARAM_JPEGWIDTH) < 1) {
            throw Error("it is truncated or damaged: it holds no image");
        }
        if (get(TJPARAM_COLORSPACE) == TJCS_CMYK || get(TJPARAM_COLORSPACE) == TJCS_YCCK) {
            throw Error("it is a CMYK JPEG, which Raysum does not read");
        }
    }

    [[nodiscard]] RasterInfo info() const {
        return {.width = get(TJPARAM_JPEGWIDTH),
                .height = get(TJPARAM_JPEGHEIGHT),
                .type = get(TJPARAM_PRECISION) > 8 ? ScalarType::UInt16 : ScalarType::UInt8,
                .color = get(TJPARAM_COLORSPACE) != TJCS_GRAY};
    }

    /// JPEG's own grey is the luminance of ITU-R BT.601.
    void decode(std::optional<int> color, std::span<std::byte> voxels) const {
        if (!color) {
            decodeAs(TJPF_GRAY, voxels.data());
            return;
        }
        Array pixels({info().height, info().width, 3}, info().type);
        decodeAs(TJPF_RGB, pixels.bytes());
        copyComponent(pixels.bytes(), pixels.type(), {.pixelStep = 3}, *color, voxels);
    }

private:
    void decodeAs(TJPF format, std::byte* voxels) const {
        // Otherwise what is missing or damaged would be filled in.
        tj3Set(m_handle.get(), TJPARAM_STOPONWARNING, 1);
        if (get(TJPARAM_PRECISION) <= 8) {
            run(tj3Decompress8, format, voxels);
        } else if (get(TJPARAM_PRECISION) <= 12) {
            run(tj3Decompress12, format, voxels);
        } else {
            run(tj3Decompress16, format, voxels);
        }
    }

    template <typename Sample>
    void run(int (*decompress)(tjhandle, const unsigned char*, std::size_t, Sample*, int, int), TJPF format,
             std::byte* voxels) const {
        require(decompress(m_handle.get(), m_bytes.data(), m_bytes.size(), reinterpret_cast<Sample*>(voxels), 0,
                           format) == 0);
    }

    [[nodiscard]] int get(TJPARAM parameter) const { return tj3Get(m_handle.get(), parameter); }

    void require(bool succeeded) const {
        if (!succeeded) {
            throw Error("it is truncated or damaged: " + quoted(tj3GetErrorStr(m_handle.get())));
        }
    }

    std::span<const unsigned char> m_bytes;
    std::unique_ptr<void, void (*)(tjhandle)> m_handle{tj3Init(TJINIT_DECOMPRESS), tj3Destroy};
};

} // namespace

RasterDecoder jpegDecoder() {
    return {[](std::string_view start) { return start.starts_with("\xff\xd8\xff"); },
            [](std::string_view start, std::int64_t /*fileBytes*/) { return Decoder(start).info(); },
            [](std::string_view file, Background /*background*/, std::optional<int> color,
               std::span<std::byte> voxels) { Decoder(file).decode(color, voxels); }};
}

} // namespace raysum::raster
