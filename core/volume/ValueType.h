#pragma once

#include "core/HostDevice.h"

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string_view>
#include <type_traits>

namespace raysum {

/// Int64 is for exact sums only: no volume has it.
enum class ValueType : std::uint8_t { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64, Int64 };

/// Calls `visitor` with a zero of the C++ type that a volume of `type` holds.
template <typename Visitor>
decltype(auto) visitVoxelType(ValueType type, const Visitor& visitor) {
    switch (type) {
    case ValueType::UInt8:
        return visitor(std::uint8_t{});
    case ValueType::Int8:
        return visitor(std::int8_t{});
    case ValueType::UInt16:
        return visitor(std::uint16_t{});
    case ValueType::Int16:
        return visitor(std::int16_t{});
    case ValueType::UInt32:
        return visitor(std::uint32_t{});
    case ValueType::Int32:
        return visitor(std::int32_t{});
    case ValueType::Float32:
        return visitor(float{});
    case ValueType::Float64:
        return visitor(double{});
    case ValueType::Int64:
        break;
    }
    throw std::logic_error("not a voxel type");
}

/// The same for any type, those of results included.
template <typename Visitor>
decltype(auto) visitValueType(ValueType type, const Visitor& visitor) {
    return type == ValueType::Int64 ? visitor(std::int64_t{}) : visitVoxelType(type, visitor);
}

/// Calls `use` with a zero of a voxel type. Unlike visitVoxelType() it refuses nothing, so a kernel can call it.
template <typename Use>
RAYSUM_HOST_DEVICE auto withVoxelType(ValueType type, const Use& use) {
    switch (type) {
    case ValueType::UInt8:
        return use(std::uint8_t{});
    case ValueType::Int8:
        return use(std::int8_t{});
    case ValueType::UInt16:
        return use(std::uint16_t{});
    case ValueType::Int16:
        return use(std::int16_t{});
    case ValueType::UInt32:
        return use(std::uint32_t{});
    case ValueType::Int32:
        return use(std::int32_t{});
    case ValueType::Float32:
        return use(float{});
    default:
        return use(double{});
    }
}

template <typename T>
constexpr ValueType valueTypeOf() {
    if constexpr (std::is_floating_point_v<T>) {
        return sizeof(T) == 4 ? ValueType::Float32 : ValueType::Float64;
    } else if constexpr (sizeof(T) == 1) {
        return std::is_signed_v<T> ? ValueType::Int8 : ValueType::UInt8;
    } else if constexpr (sizeof(T) == 2) {
        return std::is_signed_v<T> ? ValueType::Int16 : ValueType::UInt16;
    } else if constexpr (sizeof(T) == 4) {
        return std::is_signed_v<T> ? ValueType::Int32 : ValueType::UInt32;
    } else {
        static_assert(std::is_same_v<T, std::int64_t>);
        return ValueType::Int64;
    }
}

constexpr bool isInteger(ValueType type) {
    return type != ValueType::Float32 && type != ValueType::Float64;
}

std::size_t bytesPerValue(ValueType type);

/// NumPy's name for the type, such as "uint16".
std::string_view typeName(ValueType type);

} // namespace raysum
