#include "io/formats/dicom/Attributes.h"

#include "core/NumberText.h"
#include "io/formats/dicom/DicomValidator.h"
#include "io/support/TextHeader.h"

#include <QtEndian>

#include <gdcmDataSet.h>
#include <gdcmSequenceOfItems.h>

#include <cmath>

namespace raysum::dicom {
namespace {

const gdcm::DataElement* find(const gdcm::DataSet& dataSet, Tag tag) {
    const gdcm::Tag key(static_cast<std::uint32_t>(tag));
    return dataSet.FindDataElement(key) ? &dataSet.GetDataElement(key) : nullptr;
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
