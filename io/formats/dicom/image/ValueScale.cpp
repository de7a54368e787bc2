// PS3.3: the modality LUT (C.11.1), real-world value mappings (C.7.6.16.2.11) and padding (C.7.5.1.1.2).

#include "io/formats/dicom/image/ValueScale.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <QtEndian>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace raysum::dicom {
namespace {

constexpr double wordRange = 65536;

bool hasSignedPixels(const Attributes& file) {
    return file.unsignedValue(Tag::PixelRepresentation) == 1U;
}

/// A number of 16 bits as the pixels would have it, whichever of US and SS it is labelled as.
double likePixels(double word, const Attributes& file) {
    if (!hasSignedPixels(file)) {
        return word < 0 ? word + wordRange : word;
    }
    return word >= wordRange / 2 && word < wordRange ? word - wordRange : word;
}

ValueScale scaleOfPieces(std::vector<ScalePiece> pieces) {
    if (pieces.size() == 1 && pieces.front().table.empty()) {
        return {.rescale = pieces.front().line};
    }
    return {.pieces = std::make_shared<const std::vector<ScalePiece>>(std::move(pieces))};
}

ScalePiece tablePiece(double first, std::vector<float> table) {
    return {.stored = {first, first + static_cast<double>(table.size() - 1)}, .table = std::move(table)};
}

ScalePiece readModalityTable(const Attributes& item, const Attributes& file) {
    const std::vector<double> descriptor = item.values(Tag::LutDescriptor, Vr::US);
    if (descriptor.size() == 3) {
        const auto count = static_cast<std::size_t>(
            std::clamp(descriptor[0] <= 0 ? descriptor[0] + wordRange : descriptor[0], 1.0, wordRange));
        const std::string_view bytes = item.bytes(Tag::LutData);
        std::vector<float> table;
        if (bytes.size() >= 2 * count) {
            table.assign(count, 0);
            for (std::size_t index = 0; index < count; ++index) {
                table[index] = qFromUnaligned<std::uint16_t>(&bytes[2 * index]);
            }
        } else if (descriptor[2] <= 8 && bytes.size() >= count) {
            const auto* entries = reinterpret_cast<const std::uint8_t*>(bytes.data());
            table.assign(entries, entries + count);
        }
        if (!table.empty()) {
            return tablePiece(likePixels(descriptor[1], file), std::move(table));
        }
    }
    throw Error("its modality lookup table is damaged");
}

/// PS3.3, C.8.2.1: a CT states its unit only if that is not HU.
std::optional<bool> isHounsfield(const QString& unit, const Rescale& rescale, const Attributes& file) {
    const QString modality = file.text(Tag::Modality);
    if (unit == "HU") {
        return true;
    }
    if (!QStringList{"CT", "OT", "SC", ""}.contains(modality) ||
        QStringList{"OD", "MGML", "Z_EFF", "ED", "EDW", "PCT"}.contains(unit)) {
        return false;
    }
    // Screenshots of a CT keep its modality, but not its values.
    const bool isCapture = file.text(Tag::SopClassUid).startsWith("1.2.840.10008.5.1.4.1.1.7") ||
                           file.unsignedValue(Tag::BitsAllocated) <= 8U ||
                           file.unsignedValue(Tag::SamplesPerPixel) > 1U;
    // The rule does not cover these, so they need the intercept that scanners use.
    const bool isExempt =
        isCapture || file.text(Tag::ImageType).contains("LOCALIZER") || file.text(Tag::MultiEnergyCt) == "YES";
    const bool implied = modality == "CT" && unit.isEmpty() && (!isExempt || rescale.intercept <= -1000);
    return implied ? std::optional(true) : std::nullopt;
}

ValueScale modalityScaleOf(const Attributes& values, const Attributes& file) {
    if (const std::vector<Attributes> tables = Scope(file, {values}).items(Tag::ModalityLutSequence); !tables.empty()) {
        ValueScale scale = scaleOfPieces({readModalityTable(tables.front(), file)});
        scale.hounsfield = isHounsfield(tables.front().text(Tag::ModalityLutType), {}, file);
        return scale;
    }
    const auto factor = [](std::optional<double> stated) { return stated && std::isnormal(*stated) ? *stated : 1; };
    Rescale rescale{factor(values.number(Tag::RescaleSlope)), values.number(Tag::RescaleIntercept).value_or(0)};
    if (const std::optional<double> doseScale = file.number(Tag::DoseGridScaling)) {
        rescale = {factor(doseScale), 0};
    }
    if (file.text(Tag::SegmentationType) == "FRACTIONAL") {
        rescale = {1 / factor(file.unsignedValue(Tag::MaximumFractionalValue)), 0};
    }
    return {.rescale = rescale, .hounsfield = isHounsfield(values.text(Tag::RescaleType), rescale, file)};
}

std::optional<ScalePiece> readMapping(const Attributes& item, const Attributes& file) {
    const auto bound = [&](Tag word, Tag real, double fallback) {
        const std::optional<double> stated = item.value(word, Vr::US);
        return item.value(real, Vr::FD).value_or(stated ? likePixels(*stated, file) : fallback);
    };
    const double first = bound(Tag::RealWorldFirstValue, Tag::RealWorldFirstFloat, 0);
    if (const std::vector<double> table = item.values(Tag::RealWorldLutData, Vr::FD); !table.empty()) {
        return tablePiece(first, {table.begin(), table.end()});
    }
    const std::optional<double> slope = item.value(Tag::RealWorldSlope, Vr::FD);
    if (!slope || !std::isnormal(*slope)) {
        return std::nullopt;
    }
    return ScalePiece{.stored = {first, bound(Tag::RealWorldLastValue, Tag::RealWorldLastFloat, first)},
                      .line = {*slope, item.value(Tag::RealWorldIntercept, Vr::FD).value_or(0)}};
}

QString unitOfMapping(const Attributes& item) {
    return Scope(item, {}).group(Tag::MeasurementUnitsSequence).text(Tag::CodeValue);
}

Interval intervalBetween(double one, double other) {
    return {std::min(one, other), std::max(one, other)};
}

} // namespace

double ValueScale::realValue(double stored) const {
    if (!pieces || std::isnan(stored)) {
        return rescale.slope * stored + rescale.intercept;
    }
    const ScalePiece& piece = *std::ranges::min_element(*pieces, {}, [=](const ScalePiece& candidate) {
        return std::max(candidate.stored.low - stored, stored - candidate.stored.high);
    });
    if (piece.table.empty()) {
        return piece.line.slope * stored + piece.line.intercept;
    }
    const auto last = static_cast<double>(piece.table.size() - 1);
    return piece.table[static_cast<std::size_t>(std::clamp(stored - piece.stored.low, 0.0, last))];
}

void readModalityScale(const Scope& scope, ImageScales& scales) {
    const Attributes values = scope.group(Tag::PixelValueTransformationSequence);
    scales.modality = modalityScaleOf(values, scope.file());
    scales.modalityHasUnit = scales.modality.hounsfield == true && values.number(Tag::RescaleIntercept);
}

/// The first mapping, and those that continue it in the same unit over other stored values.
void readRealWorldScale(const Scope& scope, ImageScales& scales) {
    constexpr std::size_t mostPieces = 16;
    const std::vector<Attributes> items = scope.items(Tag::RealWorldValueMappingSequence);
    std::vector<ScalePiece> pieces;
    const Attributes* first = nullptr;
    for (const Attributes& item : items) {
        std::optional<ScalePiece> piece = readMapping(item, scope.file());
        const auto overlaps = [&](const ScalePiece& other) {
            return piece->stored.low <= other.stored.high && other.stored.low <= piece->stored.high;
        };
        if (piece && pieces.size() < mostPieces && std::ranges::none_of(pieces, overlaps) &&
            (first == nullptr || unitOfMapping(item) == unitOfMapping(*first))) {
            first = first ? first : &item;
            pieces.push_back(std::move(*piece));
        }
    }
    if (!first) {
        scales.warning = items.empty() ? "" : "its real-world value mapping is damaged: values are as stored";
        return;
    }
    if (items.size() > 1) {
        scales.warning =
            formatted("it has {} real-world value mappings; values follow {}{}", items.size(),
                      quoted(first->localText(Tag::LutLabel, scope.file())),
                      pieces.size() > 1 ? formatted(" and {} more for other stored values", pieces.size() - 1) : "");
    }
    scales.realWorld = scaleOfPieces(std::move(pieces));
    scales.realWorld->hounsfield = unitOfMapping(*first) == "[hnsf'U]";
}

std::optional<Interval> readPadding(const Attributes& file) {
    for (const auto& [pixels, tag, limit, vr] :
         {std::tuple(Tag::FloatPixelData, Tag::FloatPaddingValue, Tag::FloatPaddingLimit, Vr::FL),
          std::tuple(Tag::DoubleFloatPixelData, Tag::DoubleFloatPaddingValue, Tag::DoubleFloatPaddingLimit, Vr::FD)}) {
        if (!file.bytes(pixels).empty()) {
            const std::optional<double> value = file.value(tag, vr);
            return value ? std::optional(intervalBetween(*value, file.value(limit, vr).value_or(*value)))
                         : std::nullopt;
        }
    }
    const std::optional<double> value = file.value(Tag::PixelPaddingValue, Vr::US);
    if (!value) {
        return std::nullopt;
    }
    const Interval stated = intervalBetween(*value, file.value(Tag::PixelPaddingLimit, Vr::US).value_or(*value));
    // Taken as unsigned, a range from -2000 to 0 would turn inside out, and hold all the data.
    if (stated.low < 0 && stated.high >= 0) {
        return stated;
    }
    // The pixels' sign may lie in a lower bit, which some writers do not extend here.
    const double range = std::exp2(std::min(file.unsignedValue(Tag::BitsStored).value_or(16), 16U));
    const auto stored = [&](double word) {
        const bool unextended = hasSignedPixels(file) && word >= range / 2 && word < range;
        return unextended ? word - range : likePixels(word, file);
    };
    return intervalBetween(stored(stated.low), stored(stated.high));
}

} // namespace raysum::dicom
