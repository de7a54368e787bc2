// NumPy's .npy: a Python dictionary, then the values.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/Headers.h"
#include "io/support/ArrayAxes.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/PackedSamples.h"

#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>
#include <bit>

namespace raysum {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

struct Dictionary {
    QString text;
    std::int64_t end = 0;

    /// What the group in `pattern` captures of a key's value.
    [[nodiscard]] QString value(const QString& key, const QString& pattern) const {
        const auto match = QRegularExpression("['\"]" + key + R"(['"]\s*:\s*)" + pattern).match(text);
        if (!match.hasMatch()) {
            throw Error(formatted("its header is damaged: it gives no {}", quoted(key)));
        }
        return match.captured(1);
    }
};

Dictionary readDictionary(const Path& path) {
    const std::string bytes = readHeaderText(path).bytes;
    constexpr std::size_t lengthAt = 8;
    if (bytes.size() >= lengthAt + 4) {
        const bool isShort = bytes[magic.size()] == 1;
        const std::size_t begin = lengthAt + (isShort ? 2 : 4);
        const std::size_t length = isShort ? qFromLittleEndian<std::uint16_t>(&bytes[lengthAt])
                                           : qFromLittleEndian<std::uint32_t>(&bytes[lengthAt]);
        if (begin + length <= bytes.size()) {
            return {decodeText(bytes.substr(begin, length)), static_cast<std::int64_t>(begin + length)};
        }
    }
    throw Error("it is truncated within its NumPy header");
}

Shape shapeOf(const Dictionary& dictionary) {
    Shape shape;
    // Python 2 wrote an L after long integers.
    const QString sizes = dictionary.value("shape", R"(\(([\d\s,L]*)\))").remove('L').replace(',', ' ').simplified();
    for (const QString& size : sizes.split(' ', Qt::SkipEmptyParts)) {
        shape.push_back(size.toLongLong());
    }
    return shape;
}

/// A float may have 2 bytes here.
ContiguousLayout layoutOf(const Dictionary& dictionary) {
    using enum SampleType::Kind;
    static const QRegularExpression number(R"(^['"]([<>|=]?)(b1|[iu][1248]|f[248])['"]$)");
    const QString stated = dictionary.value("descr", R"((\[|['"][^'"]*['"]))");
    const QRegularExpressionMatch match = number.match(stated);
    if (!match.hasMatch()) {
        throw Error(formatted("it holds {}, not real numbers of up to 64 bits",
                              stated == "[" ? "records" : "values of type " + quoted(stated.sliced(1).chopped(1))));
    }
    const QString code = match.captured(2);
    return {.sample = {code[0] == 'f' ? Float : (code[0] == 'i' ? Signed : Unsigned), code[1].digitValue()},
            .order = match.captured(1) == ">" ? std::endian::big : std::endian::little};
}

std::unique_ptr<ImageReader> openSamples(ImageInfo header, ContiguousLayout layout) {
    return layout.sample == SampleType{SampleType::Kind::Float, 2}
               ? openHalfFloats(std::move(header), std::move(layout))
               : openContiguous(std::move(header), std::move(layout));
}

/// Gives an array in Fortran order the axes that NumPy shows. Each slice is spread over the whole file, so a thick
/// slab is gathered in one pass and kept.
class FortranReader final : public ImageReader {
public:
    FortranReader(ImageInfo header, ArrayAxes axes, std::unique_ptr<ImageReader> stored)
        : ImageReader(std::move(header)), m_axes(std::move(axes)), m_stored(std::move(stored)) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        const std::int64_t sliceBytes = header().bytesPerSlice();
        for (std::int64_t z = slices.begin; z < slices.end; ++z) {
            if (frame.index != m_frame || z < m_slab.begin || z >= m_slab.end) {
                gather(frame.index, z);
            }
            voxels = std::copy_n(m_voxels.bytes() + (z - m_slab.begin) * sliceBytes, sliceBytes, voxels);
        }
    }

private:
    /// The stored reader counts frames through the dimensions in the opposite order.
    [[nodiscard]] int storedFrame(int frame) const {
        const Shape start = m_axes.startOf(frame / m_axes.channels());
        std::int64_t index = frame % m_axes.channels();
        for (std::size_t dimension = m_axes.dimension(Axis::Z).value_or(0); dimension-- > 0;) {
            index = index * m_axes.shape()[dimension] + start[dimension];
        }
        return static_cast<int>(index);
    }

    void gather(int frame, std::int64_t first) {
        constexpr std::int64_t slabBytes = 192 << 20;
        constexpr std::int64_t mostPasses = 16;
        const Size3 size = header().size;
        const std::int64_t depth = std::max(slabBytes / header().bytesPerSlice(), ceilDivide(size.z, mostPasses));
        const IndexRange slab{first, std::min(first + depth, size.z)};
        m_slab = {};
        m_voxels = {};
        m_voxels = Array({slab.count(), size.y, size.x}, header().type);
        // Several columns at a time, so that each write fills a cache line.
        Array columns({std::min<std::int64_t>(size.x, 16), size.y, size.z}, header().type);
        for (std::int64_t x = 0; x < size.x; x += columns.shape().front()) {
            const IndexRange range{x, std::min(x + columns.shape().front(), size.x)};
            m_stored->readSlices({storedFrame(frame)}, range, columns.bytes());
            visitVoxelType(header().type, [&]<typename T>(T) { scatter(columns.as<T>().data(), range, slab); });
        }
        m_frame = frame;
        m_slab = slab;
    }

    template <typename T>
    void scatter(const T* columns, IndexRange range, IndexRange slab) {
        const Size3 size = header().size;
        T* const voxels = m_voxels.as<T>().data();
        for (std::int64_t y = 0; y < size.y; ++y) {
            for (std::int64_t z = slab.begin; z < slab.end; ++z) {
                T* const row = voxels + ((z - slab.begin) * size.y + y) * size.x + range.begin;
                for (std::int64_t x = 0; x < range.count(); ++x) {
                    row[x] = columns[(x * size.y + y) * size.z + z];
                }
            }
        }
    }

    ArrayAxes m_axes;
    std::unique_ptr<ImageReader> m_stored; ///< Has x and z exchanged.
    int m_frame = 0;
    IndexRange m_slab;
    Array m_voxels;
};

std::unique_ptr<ImageReader> openFortran(const ArrayAxes& axes, ContiguousLayout layout) {
    ImageInfo exchanged = axes.header();
    std::swap(exchanged.size.x, exchanged.size.z);
    layout.components = axes.volumeCount();
    layout.outerFrames = axes.channels();
    auto stored = openSamples(std::move(exchanged), std::move(layout));
    ImageInfo header = stored->header();
    header.size = axes.size();
    return std::make_unique<FortranReader>(std::move(header), axes, std::move(stored));
}

bool isNpy(const FilePrefix& start) {
    return start.bytes.starts_with(magic);
}

std::unique_ptr<ImageReader> openNpy(const Path& path, const SourceSettings& /*options*/,
                                     const Progress& /*progress*/) {
    const Dictionary dictionary = readDictionary(path);
    ContiguousLayout layout = layoutOf(dictionary);
    layout.files = {{path, dictionary.end}};
    const ArrayAxes axes(shapeOf(dictionary));
    if (dictionary.value("fortran_order", "(True|False)") == "True") {
        return openFortran(axes, std::move(layout));
    }
    layout.components = axes.channels();
    layout.color = axes.isColor(layout.sample.voxelType());
    layout.outerFrames = axes.volumeCount();
    return openSamples(axes.header(), std::move(layout));
}

} // namespace

Format npyFormat() {
    return {"NumPy", {"*.npy"}, isNpy, openNpy};
}

std::string npyHeader(const Shape& shape, ScalarType type, const ImageMetadata& /*metadata*/) {
    constexpr std::size_t prefixBytes = 10;
    constexpr std::size_t alignment = 64;
    std::string sizes;
    for (const std::int64_t size : shape) {
        sizes += formatted("{}, ", size);
    }
    // The names "uint16", "int16" and "float32" start with NumPy's letter for their kind.
    std::string dictionary = formatted("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                       std::endian::native == std::endian::little ? '<' : '>', typeName(type).front(),
                                       bytesPerValue(type), sizes);
    dictionary.append(alignment - 1 - (prefixBytes + dictionary.size()) % alignment, ' ');
    dictionary += '\n';
    const std::string versionAndLength{1, 0, static_cast<char>(dictionary.size() % 256),
                                       static_cast<char>(dictionary.size() / 256)};
    return std::string(magic) + versionAndLength + dictionary;
}

} // namespace raysum
