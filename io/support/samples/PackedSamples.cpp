#include "io/support/samples/PackedSamples.h"

#include <QFloat16>

namespace raysum {
namespace {

using WidenRow = void (*)(const std::byte* stored, std::int64_t count, std::byte* voxels);

class WideningReader final : public ImageReader {
public:
    WideningReader(ImageInfo header, std::unique_ptr<ImageReader> stored, WidenRow widen)
        : ImageReader(std::move(header)), m_stored(std::move(stored)), m_widen(widen) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        const Size3 size = header().size;
        Array slice({m_stored->header().bytesPerSlice()}, ScalarType::UInt8);
        for (std::int64_t z = slices.begin; z < slices.end; ++z) {
            m_stored->readSlices(frame, {z, z + 1}, slice.bytes());
            for (std::int64_t y = 0; y < size.y; ++y) {
                m_widen(slice.bytes() + y * (slice.count() / size.y), size.x, voxels);
                voxels += header().bytesPerSlice() / size.y;
            }
        }
    }

private:
    std::unique_ptr<ImageReader> m_stored;
    WidenRow m_widen;
};

void widenHalfFloats(const std::byte* stored, std::int64_t count, std::byte* voxels) {
    qFloatFromFloat16(reinterpret_cast<float*>(voxels), reinterpret_cast<const qfloat16*>(stored), count);
}

void widenNibbles(const std::byte* stored, std::int64_t count, std::byte* voxels) {
    for (std::int64_t x = 0; x < count; ++x) {
        voxels[x] = x % 2 == 0 ? stored[x / 2] & std::byte{0xf} : stored[x / 2] >> 4U;
    }
}

} // namespace

std::unique_ptr<ImageReader> openHalfFloats(ImageInfo header, ContiguousLayout layout) {
    layout.sample = {SampleType::Kind::Unsigned, 2};
    auto stored = openContiguous(std::move(header), std::move(layout));
    ImageInfo wide = stored->header();
    wide.type = ScalarType::Float32;
    return std::make_unique<WideningReader>(std::move(wide), std::move(stored), widenHalfFloats);
}

std::unique_ptr<ImageReader> openNibbles(const ImageInfo& header, ContiguousLayout layout) {
    layout.sample = {SampleType::Kind::Unsigned, 1};
    ImageInfo packed = header;
    packed.size.x = ceilDivide(header.size.x, 2);
    auto stored = openContiguous(std::move(packed), std::move(layout));
    ImageInfo wide = stored->header();
    wide.size = header.size;
    return std::make_unique<WideningReader>(std::move(wide), std::move(stored), widenNibbles);
}

} // namespace raysum
