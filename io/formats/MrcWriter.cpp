#include "io/formats/MrcWriter.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/statistics/Moments.h"
#include "io/support/AtomicFile.h"

#include <QIODevice>

#include <tbb/parallel_for.h>

#include <bit>
#include <cfloat>

namespace raysum {
namespace mrc {
namespace {

struct Header {
    std::array<std::int32_t, 3> size{};
    std::int32_t mode = 0;
    std::array<std::int32_t, 3> start{};
    std::array<std::int32_t, 3> intervals{};
    std::array<float, 3> cellAngstroms{};
    std::array<float, 3> cellAnglesDeg{90, 90, 90};
    std::array<std::int32_t, 3> cellAxes{1, 2, 3};
    // Statistics in this order, and a negative deviation, are marked as unknown.
    float minimum = 0;
    float maximum = -1;
    float mean = -2;
    std::int32_t spaceGroup = 0;
    std::array<std::int32_t, 4> extendedHeader{};
    std::int32_t version = 20141;
    std::array<std::int32_t, 24> extraAndOrigin{};
    std::array<char, 4> stamp{'M', 'A', 'P', ' '};
    std::int32_t machineStamp = std::endian::native == std::endian::little ? 0x4444 : 0x11110000;
    float deviation = -1;
    std::int32_t labelCount = 0;
    std::array<char, 800> labels{};
};

static_assert(sizeof(Header) == 1024);

std::int32_t modeOf(ScalarType type) {
    using enum ScalarType;
    return type == Int8 ? 0 : (type == Int16 ? 1 : (type == UInt16 ? 6 : 2));
}

Header headerOf(const ChunkedImage& values, const ImageMetadata& metadata) {
    const Shape& shape = values.shape;
    if (!metadata.frames.isEmpty() || shape.size() < 2 || shape.size() > 3 || std::ranges::min(shape) < 1 ||
        std::ranges::max(shape) > INT32_MAX) {
        throw Error("an MRC file holds one image or one volume, without channels or time points; use .h5 or .nrrd");
    }
    Header header{.mode = modeOf(mrcTypeFor(values.type)), .spaceGroup = shape.size() == 3 ? 1 : 0};
    header.size.fill(1);
    for (std::size_t index = 0; index < shape.size(); ++index) {
        const std::int64_t count = shape[shape.size() - 1 - index];
        header.size.at(index) = static_cast<std::int32_t>(count);
        header.cellAngstroms.at(index) =
            static_cast<float>(1e7 * metadata.spacingMm(index).value_or(0) * static_cast<double>(count));
    }
    header.intervals = header.size;
    return header;
}

template <typename T>
bool fitsFloat(T value) {
    const auto wide = static_cast<double>(value);
    // The largest 64-bit integers round up to a number that their type does not have.
    const double bound = std::is_integral_v<T> ? 0x1p62 : FLT_MAX;
    return !std::isfinite(wide) || (std::abs(wide) <= bound && static_cast<T>(static_cast<float>(value)) == value);
}

Array storedValues(const Array& values) {
    if (mrcTypeFor(values.type()) == values.type()) {
        return values;
    }
    Array stored(values.shape(), mrcTypeFor(values.type()));
    if (values.type() == ScalarType::UInt8) {
        std::ranges::copy(values.as<std::uint8_t>(), stored.as<std::uint16_t>().begin());
        return stored;
    }
    visitScalarType(values.type(), [&]<typename T>(T) {
        if (!std::ranges::all_of(values.as<T>(), fitsFloat<T>)) {
            throw Error(formatted("an MRC file cannot hold {} values, and these would change as float32; use .h5 or "
                                  ".nrrd",
                                  typeName(values.type())));
        }
        std::ranges::transform(values.as<T>(), stored.as<float>().begin(),
                               [](T value) { return static_cast<float>(value); });
    });
    return stored;
}

template <typename T>
Moments momentsOf(std::span<const T> values) {
    const auto pivot = static_cast<double>(values.front());
    double sum = 0;
    double squares = 0;
    T low = values.front();
    T high = low;
    for (const T value : values) {
        const double offset = static_cast<double>(value) - pivot;
        sum += offset;
        squares += offset * offset;
        low = std::min(low, value);
        high = std::max(high, value);
    }
    Moments moments = Moments::about(pivot, std::ssize(values), sum, squares);
    moments.range = {static_cast<double>(low), static_cast<double>(high)};
    return moments;
}

void addMoments(const Array& values, Moments& total) {
    constexpr std::int64_t runLength = 1 << 16;
    std::vector<Moments> runs(ceilDivide(values.count(), runLength));
    tbb::parallel_for(std::int64_t{0}, values.count(), runLength, [&](std::int64_t at) {
        runs[at / runLength] = visitVoxelType(values.type(), [&]<typename T>(T) {
            return momentsOf(values.as<T>().subspan(at, std::min(runLength, values.count() - at)));
        });
    });
    for (const Moments& run : runs) {
        total.merge(run);
    }
}

} // namespace
} // namespace mrc

ScalarType mrcTypeFor(ScalarType type) {
    if (type == ScalarType::UInt8) {
        return ScalarType::UInt16;
    }
    return bytesPerValue(type) <= 2 ? type : ScalarType::Float32;
}

void writeMrc(QIODevice& file, const ChunkedImage& values, const ImageMetadata& metadata) {
    mrc::Header header = mrc::headerOf(values, metadata);
    writeBytes(file, std::as_bytes(std::span(&header, 1)));
    Moments moments;
    values.produce([&](const Array& piece) {
        const Array stored = mrc::storedValues(piece);
        mrc::addMoments(stored, moments);
        writeBytes(file, {stored.bytes(), stored.byteCount()});
    });
    // Viewers set their contrast by these.
    if (const auto count = static_cast<double>(moments.count); std::isfinite(moments.sum) && file.seek(0)) {
        header.minimum = static_cast<float>(moments.range.low);
        header.maximum = static_cast<float>(moments.range.high);
        header.mean = static_cast<float>(moments.sum / count);
        header.deviation = static_cast<float>(std::sqrt(std::max(moments.squares, 0.0) / count));
        writeBytes(file, std::as_bytes(std::span(&header, 1)));
    }
}

} // namespace raysum
