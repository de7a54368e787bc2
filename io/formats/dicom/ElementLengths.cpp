#include "io/formats/dicom/ElementLengths.h"

#include "io/formats/dicom/Attributes.h"

#include <QtEndian>

#include <algorithm>
#include <array>

namespace raysum::dicom {
namespace {

constexpr std::uint32_t undefinedLength = 0xffff'ffff;
constexpr std::uint32_t metaGroup = 2;
constexpr std::uint32_t itemGroup = 0xfffe;

struct Element {
    std::uint32_t tag = 0;
    std::uint32_t length = 0;
    bool namesType = false;
    bool holdsElements = false;
};

template <typename T>
std::uint32_t readNumber(std::istream& file) {
    std::array<char, sizeof(T)> bytes{};
    file.read(bytes.data(), bytes.size());
    return qFromLittleEndian<T>(bytes.data());
}

// Even in an explicit file, some writers leave out the types within private sequences.
Element readElement(std::istream& file, bool mayNameType) {
    constexpr std::array longTypes{"OB", "OD", "OF", "OL", "OV", "OW", "SQ", "SV", "UC", "UN", "UR", "UT", "UV"};
    const std::uint32_t group = readNumber<std::uint16_t>(file);
    Element element{.tag = group << 16U | readNumber<std::uint16_t>(file), .length = readNumber<std::uint32_t>(file)};
    const std::string type{static_cast<char>(element.length), static_cast<char>(element.length >> 8U)};
    element.namesType = mayNameType && group != itemGroup &&
                        std::ranges::all_of(type, [](char letter) { return letter >= 'A' && letter <= 'Z'; });
    if (element.namesType) {
        const bool isLong = std::ranges::find(longTypes, type) != longTypes.end();
        element.length = isLong ? readNumber<std::uint32_t>(file) : element.length >> 16U;
    }
    element.holdsElements = group == itemGroup || (element.namesType && type == "SQ");
    return element;
}

std::string readText(std::istream& file, std::size_t count) {
    std::string text(count, '\0');
    file.read(text.data(), std::ssize(text));
    return text;
}

} // namespace

ElementWalk walkElements(std::istream& file, std::int64_t fileSize) {
    constexpr std::uint32_t transferSyntaxTag = 0x0002'0010;
    // GDCM mends some small errors in lengths, so those are left to it.
    const std::int64_t mostBytes = fileSize + (16 << 20);
    if (!readText(file, 132).ends_with("DICM")) {
        file.seekg(0);
    }
    std::optional<bool> isExplicit;
    while (true) {
        const Element element = readElement(file, isExplicit.value_or(true));
        if (!file) {
            return {};
        }
        if (element.tag == static_cast<std::uint32_t>(Tag::PixelData)) {
            return {.firstPixels = file.tellg()};
        }
        if (!isExplicit && element.tag >> 16U != metaGroup) {
            isExplicit = element.namesType;
        }
        if (element.holdsElements || element.length == undefinedLength) {
            continue;
        }
        if (element.length > mostBytes) {
            return {.impossibleLength = true};
        }
        if (element.tag != transferSyntaxTag) {
            file.ignore(element.length);
        } else if (const std::string uid = readText(file, element.length);
                   uid.starts_with("1.2.840.10008.1.2.2") || uid.starts_with("1.2.840.10008.1.2.1.99")) {
            return {};
        }
    }
}

} // namespace raysum::dicom
