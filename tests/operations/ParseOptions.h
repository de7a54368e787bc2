#pragma once

#include "operations/settings/OptionList.h"

#include <sstream>

namespace raysum::test {

/// From text such as "axis=z slab=1:3".
inline Options parseWords(Command command, const std::string& text) {
    std::vector<OptionText> given;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        const std::size_t equals = word.find('=');
        given.push_back({word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1)});
    }
    return parseOptions(command, given);
}

} // namespace raysum::test
