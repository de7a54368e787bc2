#include "io/support/samples/Samples.h"

#include <QtEndian>

#include <cmath>
#include <cstring>

namespace raysum {
namespace {

template <typename Integer>
void widenToDouble(std::span<std::byte> samples) {
    for (std::size_t at = 0; at < samples.size(); at += sizeof(Integer)) {
        qToUnaligned(static_cast<double>(qFromUnaligned<Integer>(&samples[at])), &samples[at]);
    }
}

template <int Bytes>
void swapBytes(std::span<std::byte> samples) {
    qbswap<Bytes>(samples.data(), std::ssize(samples) / Bytes, samples.data());
}

/// Sets each voxel to `valueOf` the address of its pixel.
template <typename Function>
void mapPixels(const std::byte* pixels, ScalarType type, Components layout, std::span<std::byte> voxels,
               const Function& valueOf) {
    visitVoxelType(type, [&]<typename T>(T) {
        const auto* pixel = reinterpret_cast<const T*>(pixels);
        for (T& voxel : std::span(reinterpret_cast<T*>(voxels.data()), voxels.size() / sizeof(T))) {
            voxel = valueOf(pixel);
            pixel += layout.pixelStep;
        }
    });
}

} // namespace

ScalarType SampleType::voxelType() const {
    const bool isSigned = kind == Kind::Signed;
    switch (bytes) {
    case 1:
        return isSigned ? ScalarType::Int8 : ScalarType::UInt8;
    case 2:
        return isSigned ? ScalarType::Int16 : ScalarType::UInt16;
    case 4:
        if (kind == Kind::Float) {
            return ScalarType::Float32;
        }
        return isSigned ? ScalarType::Int32 : ScalarType::UInt32;
    default:
        return ScalarType::Float64;
    }
}

void decodeSamples(std::span<std::byte> samples, SampleType type, std::endian order) {
    if (order != std::endian::native) {
        if (type.bytes == 2) {
            swapBytes<2>(samples);
        } else if (type.bytes == 4) {
            swapBytes<4>(samples);
        } else if (type.bytes == 8) {
            swapBytes<8>(samples);
        }
    }
    if (type == SampleType{SampleType::Kind::Signed, 8}) {
        widenToDouble<std::int64_t>(samples);
    } else if (type == SampleType{SampleType::Kind::Unsigned, 8}) {
        widenToDouble<std::uint64_t>(samples);
    }
}

void copyComponent(const std::byte* pixels, ScalarType type, Components layout, std::int64_t component,
                   std::span<std::byte> voxels) {
    mapPixels(pixels, type, layout, voxels, [at = component * layout.step](const auto* pixel) { return pixel[at]; });
}

void copyLuminance(const std::byte* pixels, ScalarType type, Components layout, std::span<std::byte> voxels) {
    mapPixels(pixels, type, layout, voxels, [step = layout.step]<typename T>(const T* pixel) {
        const double luminance = 0.299 * pixel[0] + 0.587 * pixel[step] + 0.114 * pixel[2 * step];
        return static_cast<T>(std::is_integral_v<T> ? std::round(luminance) : luminance);
    });
}

void copyColor(const std::byte* pixels, ScalarType type, Components layout, std::optional<int> color,
               std::span<std::byte> voxels) {
    if (color) {
        copyComponent(pixels, type, layout, *color, voxels);
    } else {
        copyLuminance(pixels, type, layout, voxels);
    }
}

} // namespace raysum
