#pragma once

#include "tests/io/support/DicomWriter.h"
#include "tests/io/support/TempFiles.h"

namespace raysum::test {

// Spelled out again, so that a wrong tag in the reader shows.
namespace tags {
inline constexpr std::uint32_t imageType = 0x0008'0008;
inline constexpr std::uint32_t sopClass = 0x0008'0016;
inline constexpr std::uint32_t instanceUid = 0x0008'0018;
inline constexpr std::uint32_t modality = 0x0008'0060;
inline constexpr std::uint32_t thickness = 0x0018'0050;
inline constexpr std::uint32_t sliceSpacing = 0x0018'0088;
inline constexpr std::uint32_t seriesUid = 0x0020'000e;
inline constexpr std::uint32_t acquisition = 0x0020'0012;
inline constexpr std::uint32_t instanceNumber = 0x0020'0013;
inline constexpr std::uint32_t position = 0x0020'0032;
inline constexpr std::uint32_t orientation = 0x0020'0037;
inline constexpr std::uint32_t samplesPerPixel = 0x0028'0002;
inline constexpr std::uint32_t photometric = 0x0028'0004;
inline constexpr std::uint32_t planar = 0x0028'0006;
inline constexpr std::uint32_t frameCount = 0x0028'0008;
inline constexpr std::uint32_t rows = 0x0028'0010;
inline constexpr std::uint32_t columns = 0x0028'0011;
inline constexpr std::uint32_t pixelSpacing = 0x0028'0030;
inline constexpr std::uint32_t bitsAllocated = 0x0028'0100;
inline constexpr std::uint32_t bitsStored = 0x0028'0101;
inline constexpr std::uint32_t highBit = 0x0028'0102;
inline constexpr std::uint32_t isSigned = 0x0028'0103;
inline constexpr std::uint32_t intercept = 0x0028'1052;
inline constexpr std::uint32_t slope = 0x0028'1053;
inline constexpr std::uint32_t pixels = 0x7fe0'0010;
} // namespace tags

QByteArray word(quint16 value);

/// An axial image of the two pixels `value` and `-value`.
Elements slice(double z, qint16 value, const Elements& changes = {});

Files numbered(const QList<Elements>& images);

/// Two slices, 2 mm apart.
Files pair(const Elements& changes);

/// Two frames, whose places and slopes stand in functional groups.
Elements enhancedImage();

/// The changes that give an image these pixels of 8 bits.
Elements bytePixels(const char* hex, const Elements& changes);

/// The values of each frame of a folder, such as "1 2 | 3 4", and then any warnings, each after a "!".
QString describeFrames(const Files& files, SourceSettings options = {});

} // namespace raysum::test
