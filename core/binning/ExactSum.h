#pragma once

// Adds doubles without rounding, so that their order cannot matter. A sum is a long fixed-point number, cut into limbs
// of 64 bits. Each limb has room for the carries of all additions, so limbs are added independently.

#include "core/HostDevice.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace raysum {

RAYSUM_HOST_DEVICE inline int bitWidth(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
    return 64 - __clzll(static_cast<long long>(bits));
#else
    return 64 - std::countl_zero(bits);
#endif
}

/// A finite number's magnitude as digits * 2^exponent. The digits are odd, or 0.
struct DecomposedFloat {
    std::uint64_t digits = 0;
    int exponent = 0;

    RAYSUM_HOST_DEVICE explicit DecomposedFloat(double value) {
        constexpr std::uint64_t leadingOne = std::uint64_t{1} << 52U;
        const auto bits = std::bit_cast<std::uint64_t>(value);
        const auto biased = static_cast<int>((bits >> 52U) & 0x7ffU);
        digits = (bits & (leadingOne - 1)) | (biased == 0 ? 0 : leadingOne);
        if (digits != 0) {
            const int zeros = bitWidth(digits & (0 - digits)) - 1;
            digits >>= zeros;
            exponent = std::max(biased, 1) - 1075 + zeros;
        }
    }
};

/// What a first pass over all values finds. Each is a multiple of 2^lowBit, and of a magnitude below 2^highBit.
struct ExponentRange {
    int lowBit = 1024;
    int highBit = -1074;
    std::uint64_t notFinite = 0;

    RAYSUM_HOST_DEVICE void add(double value) {
        if (!std::isfinite(value)) {
            ++notFinite;
        } else if (value != 0) {
            const DecomposedFloat decomposed(value);
            merge({decomposed.exponent, decomposed.exponent + bitWidth(decomposed.digits), 0});
        }
    }

    RAYSUM_HOST_DEVICE void merge(const ExponentRange& other) {
        lowBit = std::min(lowBit, other.lowBit);
        highBit = std::max(highBit, other.highBit);
        notFinite += other.notFinite;
    }
};

/// The limbs that sums of values in an ExponentRange need: one for most data, and dozens for the whole range of a
/// double.
struct SumLayout {
    /// No value reaches into more limbs, in sums of up to 2^44 terms.
    static constexpr int limbsPerTerm = 4;

    using Term = std::array<std::uint64_t, limbsPerTerm>;

    /// digits * 2^exponent.
    struct Rounded {
        double digits = 0;
        int exponent = 0;
        bool isExact = true;
    };

    int lowBit = 0;
    int limbBits = 1;
    int limbCount = 1;

    static SumLayout of(const ExponentRange& exponents, std::uint64_t mostTerms) {
        const int limbBits = 62 - bitWidth(mostTerms);
        return {exponents.lowBit, limbBits,
                std::max(1, (exponents.highBit - exponents.lowBit + limbBits - 1) / limbBits)};
    }

    /// Fills `term` with what `value` adds to the limbs from the returned one on, in two's complement.
    RAYSUM_HOST_DEVICE int split(double value, Term& term) const {
        const DecomposedFloat decomposed(value);
        const int shift = decomposed.digits == 0 ? 0 : decomposed.exponent - lowBit;
        const int first = limbCount <= limbsPerTerm ? 0 : std::min(shift / limbBits, limbCount - limbsPerTerm);
        for (int i = 0; i < limbsPerTerm && i < limbCount; ++i) {
            const int up = shift - (first + i) * limbBits;
            const std::uint64_t moved =
                up >= 0 ? decomposed.digits << std::min(up, 63) : decomposed.digits >> std::min(-up, 63);
            const std::uint64_t part = moved & lowMask(limbBits);
            term[i] = value < 0 ? 0 - part : part;
        }
        return first;
    }

    /// The nearest double, ties to even. Overwrites the limbs.
    RAYSUM_HOST_DEVICE Rounded round(std::uint64_t* limbs) const {
        carry(limbs);
        const bool negative = static_cast<std::int64_t>(limbs[limbCount - 1]) < 0;
        if (negative) {
            for (int i = 0; i < limbCount; ++i) {
                limbs[i] = 0 - limbs[i];
            }
            carry(limbs);
        }
        // The top 63 bits, of which the last also says whether any below them is set.
        std::uint64_t head = limbs[limbCount - 1];
        int exponent = lowBit + (limbCount - 1) * limbBits;
        for (int i = limbCount - 2; i >= 0; --i) {
            const int taken = std::min(limbBits, 63 - bitWidth(head));
            const int left = limbBits - taken;
            head = (head << taken) | (limbs[i] >> left) | ((limbs[i] & lowMask(left)) != 0 ? 1U : 0U);
            exponent -= taken;
        }
        const auto digits = static_cast<double>(static_cast<std::int64_t>(head));
        return {negative ? -digits : digits, exponent, static_cast<std::uint64_t>(digits) == head};
    }

private:
    RAYSUM_HOST_DEVICE static std::uint64_t lowMask(int bitCount) { return (std::uint64_t{1} << bitCount) - 1; }

    RAYSUM_HOST_DEVICE void carry(std::uint64_t* limbs) const {
        for (int i = 0; i + 1 < limbCount; ++i) {
            limbs[i + 1] += static_cast<std::uint64_t>(static_cast<std::int64_t>(limbs[i]) >> limbBits);
            limbs[i] &= lowMask(limbBits);
        }
    }
};

} // namespace raysum
