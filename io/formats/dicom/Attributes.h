#pragma once

#include "io/formats/dicom/Tags.h"

#include <QStringList>

#include <memory>
#include <optional>
#include <vector>

namespace gdcm {
class DataSet;
} // namespace gdcm

namespace raysum::dicom {

/// The value representations (VRs) of numbers.
enum class Vr : std::uint8_t { Text, US, SS, UL, SL, FL, FD };

/// The values of a data set. Numbers are parsed here, since GDCM's accessors follow the user's locale.
class Attributes {
public:
    explicit Attributes(const gdcm::DataSet& dataSet);

    /// Empty where the attribute is missing. Valid while this object lives.
    [[nodiscard]] std::string_view bytes(Tag tag) const;

    [[nodiscard]] QString text(Tag tag) const;
    [[nodiscard]] QStringList words(Tag tag) const;

    /// A name or a description, in the character set that this data set states, or else the file that holds it.
    [[nodiscard]] QString localText(Tag tag, const Attributes& file) const;

    /// Decimal or integer strings; empty unless all are finite numbers.
    [[nodiscard]] std::vector<double> numbers(Tag tag) const;
    [[nodiscard]] std::optional<double> number(Tag tag) const;

    /// A binary value of 16 or 32 bits.
    [[nodiscard]] std::optional<std::uint32_t> unsignedValue(Tag tag) const;

    /// Numbers of any VR; `implied` is for elements that state none. Empty unless all are finite.
    [[nodiscard]] std::vector<double> values(Tag tag, Vr implied) const;
    [[nodiscard]] std::optional<double> value(Tag tag, Vr implied) const;

    /// The value of an attribute that points to others.
    [[nodiscard]] std::vector<Tag> tags(Tag tag) const;

    [[nodiscard]] std::vector<Attributes> items(Tag sequence) const;

    /// Tag::None if the creator has no block here.
    [[nodiscard]] Tag resolve(const PrivateTag& tag) const;

private:
    std::shared_ptr<const gdcm::DataSet> m_dataSet;
};

} // namespace raysum::dicom
