#include "io/formats/dicom/Attributes.h"

#include "core/NumberText.h"
#include "io/formats/dicom/CharacterSet.h"
#include "io/formats/dicom/DicomValidator.h"
#include "io/support/TextHeader.h"

#include <QtEndian>

#include <gdcmDataSet.h>
#include <gdcmSequenceOfItems.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace raysum::dicom {
namespace {

const gdcm::DataElement* find(const gdcm::DataSet& dataSet, Tag tag) {
    const gdcm::Tag key(static_cast<std::uint32_t>(tag));
    return tag != Tag::None && dataSet.FindDataElement(key) ? &dataSet.GetDataElement(key) : nullptr;
}

Vr vrOf(const gdcm::DataElement& element, Vr implied) {
    constexpr std::array<std::pair<gdcm::VR::VRType, Vr>, 8> known{{{gdcm::VR::DS, Vr::Text},
                                                                    {gdcm::VR::IS, Vr::Text},
                                                                    {gdcm::VR::US, Vr::US},
                                                                    {gdcm::VR::SS, Vr::SS},
                                                                    {gdcm::VR::UL, Vr::UL},
                                                                    {gdcm::VR::SL, Vr::SL},
                                                                    {gdcm::VR::FL, Vr::FL},
                                                                    {gdcm::VR::FD, Vr::FD}}};
    const gdcm::VR::VRType stated = element.GetVR();
    const auto* found = std::ranges::find(known, stated, &std::pair<gdcm::VR::VRType, Vr>::first);
    return found == known.end() ? implied : found->second;
}

template <typename T>
std::vector<double> binaryValues(std::string_view bytes) {
    std::vector<double> values(bytes.size() / sizeof(T));
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = qFromUnaligned<T>(&bytes[index * sizeof(T)]);
    }
    return std::ranges::all_of(values, [](double value) { return std::isfinite(value); }) ? values
                                                                                          : std::vector<double>();
}

} // namespace

Attributes::Attributes(const gdcm::DataSet& dataSet) : m_dataSet(std::make_shared<gdcm::DataSet>(dataSet)) {}

std::string_view Attributes::bytes(Tag tag) const {
    const gdcm::DataElement* element = find(*m_dataSet, tag);
    const gdcm::ByteValue* value = element ? element->GetByteValue() : nullptr;
    return value && value->GetPointer() ? std::string_view(value->GetPointer(), value->GetLength())
                                        : std::string_view();
}

QString Attributes::text(Tag tag) const {
    return decodeText(bytes(tag)).remove(QChar::Null).trimmed();
}

QStringList Attributes::words(Tag tag) const {
    QStringList all = text(tag).split('\\', Qt::SkipEmptyParts);
    for (QString& word : all) {
        word = word.trimmed();
    }
    return all;
}

QString Attributes::localText(Tag tag, const Attributes& file) const {
    constexpr std::size_t longest = 1024; // The standard allows 64 characters.
    const QStringList own = words(Tag::SpecificCharacterSet);
    return decodeCharacters(bytes(tag).substr(0, longest), own.isEmpty() ? file.words(Tag::SpecificCharacterSet) : own)
        .remove(QChar::Null)
        .trimmed();
}

std::vector<double> Attributes::numbers(Tag tag) const {
    std::vector<double> values;
    // A decimal comma is against the standard, but writers in a German or French locale leave them.
    for (const QString& word : text(tag).replace(',', '.').split('\\', Qt::SkipEmptyParts)) {
        const std::optional<double> value = parseNumber(word.trimmed().toStdString());
        if (!value || !std::isfinite(*value)) {
            return {};
        }
        values.push_back(*value);
    }
    return values;
}

std::optional<double> Attributes::number(Tag tag) const {
    const std::vector<double> values = numbers(tag);
    return values.empty() ? std::nullopt : std::optional(values.front());
}

std::optional<std::uint32_t> Attributes::unsignedValue(Tag tag) const {
    const std::string_view value = bytes(tag);
    if (value.size() == sizeof(std::uint16_t)) {
        return qFromUnaligned<std::uint16_t>(value.data());
    }
    if (value.size() == sizeof(std::uint32_t)) {
        return qFromUnaligned<std::uint32_t>(value.data());
    }
    return std::nullopt;
}

std::vector<double> Attributes::values(Tag tag, Vr implied) const {
    const gdcm::DataElement* element = find(*m_dataSet, tag);
    if (!element) {
        return {};
    }
    switch (vrOf(*element, implied)) {
    case Vr::US:
        return binaryValues<std::uint16_t>(bytes(tag));
    case Vr::SS:
        return binaryValues<std::int16_t>(bytes(tag));
    case Vr::UL:
        return binaryValues<std::uint32_t>(bytes(tag));
    case Vr::SL:
        return binaryValues<std::int32_t>(bytes(tag));
    case Vr::FL:
        return binaryValues<float>(bytes(tag));
    case Vr::FD:
        return binaryValues<double>(bytes(tag));
    case Vr::Text:
        break;
    }
    return numbers(tag);
}

std::optional<double> Attributes::value(Tag tag, Vr implied) const {
    const std::vector<double> all = values(tag, implied);
    return all.empty() ? std::nullopt : std::optional(all.front());
}

std::vector<Tag> Attributes::tags(Tag tag) const {
    const std::vector<double> halves = binaryValues<std::uint16_t>(bytes(tag));
    std::vector<Tag> found;
    for (std::size_t at = 0; at + 1 < halves.size(); at += 2) {
        found.push_back(static_cast<Tag>(static_cast<std::uint32_t>(halves[at] * 0x1'0000 + halves[at + 1])));
    }
    return found;
}

Tag Attributes::resolve(const PrivateTag& tag) const {
    constexpr std::uint16_t firstBlock = 0x10;
    const auto inBlock = [&](std::uint32_t block) {
        return static_cast<Tag>(std::uint32_t{tag.group} << 16U | block << 8U | tag.element);
    };
    const auto& elements = m_dataSet->GetDES();
    const auto first = elements.lower_bound(gdcm::DataElement(gdcm::Tag(tag.group, firstBlock)));
    const auto end = elements.lower_bound(gdcm::DataElement(gdcm::Tag(tag.group, 0x100)));
    for (auto creator = first; creator != end; ++creator) {
        const QString name = text(static_cast<Tag>(creator->GetTag().GetElementTag()));
        if (name.compare(QLatin1StringView(tag.creator), Qt::CaseInsensitive) == 0) {
            return inBlock(creator->GetTag().GetElement());
        }
    }
    // Anonymisers may remove the creators, and keep their elements.
    return first == end ? inBlock(firstBlock) : Tag::None;
}

std::vector<Attributes> Attributes::items(Tag sequence) const {
    std::vector<Attributes> found;
    const gdcm::DataElement* element = find(*m_dataSet, sequence);
    if (element && !element->IsEmpty()) {
        checkItems(bytes(sequence));
        const gdcm::SmartPointer<gdcm::SequenceOfItems> list = element->GetValueAsSQ();
        for (std::size_t number = 1; list.GetPointer() && number <= list->GetNumberOfItems(); ++number) {
            found.emplace_back(list->GetItem(number).GetNestedDataSet());
        }
    }
    return found;
}

} // namespace raysum::dicom
