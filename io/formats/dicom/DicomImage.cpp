#include "io/formats/dicom/DicomImage.h"

#include "core/Error.h"
#include "io/support/DirectionCosines.h"

#include <algorithm>
#include <cmath>

namespace raysum::dicom {
namespace {

/// Where an image's attributes are: among its own functional groups, the shared ones, or those of the file.
class Scope {
public:
    Scope(Attributes file, std::vector<Attributes> groups) : m_file(std::move(file)), m_groups(std::move(groups)) {}

    [[nodiscard]] const Attributes& file() const { return m_file; }

    [[nodiscard]] Attributes group(Tag sequence) const {
        for (const Attributes& groups : m_groups) {
            if (const std::vector<Attributes> items = groups.items(sequence); !items.empty()) {
                return items.front();
            }
        }
        return m_file;
    }

private:
    Attributes m_file;
    std::vector<Attributes> m_groups;
};

void readPlane(const Scope& scope, DicomImage& image) {
    const std::vector<double> cosines = scope.group(Tag::PlaneOrientationSequence).numbers(Tag::ImageOrientation);
    if (cosines.size() == 6) {
        const Vec3 column{cosines[3], cosines[4], cosines[5]};
        image.axes = sliceFrame({cosines[0], cosines[1], cosines[2]}, column);
        image.shearCosine = image.axes ? dot(image.axes->x, column) / stepLength(column) : 0;
    }
    const std::vector<double> position = scope.group(Tag::PlanePositionSequence).numbers(Tag::ImagePosition);
    if (position.size() == 3 && image.axes && std::ranges::all_of(position, isCoordinate)) {
        image.positionMm = {position[0], position[1], position[2]};
    }
}

void readSpacing(const Scope& scope, DicomImage& image) {
    const Attributes measures = scope.group(Tag::PixelMeasuresSequence);
    for (const Attributes& source : {measures, scope.file()}) {
        for (const Tag tag : {Tag::PixelSpacing, Tag::ImagerPixelSpacing}) {
            // The first number is the distance between rows.
            if (const std::vector<double> spacing = source.numbers(tag); !spacing.empty() && !image.spacingMm.x) {
                image.spacingMm = {knownSpacing(spacing.back()), knownSpacing(spacing.front())};
            }
        }
    }
    image.statedGapMm = knownSpacing(measures.number(Tag::SpacingBetweenSlices).value_or(0));
    for (const Tag tag : {Tag::SpacingBetweenSlices, Tag::SliceThickness}) {
        for (const Attributes& source : {measures, scope.file()}) {
            if (!image.spacingMm.z) {
                image.spacingMm.z = knownSpacing(source.number(tag).value_or(0));
            }
        }
    }
}

void readRescale(const Scope& scope, DicomImage& image) {
    const Attributes values = scope.group(Tag::PixelValueTransformationSequence);
    const auto factor = [](std::optional<double> stated) { return stated && std::isnormal(*stated) ? *stated : 1; };
    image.rescale = {factor(values.number(Tag::RescaleSlope)), values.number(Tag::RescaleIntercept).value_or(0)};
    if (const std::optional<double> doseScale = scope.file().number(Tag::DoseGridScaling)) {
        image.rescale = {factor(doseScale), 0};
    }
    if (scope.file().text(Tag::SegmentationType) == "FRACTIONAL") {
        image.rescale = {1 / factor(scope.file().unsignedValue(Tag::MaximumFractionalValue)), 0};
    }
    // Converters label anything as CT, so the label counts only with the intercept that scanners use.
    const QString unit = values.text(Tag::RescaleType);
    const bool scannerScale = image.rescale.intercept <= -1000 && scope.file().text(Tag::Modality) == "CT";
    image.statesHounsfield = unit == "HU" || (unit.isEmpty() && scannerScale);
}

DicomImage describeImage(const Scope& scope) {
    DicomImage image;
    readPlane(scope, image);
    readSpacing(scope, image);
    readRescale(scope, image);
    image.segment =
        scope.group(Tag::SegmentIdentificationSequence).unsignedValue(Tag::ReferencedSegmentNumber).value_or(0);
    const auto number = [&](Tag tag) { return scope.file().number(tag).value_or(0); };
    const auto timeIndex = scope.group(Tag::FrameContentSequence).unsignedValue(Tag::TemporalPositionIndex);
    image.acquisitionOrder = {timeIndex ? *timeIndex : number(Tag::TemporalPosition), number(Tag::EchoNumber),
                              number(Tag::AcquisitionNumber), number(Tag::InstanceNumber)};
    return image;
}

} // namespace

std::vector<DicomImage> describeImages(const Attributes& file, std::int64_t count) {
    const std::vector<Attributes> shared = file.items(Tag::SharedFunctionalGroups);
    const std::vector<Attributes> own = file.items(Tag::PerFrameFunctionalGroups);
    const std::vector<double> offsetsMm = file.numbers(Tag::GridFrameOffsetVector);
    if (!own.empty() && std::ssize(own) < count) {
        throw Error("its header describes fewer images than it holds");
    }
    const bool hasOffsets = std::ssize(offsetsMm) >= count && std::ranges::all_of(offsetsMm, isCoordinate);
    std::vector<DicomImage> images;
    for (std::int64_t index = 0; index < count; ++index) {
        std::vector<Attributes> groups = shared;
        if (!own.empty()) {
            groups.insert(groups.begin(), own[index]);
        }
        DicomImage image = describeImage(Scope(file, std::move(groups)));
        if (image.positionMm && hasOffsets) {
            image.positionMm = *image.positionMm + (offsetsMm[index] - offsetsMm.front()) * image.axes->z;
        } else if (count > 1 && own.empty()) {
            // The file's one position is that of its first image.
            image.positionMm.reset();
        }
        images.push_back(image);
    }
    return images;
}

} // namespace raysum::dicom
