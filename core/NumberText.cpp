#include "core/NumberText.h"

#include <array>
#include <charconv>
#include <cmath>
#include <memory>

namespace raysum {

std::optional<double> parseNumber(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const char* const last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
    return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

std::optional<double> parseFiniteNumber(std::string_view text) {
    const auto value = parseNumber(text);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string formatNumber(double value) {
    if (value == std::trunc(value) && std::abs(value) < 0x1p53) {
        return std::to_string(static_cast<long long>(value));
    }
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

double roundedFor(double value, double scale) {
    const double decimals = 3 - std::floor(std::log10(scale));
    const double power = std::pow(10.0, std::abs(decimals));
    return decimals > 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

} // namespace raysum
