#include "core/image/ScalarType.h"

#include <array>

namespace raysum {

std::size_t bytesPerValue(ScalarType type) {
    return visitScalarType(type, [](auto value) { return sizeof(value); });
}

std::string_view typeName(ScalarType type) {
    constexpr std::array names{"uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64", "int64"};
    return names.at(static_cast<std::size_t>(type));
}

} // namespace raysum
