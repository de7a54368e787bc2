// PS3.3: the NM modules for frames (C.8.4.8), detectors (C.8.4.11) and reconstructions (C.8.4.15).

#include "io/formats/dicom/image/NuclearMedicine.h"

#include <algorithm>
#include <array>

namespace raysum::dicom {
namespace {

constexpr std::array frameVectors{Tag::EnergyWindowVector, Tag::DetectorVector,    Tag::PhaseVector,
                                  Tag::RotationVector,     Tag::RrIntervalVector,  Tag::TimeSlotVector,
                                  Tag::SliceVector,        Tag::AngularViewVector, Tag::TimeSliceVector};

/// The slowest first.
std::vector<Tag> vectorsInUse(const Attributes& attributes) {
    std::vector<Tag> vectors;
    std::vector<Tag> named = attributes.tags(Tag::FrameIncrementPointer);
    if (named.empty()) {
        named.assign(frameVectors.begin(), frameVectors.end());
        std::erase_if(named, [&](Tag tag) { return attributes.bytes(tag).empty(); });
    }
    for (const Tag tag : named) {
        if (std::ranges::count(frameVectors, tag) > 0 && std::ranges::count(vectors, tag) == 0) {
            vectors.push_back(tag);
        }
    }
    return vectors;
}

/// For images whose `order.inFile` counts the slices from 0.
void placeReconstruction(const Attributes& attributes, DicomFile& file) {
    const Attributes detector = Scope(attributes, {}).group(Tag::DetectorInformationSequence);
    DicomImage first;
    readPlane(detector, detector, first);
    if (!first.positionMm) {
        readPlane(first.axes ? detector : attributes, attributes, first);
    }
    const std::optional<double> gapMm = file.images.front().spacingMm.z;
    if (!first.axes || (!gapMm && file.images.size() > 1)) {
        return;
    }
    if (!first.positionMm) {
        file.warnings.emplace_back("it states an orientation but no position, so its first slice is put at the origin");
    }
    const double sign = attributes.number(Tag::SpacingBetweenSlices).value_or(0) < 0 ? -1 : 1;
    for (DicomImage& image : file.images) {
        image.axes = first.axes;
        image.shearCosine = first.shearCosine;
        image.positionMm =
            first.positionMm.value_or(Vec3{}) + sign * gapMm.value_or(0) * image.order.inFile * first.axes->z;
    }
}

} // namespace

void applyFrameVectors(const Attributes& attributes, DicomFile& file) {
    const std::vector<Tag> vectors = vectorsInUse(attributes);
    for (int place = 0; const Tag tag : vectors) {
        const std::vector<double> numbers = attributes.values(tag, Vr::US);
        if (numbers.size() < file.images.size()) {
            file.warnings.emplace_back("a frame vector is missing or too short, so its images may be out of place");
            continue;
        }
        for (std::size_t index = 0; index < file.images.size(); ++index) {
            if (tag == Tag::SliceVector || tag == Tag::AngularViewVector) {
                file.images[index].order.inFile = std::clamp(numbers[index], 0.0, 65535.0) - 1;
            } else {
                file.images[index].labels[{Trait::FrameVector, place}] = numbers[index];
            }
        }
        ++place;
    }
    // Projections and planar images have a plane for each detector and view, but lie in no stack.
    const bool isReconstruction = std::ranges::count(vectors, Tag::SliceVector) > 0 ||
                                  (vectors.empty() && attributes.text(Tag::Modality) == "NM" &&
                                   attributes.text(Tag::ImageType).contains("RECON"));
    if (isReconstruction && !file.images.front().positionMm) {
        placeReconstruction(attributes, file);
    }
}

} // namespace raysum::dicom
