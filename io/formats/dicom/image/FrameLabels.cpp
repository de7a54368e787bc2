#include "io/formats/dicom/image/FrameLabels.h"

#include "io/formats/dicom/image/CsaHeader.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace raysum::dicom {
namespace {

struct StandardLabel {
    Trait trait;
    Tag tag;
    Vr vr = Vr::Text;
    Tag group = Tag::None;
};

constexpr std::array<StandardLabel, 17> standardLabels{
    {{Trait::Time, Tag::TemporalPosition},
     {Trait::Time, Tag::TemporalPositionIndex, Vr::UL, Tag::FrameContentSequence},
     {Trait::Time, Tag::FrameReferenceTime},
     {Trait::Phase, Tag::TriggerTime},
     {Trait::Phase, Tag::CardiacPhasePercentage, Vr::FL, Tag::CardiacSynchronizationSequence},
     {Trait::Phase, Tag::CardiacTriggerDelay, Vr::FD, Tag::CardiacSynchronizationSequence},
     {Trait::Phase, Tag::RespiratoryPhasePercentage, Vr::FL, Tag::RespiratorySynchronizationSequence},
     {Trait::Phase, Tag::RespiratoryTriggerDelay, Vr::FD, Tag::RespiratorySynchronizationSequence},
     {Trait::Echo, Tag::EchoNumber},
     {Trait::Echo, Tag::EchoTime},
     {Trait::Echo, Tag::EffectiveEchoTime, Vr::FD, Tag::MrEchoSequence},
     {Trait::Contrast, Tag::InversionTime},
     {Trait::Contrast, Tag::FlipAngle},
     {Trait::Contrast, Tag::Kvp},
     {Trait::Diffusion, Tag::DiffusionBValue, Vr::FD, Tag::MrDiffusionSequence},
     {Trait::Pass, Tag::AcquisitionNumber},
     {Trait::Pass, Tag::FrameAcquisitionNumber, Vr::US, Tag::FrameContentSequence}}};

struct PrivateLabel {
    Trait trait;
    PrivateTag tag;
    Vr vr = Vr::Text;
    std::size_t count = 1;
};

// For each maker the b-value comes first, and then the direction.
constexpr std::array<PrivateLabel, 16> privateLabels{
    {{Trait::Diffusion, {0x0019, 0x0c, "SIEMENS MR HEADER"}},
     {Trait::Diffusion, {0x0019, 0x0e, "SIEMENS MR HEADER"}, Vr::FD, 3},
     {Trait::Diffusion, {0x0043, 0x39, "GEMS_PARM_01"}},
     {Trait::Diffusion, {0x0019, 0xbb, "GEMS_ACQU_01"}},
     {Trait::Diffusion, {0x0019, 0xbc, "GEMS_ACQU_01"}},
     {Trait::Diffusion, {0x0019, 0xbd, "GEMS_ACQU_01"}},
     {Trait::ImageType, {0x0043, 0x2f, "GEMS_PARM_01"}, Vr::SS},
     {Trait::Diffusion, {0x2001, 0x03, "Philips Imaging DD 001"}, Vr::FL},
     {Trait::Diffusion, {0x2005, 0xb0, "Philips MR Imaging DD 001"}, Vr::FL},
     {Trait::Diffusion, {0x2005, 0xb1, "Philips MR Imaging DD 001"}, Vr::FL},
     {Trait::Diffusion, {0x2005, 0xb2, "Philips MR Imaging DD 001"}, Vr::FL},
     {Trait::Diffusion, {0x2005, 0x12, "Philips MR Imaging DD 005"}},
     {Trait::Diffusion, {0x2005, 0x13, "Philips MR Imaging DD 005"}},
     {Trait::Phase, {0x2001, 0x08, "Philips Imaging DD 001"}},
     {Trait::Diffusion, {0x0065, 0x09, "Image Private Header"}, Vr::FD},
     {Trait::Diffusion, {0x0065, 0x37, "Image Private Header"}, Vr::FD, 3}}};

/// Magnitude, phase, real and imaginary parts in this order, and then whatever else the words say.
std::vector<double> imageTypeNumbers(const QStringList& words) {
    const QStringList parts{"M", "MAGNITUDE", "P", "PHASE", "R", "REAL", "I", "IMAGINARY"};
    const auto part = std::ranges::find_first_of(parts, words);
    return {static_cast<double>(part - parts.begin()), static_cast<double>(qChecksum(words.join(' ').toUtf8()))};
}

/// PET counts its images through all gates or time slices (PS3.3, C.8.9.4.1.9).
std::vector<double> petVolumeNumber(const Attributes& file) {
    const double index = file.value(Tag::ImageIndex, Vr::US).value_or(0);
    const double slices = file.value(Tag::NumberOfSlices, Vr::US).value_or(0);
    return index > 0 && slices > 0 ? std::vector{std::floor((index - 1) / slices)} : std::vector<double>();
}

} // namespace

std::vector<int> frameDimensions(const Attributes& file) {
    constexpr int mostDimensions = 16;
    constexpr std::array spatial{Tag::InStackPositionNumber, Tag::ImagePosition, Tag::PlanePositionSequence,
                                 Tag::ImagePositionVolume};
    const std::vector<Attributes> stated = file.items(Tag::DimensionIndexSequence);
    std::vector<int> dimensions;
    for (int index = 0; index < std::min<std::int64_t>(std::ssize(stated), mostDimensions); ++index) {
        const std::vector<Tag> pointer = stated[index].tags(Tag::DimensionIndexPointer);
        if (std::ranges::find_first_of(pointer, spatial) == pointer.end()) {
            dimensions.push_back(index);
        }
    }
    return dimensions;
}

FrameLabels readFrameLabels(const Scope& scope, const std::vector<int>& dimensions) {
    const Attributes& file = scope.file();
    FrameLabels labels;
    int next = 0;
    const auto add = [&](Trait trait, const std::vector<double>& numbers, std::size_t count) {
        for (std::size_t index = 0; index < count; ++index, ++next) {
            if (index < numbers.size()) {
                // The last digits of a direction may differ from slice to slice.
                labels[{trait, next}] = std::round(1000 * numbers[index]);
            }
        }
    };
    for (const StandardLabel& label : standardLabels) {
        add(label.trait, (label.group == Tag::None ? file : scope.group(label.group)).values(label.tag, label.vr), 1);
    }
    const Scope diffusion(file, {scope.group(Tag::MrDiffusionSequence)});
    add(Trait::Diffusion, diffusion.group(Tag::GradientDirectionSequence).values(Tag::GradientOrientation, Vr::FD), 3);
    for (const PrivateLabel& label : privateLabels) {
        add(label.trait, file.values(file.resolve(label.tag), label.vr), label.count);
    }
    add(Trait::Diffusion, csaNumbers(file, "B_value"), 1);
    add(Trait::Diffusion, csaNumbers(file, "DiffusionGradientDirection"), 3);
    add(Trait::Time, petVolumeNumber(file), 1);
    const Attributes type = scope.group(Tag::MrImageFrameTypeSequence);
    add(Trait::ImageType,
        imageTypeNumbers(type.words(Tag::ComplexImageComponent) + type.words(Tag::FrameType) +
                         type.words(Tag::ImageType)),
        2);
    const std::vector<double> indices =
        scope.group(Tag::FrameContentSequence).values(Tag::DimensionIndexValues, Vr::UL);
    for (const int dimension : dimensions) {
        if (dimension < std::ssize(indices)) {
            labels[{Trait::Dimension, dimension}] = indices[dimension];
        }
    }
    return labels;
}

} // namespace raysum::dicom
