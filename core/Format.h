#pragma once

#include <format>
#include <string>

namespace raysum {

std::string formatArguments(std::string_view pattern, std::format_args arguments);

/// std::format, which would compile all its templates again in every file that calls it.
template <typename... Arguments>
std::string formatted(std::format_string<const Arguments&...> pattern, const Arguments&... arguments) {
    return formatArguments(pattern.get(), std::make_format_args(arguments...));
}

} // namespace raysum
