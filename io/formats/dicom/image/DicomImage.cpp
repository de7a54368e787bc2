#include "io/formats/dicom/image/DicomImage.h"

#include "core/Error.h"
#include "io/support/DirectionCosines.h"

#include <algorithm>
#include <cmath>

namespace raysum::dicom {
namespace {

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
    image.thicknessMm = knownSpacing(measures.number(Tag::SliceThickness).value_or(0));
    for (const Tag tag : {Tag::SpacingBetweenSlices, Tag::SliceThickness}) {
        for (const Attributes& source : {measures, scope.file()}) {
            if (!image.spacingMm.z) {
                image.spacingMm.z = knownSpacing(source.number(tag).value_or(0));
            }
        }
    }
}

void readOrder(const Scope& scope, DicomImage& image) {
    const auto number = [&](Tag tag) { return scope.file().number(tag).value_or(0); };
    const Attributes content = scope.group(Tag::FrameContentSequence);
    image.order = {content.value(Tag::TemporalPositionIndex, Vr::UL).value_or(number(Tag::TemporalPosition)),
                   number(Tag::EchoNumber),
                   content.value(Tag::FrameAcquisitionNumber, Vr::US).value_or(number(Tag::AcquisitionNumber)),
                   number(Tag::InstanceNumber)};
    image.timeOfDay =
        std::fmod(content.number(Tag::FrameAcquisitionDateTime).value_or(number(Tag::AcquisitionTime)), 1e6);
    image.triggerTimeMs = scope.group(Tag::CardiacSynchronizationSequence)
                              .value(Tag::CardiacTriggerDelay, Vr::FD)
                              .value_or(number(Tag::TriggerTime));
    image.referenceTimeMs = number(Tag::FrameReferenceTime);
    image.echoTimeMs =
        scope.group(Tag::MrEchoSequence).value(Tag::EffectiveEchoTime, Vr::FD).value_or(number(Tag::EchoTime));
}

DicomImage describeImage(const Scope& scope, const std::vector<int>& dimensions, ImageScales scales) {
    DicomImage image{.scales = std::move(scales), .labels = readFrameLabels(scope, dimensions)};
    readPlane(scope.group(Tag::PlaneOrientationSequence), scope.group(Tag::PlanePositionSequence), image);
    readSpacing(scope, image);
    readOrder(scope, image);
    image.segment =
        scope.group(Tag::SegmentIdentificationSequence).unsignedValue(Tag::ReferencedSegmentNumber).value_or(0);
    return image;
}

/// A table that the images share is read once, and held once.
ImageScales scalesOfFrame(const Scope& scope, const Attributes& own, const ImageScales& shared) {
    ImageScales scales = shared;
    if (!own.items(Tag::PixelValueTransformationSequence).empty()) {
        readModalityScale(scope, scales);
    }
    if (!own.items(Tag::RealWorldValueMappingSequence).empty()) {
        readRealWorldScale(scope, scales);
    }
    return scales;
}

} // namespace

std::optional<Vec3> readPosition(const Attributes& attributes) {
    const std::vector<double> position = attributes.numbers(Tag::ImagePosition);
    if (position.size() != 3 || !std::ranges::all_of(position, isCoordinate)) {
        return std::nullopt;
    }
    return Vec3{position[0], position[1], position[2]};
}

void readPlane(const Attributes& withOrientation, const Attributes& withPosition, DicomImage& image) {
    const std::vector<double> cosines = withOrientation.numbers(Tag::ImageOrientation);
    if (cosines.size() == 6) {
        const Vec3 column{cosines[3], cosines[4], cosines[5]};
        image.axes = sliceFrame({cosines[0], cosines[1], cosines[2]}, column);
        image.shearCosine = image.axes ? dot(image.axes->x, column) / stepLength(column) : 0;
    }
    if (image.axes) {
        image.positionMm = readPosition(withPosition);
    }
}

std::vector<DicomImage> describeImages(const Attributes& file, std::int64_t count) {
    const std::vector<Attributes> shared = file.items(Tag::SharedFunctionalGroups);
    const std::vector<Attributes> own = file.items(Tag::PerFrameFunctionalGroups);
    const std::vector<double> offsetsMm = file.numbers(Tag::GridFrameOffsetVector);
    if (!own.empty() && std::ssize(own) < count) {
        throw Error("its header describes fewer images than it holds");
    }
    const bool hasOffsets = std::ssize(offsetsMm) >= count && std::ranges::all_of(offsetsMm, isCoordinate);
    const std::vector<int> dimensions = frameDimensions(file);
    const Scope sharedScope(file, shared);
    ImageScales scales;
    readModalityScale(sharedScope, scales);
    readRealWorldScale(sharedScope, scales);
    const DicomImage common = describeImage(sharedScope, dimensions, scales);
    std::vector<DicomImage> images;
    for (std::int64_t index = 0; index < count; ++index) {
        DicomImage& image = images.emplace_back(common);
        if (!own.empty()) {
            std::vector<Attributes> groups = shared;
            groups.insert(groups.begin(), own[index]);
            const Scope scope(file, std::move(groups));
            image = describeImage(scope, dimensions, scalesOfFrame(scope, own[index], scales));
        }
        image.order.inFile = static_cast<double>(index);
        if (image.positionMm && hasOffsets) {
            image.positionMm = *image.positionMm + (offsetsMm[index] - offsetsMm.front()) * image.axes->z;
        } else if (count > 1 && own.empty()) {
            // The file's one position is that of its first image.
            image.positionMm.reset();
        }
    }
    return images;
}

} // namespace raysum::dicom
