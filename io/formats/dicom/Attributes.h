#pragma once

#include <QString>

#include <memory>
#include <optional>
#include <vector>

namespace gdcm {
class DataSet;
} // namespace gdcm

namespace raysum::dicom {

/// Group and element, as in DICOM's data dictionary.
enum class Tag : std::uint32_t {
    ImageType = 0x0008'0008,
    SopClassUid = 0x0008'0016,
    SopInstanceUid = 0x0008'0018,
    Modality = 0x0008'0060,
    SeriesDescription = 0x0008'103e,
    SliceThickness = 0x0018'0050,
    EchoNumber = 0x0018'0086,
    SpacingBetweenSlices = 0x0018'0088,
    ImagerPixelSpacing = 0x0018'1164,
    SeriesInstanceUid = 0x0020'000e,
    SeriesNumber = 0x0020'0011,
    AcquisitionNumber = 0x0020'0012,
    InstanceNumber = 0x0020'0013,
    ImagePosition = 0x0020'0032,
    ImageOrientation = 0x0020'0037,
    TemporalPosition = 0x0020'0100,
    FrameContentSequence = 0x0020'9111,
    PlanePositionSequence = 0x0020'9113,
    PlaneOrientationSequence = 0x0020'9116,
    TemporalPositionIndex = 0x0020'9128,
    SamplesPerPixel = 0x0028'0002,
    PhotometricInterpretation = 0x0028'0004,
    PlanarConfiguration = 0x0028'0006,
    NumberOfFrames = 0x0028'0008,
    Rows = 0x0028'0010,
    Columns = 0x0028'0011,
    PixelSpacing = 0x0028'0030,
    BitsAllocated = 0x0028'0100,
    BitsStored = 0x0028'0101,
    HighBit = 0x0028'0102,
    PixelRepresentation = 0x0028'0103,
    RescaleIntercept = 0x0028'1052,
    RescaleSlope = 0x0028'1053,
    RescaleType = 0x0028'1054,
    RedPaletteDescriptor = 0x0028'1101, ///< Green and blue follow each of these.
    RedPaletteData = 0x0028'1201,
    SegmentedRedPaletteData = 0x0028'1221,
    ModalityLutSequence = 0x0028'3000,
    PixelMeasuresSequence = 0x0028'9110,
    PixelValueTransformationSequence = 0x0028'9145,
    SegmentationType = 0x0062'0001,
    SegmentSequence = 0x0062'0002,
    SegmentNumber = 0x0062'0004,
    SegmentLabel = 0x0062'0005,
    SegmentIdentificationSequence = 0x0062'000a,
    ReferencedSegmentNumber = 0x0062'000b,
    MaximumFractionalValue = 0x0062'000e,
    GridFrameOffsetVector = 0x3004'000c,
    DoseGridScaling = 0x3004'000e,
    SharedFunctionalGroups = 0x5200'9229,
    PerFrameFunctionalGroups = 0x5200'9230,
    FloatPixelData = 0x7fe0'0008,
    DoubleFloatPixelData = 0x7fe0'0009,
    PixelData = 0x7fe0'0010,
};

/// The values of a data set. Numbers are parsed here, since GDCM's accessors follow the user's locale.
class Attributes {
public:
    explicit Attributes(const gdcm::DataSet& dataSet);

    /// Empty where the attribute is missing. Valid while this object lives.
    [[nodiscard]] std::string_view bytes(Tag tag) const;

    [[nodiscard]] QString text(Tag tag) const;

    /// Decimal or integer strings; empty unless all are finite numbers.
    [[nodiscard]] std::vector<double> numbers(Tag tag) const;
    [[nodiscard]] std::optional<double> number(Tag tag) const;

    /// A binary value of 16 or 32 bits.
    [[nodiscard]] std::optional<std::uint32_t> unsignedValue(Tag tag) const;

    [[nodiscard]] std::vector<Attributes> items(Tag sequence) const;

private:
    std::shared_ptr<const gdcm::DataSet> m_dataSet;
};

} // namespace raysum::dicom
