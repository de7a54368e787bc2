#pragma once

#include "core/HostDevice.h"

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace raysum {

/// Int64 is for exact sums only: no volume has it.
enum class ScalarType : std::uint8_t { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64, Int64 };

/// Calls `visitor` with a zero of the C++ type that a volume of `type` holds.
template <typename Visitor>
decltype(auto) visitVoxelType(ScalarType type, const Visitor& visitor) {
    switch (type) {
    case ScalarType::UInt8:
        return visitor(std::uint8_t{});
    case ScalarType::Int8:
        return visitor(std::int8_t{});
    case ScalarType::UInt16:
        return visitor(std::uint16_t{});
    case ScalarType::Int16:
        return visitor(std::int16_t{});
    case ScalarType::UInt32:
        return visitor(std::uint32_t{});
    case ScalarType::Int32:
        return visitor(std::int32_t{});
    case ScalarType::Float32:
        return visitor(float{});
    case ScalarType::Float64:
        return visitor(double{});
    case ScalarType::Int64:
        break;
    }
    throw std::logic_error("not a voxel type");
}

/// The same for any type, those of results included.
template <typename Visitor>
decltype(auto) visitScalarType(ScalarType type, const Visitor& visitor) {
    return type == ScalarType::Int64 ? visitor(std::int64_t{}) : visitVoxelType(type, visitor);
}

/// Calls `use` with a zero of a voxel type. Unlike visitVoxelType() it refuses nothing, so a kernel can call it.
template <typename Use>
RAYSUM_HOST_DEVICE auto withVoxelType(ScalarType type, const Use& use) {
    switch (type) {
    case ScalarType::UInt8:
        return use(std::uint8_t{});
    case ScalarType::Int8:
        return use(std::int8_t{});
    case ScalarType::UInt16:
        return use(std::uint16_t{});
    case ScalarType::Int16:
        return use(std::int16_t{});
    case ScalarType::UInt32:
        return use(std::uint32_t{});
    case ScalarType::Int32:
        return use(std::int32_t{});
    case ScalarType::Float32:
        return use(float{});
    default:
        return use(double{});
    }
}

template <typename T>
constexpr ScalarType scalarTypeOf() {
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? ScalarType::Float32 : ScalarType::Float64;
    } else if constexpr (sizeof(T) == 1) {
        return std::is_signed_v<T> ? ScalarType::Int8 : ScalarType::UInt8;
    } else if constexpr (sizeof(T) == 2) {
        return std::is_signed_v<T> ? ScalarType::Int16 : ScalarType::UInt16;
    } else if constexpr (sizeof(T) == 4) {
        return std::is_signed_v<T> ? ScalarType::Int32 : ScalarType::UInt32;
    } else {
        static_assert(std::is_same_v<T, std::int64_t>);
        return ScalarType::Int64;
    }
}

constexpr bool isInteger(ScalarType type) {
    return type != ScalarType::Float32 && type != ScalarType::Float64;
}

std::size_t bytesPerValue(ScalarType type);

/// NumPy's name for the type, such as "uint16".
std::string_view typeName(ScalarType type);

} // namespace raysum
