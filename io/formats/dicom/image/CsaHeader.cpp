// GDCM's parser of these headers asserts on damaged ones.

#include "io/formats/dicom/image/CsaHeader.h"

#include <QtEndian>

#include <algorithm>
#include <cmath>

namespace raysum::dicom {

std::vector<double> csaNumbers(const Attributes& file, std::string_view name) {
    constexpr std::size_t fieldBytes = 84; // Its name in 64 bytes, VM, VR, type, number of items and a check word.
    constexpr std::size_t itemBytes = 16;
    std::string_view rest = file.bytes(file.resolve({0x0029, 0x10, "SIEMENS CSA HEADER"}));
    const auto word = [&](std::size_t offset) { return qFromLittleEndian<std::uint32_t>(&rest[offset]); };
    const auto skip = [&](std::size_t count) { rest.remove_prefix(std::min(count, rest.size())); };
    const auto textOf = [&](std::size_t length) {
        return rest.substr(0, rest.substr(0, length).find('\0')).substr(0, length);
    };
    skip(rest.starts_with("SV10") ? 16 : 8);
    while (rest.size() >= fieldBytes) {
        const bool wanted = textOf(64) == name;
        const std::uint32_t itemCount = word(76);
        skip(fieldBytes);
        std::vector<double> numbers;
        for (std::uint32_t item = 0; item < itemCount; ++item) {
            if (rest.size() < itemBytes || word(4) > rest.size() - itemBytes) {
                return {};
            }
            const std::size_t length = word(4);
            skip(itemBytes);
            bool isNumber = false;
            const double number = wanted ? QByteArrayView(textOf(length)).trimmed().toDouble(&isNumber) : 0;
            if (isNumber && std::isfinite(number)) {
                numbers.push_back(number);
            }
            skip((length + 3) / 4 * 4);
        }
        if (wanted) {
            return numbers;
        }
    }
    return {};
}

} // namespace raysum::dicom
