#include "io/support/PrivateFields.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "core/image/Length.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace raysum {
namespace {

constexpr int sinogramVersion = 1;
constexpr std::int64_t anglesPerLine = 16; ///< MetaIO reads 500 characters of a value.
constexpr std::array<std::string_view, 3> beamNames{"parallel", "fan", "cone"};

constexpr const char* versionField = "raysum_sinogram_version";
constexpr const char* sizeField = "raysum_sinogram_size";
constexpr const char* modeField = "raysum_mode";
constexpr const char* beamField = "raysum_beam";
constexpr const char* centerField = "raysum_center_offset";
constexpr const char* pitchField = "raysum_pitch_mm";
constexpr const char* sourceField = "raysum_source_mm";
constexpr const char* detectorField = "raysum_detector_mm";
constexpr const char* backgroundField = "raysum_background";
constexpr const char* sliceSizeField = "raysum_slice_size";
constexpr const char* sliceSpacingField = "raysum_slice_spacing_mm";
constexpr const char* sliceSpacingKnownField = "raysum_slice_spacing_known";
constexpr const char* unknownAxesField = "raysum_unknown_spacing";
constexpr const char* patientField = "raysum_relates_to_patient";

std::string anglesField(std::int64_t firstAngle) {
    return formatted("raysum_angles_deg_{}", firstAngle);
}

std::string fieldLine(std::string_view name, std::string_view assignment, std::string_view value) {
    return formatted("{}{}{}\n", name, assignment, value);
}

std::string numberList(std::span<const double> numbers) {
    std::string text;
    for (const double number : numbers) {
        text += (text.empty() ? "" : " ") + formatNumber(number);
    }
    return text;
}

bool isFiniteNumber(double value) {
    return std::isfinite(value);
}

std::vector<double> checkedNumbers(const HeaderFields& fields, const QString& name, std::int64_t count,
                                   bool (*isValid)(double)) {
    std::vector<double> numbers = fields.numbers(name, count);
    if (!std::ranges::all_of(numbers, isValid)) {
        fields.refuse(name, isValid == isLength ? "a length" : "finite");
    }
    return numbers;
}

/// The enumerator whose row of `table` has the field's value as its name.
template <typename Enum, typename Table, typename NameOf = std::identity>
Enum namedIn(const HeaderFields& fields, const QString& name, const Table& table, NameOf nameOfRow = {}) {
    const std::string value = fields.text(name).toStdString();
    const auto row = std::ranges::find(table, std::string_view(value), nameOfRow);
    if (row == table.end()) {
        fields.refuse(name, "a name that this version of Raysum knows");
    }
    return static_cast<Enum>(row - table.begin());
}

SinogramMetadata readSinogram(const HeaderFields& fields, const Size3& size) {
    if (fields.integers(versionField, 1).front() != sinogramVersion) {
        fields.refuse(versionField, formatted("{} for this version of Raysum", sinogramVersion));
    }
    // Other programs may keep the fields of an image that they have cropped or resampled.
    if (fields.integers(sizeField, 2) != Shape{size.x, size.y}) {
        fields.refuse(sizeField, formatted("the image's own {} {}", size.x, size.y));
    }
    const std::vector<double> spacingMm = checkedNumbers(fields, sliceSpacingField, 2, isLength);
    const Shape sliceSize = fields.integers(sliceSizeField, 2);
    if (std::ranges::min(sliceSize) < 1) {
        fields.refuse(sliceSizeField, "positive");
    }
    SinogramMetadata sinogram{.centerOffset = checkedNumbers(fields, centerField, 1, isFiniteNumber).front(),
                              .pitchMm = checkedNumbers(fields, pitchField, 1, isLength).front(),
                              .beam = namedIn<BeamKind>(fields, beamField, beamNames),
                              .sourceMm = checkedNumbers(fields, sourceField, 1, isFiniteNumber).front(),
                              .detectorMm = checkedNumbers(fields, detectorField, 1, isFiniteNumber).front(),
                              .mode = namedIn<ProjectionMode>(fields, modeField, allModes, &ModeTraits::name),
                              .background = checkedNumbers(fields, backgroundField, 1, isFiniteNumber).front(),
                              .nu = sliceSize.front(),
                              .nv = sliceSize.back(),
                              .suMm = spacingMm.front(),
                              .svMm = spacingMm.back(),
                              .spacingKnown = fields.integers(sliceSpacingKnownField, 1).front() != 0};
    for (std::int64_t first = 0; first < size.y; first += anglesPerLine) {
        const std::vector<double> line = checkedNumbers(fields, QString::fromStdString(anglesField(first)),
                                                        std::min(anglesPerLine, size.y - first), isFiniteNumber);
        sinogram.anglesDeg.insert(sinogram.anglesDeg.end(), line.begin(), line.end());
    }
    return sinogram;
}

} // namespace

std::string sinogramFields(const Shape& shape, const ImageMetadata& metadata, std::string_view assignment) {
    if (!metadata.sinogram) {
        return {};
    }
    const SinogramMetadata& sinogram = *metadata.sinogram;
    const Size3 size = sizeOf(shape);
    if (std::ssize(sinogram.anglesDeg) != size.y) {
        throw std::invalid_argument("a sinogram needs an angle for each row");
    }
    std::string text;
    const auto add = [&](std::string_view name, std::string_view value) { text += fieldLine(name, assignment, value); };
    add(versionField, std::to_string(sinogramVersion));
    add(sizeField, formatted("{} {}", size.x, size.y));
    add(modeField, traitsOf(sinogram.mode).name);
    add(beamField, beamNames.at(static_cast<std::size_t>(sinogram.beam)));
    add(centerField, formatNumber(sinogram.centerOffset));
    add(pitchField, formatNumber(sinogram.pitchMm));
    add(sourceField, formatNumber(sinogram.sourceMm));
    add(detectorField, formatNumber(sinogram.detectorMm));
    add(backgroundField, formatNumber(sinogram.background));
    add(sliceSizeField, formatted("{} {}", sinogram.nu, sinogram.nv));
    add(sliceSpacingField, numberList(std::array{sinogram.suMm, sinogram.svMm}));
    add(sliceSpacingKnownField, sinogram.spacingKnown ? "1" : "0");
    for (std::int64_t first = 0; first < size.y; first += anglesPerLine) {
        add(anglesField(first),
            numberList(std::span(sinogram.anglesDeg).subspan(first, std::min(anglesPerLine, size.y - first))));
    }
    return text;
}

std::string unknownSpacingField(const ImageGeometry& geometry, std::string_view assignment) {
    std::string letters;
    for (const Axis axis : allAxes) {
        if (!geometry.spacingKnown[axis]) {
            letters += axisLetter(axis);
        }
    }
    return letters.empty() ? "" : fieldLine(unknownAxesField, assignment, letters);
}

std::string noPatientField(const ImageGeometry& geometry, std::string_view assignment) {
    return geometry.relatesToPatient ? "" : fieldLine(patientField, assignment, "0");
}

void readPrivateFields(const HeaderFields& fields, ImageInfo& header) {
    for (const Axis axis : allAxes) {
        // Any spacing but 1 has been set by another program since.
        if (fields.textOr(unknownAxesField, {}).contains(axisLetter(axis)) &&
            std::abs(header.spacingMm[axis].value_or(1) - 1) < 1e-6) {
            header.spacingMm[axis].reset();
        }
    }
    if (fields.textOr(patientField, {}) == "0") {
        header.relatesToPatient = false;
    }
    if (fields.has(versionField) || fields.has(sizeField) || fields.has(QString::fromStdString(anglesField(0)))) {
        try {
            header.sinogram = readSinogram(fields, header.size);
        } catch (const Error& error) {
            header.warnings.push_back(
                formatted("the angles, centre and pitch that it holds are not used: {}", error.what()));
        }
    }
}

} // namespace raysum
