#include "io/formats/Npy.h"

#include "core/Formatted.h"

#include <QIODevice>

#include <bit>

namespace raysum {
namespace {

std::string dictionaryOf(const Array& values) {
    // The names "uint16", "int16" and "float32" start with NumPy's letter for their kind.
    const char kind = typeName(values.type()).front();
    std::string shape;
    for (const std::int64_t size : values.shape()) {
        shape += formatted("{}, ", size);
    }
    return formatted("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}), }}",
                     std::endian::native == std::endian::little ? '<' : '>', kind, bytesPerValue(values.type()), shape);
}

} // namespace

void writeNpy(QIODevice& file, const Array& values, const ArraySpacingMm& /*spacingMm*/) {
    constexpr std::size_t prefixBytes = 10;
    constexpr std::size_t alignment = 64;
    std::string dictionary = dictionaryOf(values);
    dictionary.append(alignment - 1 - (prefixBytes + dictionary.size()) % alignment, ' ');
    dictionary += '\n';

    std::string header("\x93NUMPY\x01\x00", 8);
    header += static_cast<char>(dictionary.size() % 256);
    header += static_cast<char>(dictionary.size() / 256);
    header += dictionary;
    file.write(header.data(), std::ssize(header));
    file.write(reinterpret_cast<const char*>(values.bytes()), static_cast<qint64>(values.byteCount()));
}

} // namespace raysum
