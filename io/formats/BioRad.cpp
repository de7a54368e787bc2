// Bio-Rad PIC: a header, the images, and notes that say what the axes are. ITK's reader looks for the notes behind the
// first image, and so gives a stack a wrong spacing, or refuses it.

#include "core/Error.h"
#include "core/NumberText.h"
#include "io/FormatRegistry.h"
#include "io/support/DirectionCosines.h"
#include "io/support/TextHeader.h"
#include "io/support/bytes/Decompression.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>
#include <QtEndian>

#include <array>
#include <map>

namespace raysum {
namespace biorad {
namespace {

constexpr std::int64_t headerBytes = 76;

std::int64_t wordAt(const FilePrefix& start, std::size_t offset) {
    return qFromLittleEndian<std::uint16_t>(&start.bytes[offset]);
}

int sampleBytes(const FilePrefix& start) {
    return wordAt(start, 14) == 0 ? 2 : 1;
}

std::int64_t notesOffset(const FilePrefix& start) {
    return headerBytes + wordAt(start, 0) * wordAt(start, 2) * wordAt(start, 4) * sampleBytes(start);
}

enum class AxisKind : std::uint8_t { Unknown = 0, Micrometres = 1, Time = 2, Channel = 11, TimeCourse = 14 };

struct AxisNote {
    AxisKind kind = AxisKind::Unknown;
    double step = 0;
};

/// By their numbers: 2 runs along the rows, 3 along the columns, and 4 from image to image.
std::map<int, AxisNote> readAxisNotes(const FilePrefix& start) {
    constexpr int mostNotes = 100'000;
    constexpr std::size_t textAt = 16;
    static const QRegularExpression pattern(R"(^AXIS_(\d+)[ =]+(\d+) +\S+ +([^\s\0]+))");
    const auto stream = start.gzipped ? deflateStream(fileStream(start.path)) : fileStream(start.path);
    stream->skip(notesOffset(start));
    std::map<int, AxisNote> axes;
    std::array<char, 96> note{};
    for (int count = 0; count < mostNotes && stream->readUpTo(std::as_writable_bytes(std::span(note))) == note.size();
         ++count) {
        const auto found = pattern.match(QString::fromLatin1(&note[textAt], note.size() - textAt));
        if (found.hasMatch()) {
            // The higher bits of the kind are flags.
            axes[found.captured(1).toInt()] = {static_cast<AxisKind>(found.captured(2).toUInt() % 256),
                                               parseFiniteNumber(found.captured(3).toStdString()).value_or(0)};
        }
        if (qFromLittleEndian<std::uint32_t>(&note[2]) == 0) {
            break;
        }
    }
    return axes;
}

bool recognises(const FilePrefix& start) {
    constexpr int fileId = 12345;
    if (std::ssize(start.bytes) < headerBytes || wordAt(start, 54) != fileId) {
        return false;
    }
    return matches(QString::fromStdString(nameOf(start.path)), R"(.*\.pic(\.gz)?)") ||
           (notesOffset(start) > headerBytes && notesOffset(start) <= fileSize(start.path) && wordAt(start, 14) <= 1);
}

std::unique_ptr<ImageReader> open(const Path& path, const SourceSettings& /*options*/, const Progress& /*progress*/) {
    FilePrefix start = readFilePrefix(path, headerBytes);
    start.bytes.resize(headerBytes);
    const bool hasNotes = qFromLittleEndian<std::uint32_t>(&start.bytes[10]) != 0;
    std::map<int, AxisNote> axes = hasNotes ? readAxisNotes(start) : std::map<int, AxisNote>();
    const auto spacingMm = [&](int number) {
        return knownSpacing(axes[number].kind == AxisKind::Micrometres ? 1e-3 * axes[number].step : 0);
    };
    using enum AxisKind;
    const bool areFrames = axes[4].kind == Time || axes[4].kind == TimeCourse || axes[4].kind == Channel;
    ImageInfo header{.size = {wordAt(start, 0), wordAt(start, 2), areFrames ? 1 : wordAt(start, 4)},
                     .spacingMm = {spacingMm(2), spacingMm(3), spacingMm(4)}};
    header.frameAxes.channelCount = axes[4].kind == Channel ? static_cast<int>(wordAt(start, 4)) : 1;
    // ITK writes no notes, a lens of 1, and the width of a pixel in place of the zoom.
    if (const auto zoom = qFromLittleEndian<float>(&start.bytes[66]);
        !hasNotes && wordAt(start, 64) == 1 && zoom != 1) {
        header.spacingMm.x = header.spacingMm.y = knownSpacing(zoom);
    }
    if (wordAt(start, 50) != 0) {
        header.warnings.emplace_back("each of its images is merged from several, which were not separated");
    }
    return openContiguous(std::move(header), {.sample = {.bytes = sampleBytes(start)},
                                              .outerFrames = areFrames ? wordAt(start, 4) : 1,
                                              .files = {{path, headerBytes}}});
}

} // namespace
} // namespace biorad

Format bioRadFormat() {
    return {"Bio-Rad PIC", {"*.pic", "*.pic.gz"}, biorad::recognises, biorad::open};
}

} // namespace raysum
