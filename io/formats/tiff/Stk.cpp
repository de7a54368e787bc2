// MetaMorph STK: one directory, with the samples of all planes behind each other, and UIC tags that describe them.

#include "core/Format.h"
#include "io/formats/tiff/VendorTags.h"
#include "io/support/DirectionCosines.h"
#include "io/support/TextHeader.h"

#include <tiff.h>

#include <algorithm>
#include <set>

namespace raysum::tiff {
namespace {

constexpr int uicSettingsTag = 33628;
constexpr int uicPlanesTag = 33629;
constexpr int uicWavelengthsTag = 33630;

double uicRational(RawTiff& file, std::uint64_t offset) {
    const double denominator = file.number<std::int32_t>(offset + 4);
    return denominator == 0 ? 0 : file.number<std::int32_t>(offset) / denominator;
}

/// Returns the unit; empty if there is no calibration.
QString applyStkCalibration(RawTiff& file, RawTiff::Entry entry, TiffStack& stack) {
    constexpr int isOn = 3;
    constexpr int xSize = 4;
    constexpr int ySize = 5;
    constexpr int unitName = 6;
    // The count is that of the pairs of a setting's number and its value, or the offset of that.
    entry.count *= 2;
    const std::vector<std::uint64_t> words = entry.type == TIFF_LONG ? file.integers(entry) : decltype(words)();
    std::map<std::uint64_t, std::uint64_t> settings{{isOn, 1}};
    for (std::size_t index = 0; index < words.size(); index += 2) {
        settings[words[index]] = words[index + 1];
    }
    if (settings[isOn] == 0 || settings[xSize] == 0 || settings[ySize] == 0 || settings[unitName] == 0) {
        return {};
    }
    const std::uint32_t letters = std::min(file.number<std::uint32_t>(settings[unitName]), 64U);
    QString unit = decodeText(file.bytes(settings[unitName] + 4, letters)).section(QChar(0), 0, 0);
    setSpacing(stack, Axis::X, uicRational(file, settings[xSize]), unit);
    setSpacing(stack, Axis::Y, uicRational(file, settings[ySize]), unit);
    return unit;
}

/// Each plane has six words: its distance to the next as a fraction, and the days and times of creation and change.
void applyStkPlanes(RawTiff& file, const RawTiff::Entry& entry, const QString& unit, TiffStack& stack) {
    constexpr std::uint64_t planeBytes = 24;
    const auto count = static_cast<std::int64_t>(entry.count);
    if (!stack.planes.front().page.denseOffset && std::ssize(stack.planes) < count) {
        stack.header.warnings.push_back(formatted("it is a compressed MetaMorph stack: only {} of its {} planes were "
                                                  "read; save it without compression",
                                                  stack.planes.size(), count));
        return;
    }
    requirePlanes(stack, count);
    stack.slices = std::ssize(stack.planes);
    std::set<double> distances;
    std::set<std::uint64_t> times;
    for (std::uint64_t plane = 0; plane < entry.count; ++plane) {
        times.insert(file.number<std::uint64_t>(entry.valueOffset + plane * planeBytes + 8));
        if (plane + 1 < entry.count) {
            distances.insert(uicRational(file, entry.valueOffset + plane * planeBytes));
        }
    }
    if (distances == std::set{0.0}) {
        stack.slices = times.size() == entry.count ? 1 : stack.slices;
    } else if (std::abs(*distances.rbegin() - *distances.begin()) > 0.01 * std::abs(*distances.begin())) {
        stack.header.warnings.emplace_back("the distances between its planes differ, so their spacing is unknown");
    } else if (millimetresPer(unit.isEmpty() ? "um" : unit).value_or(1e-3) == 1e-3) {
        // The distance has no unit of its own. Beside a calibration in another one it could mean either.
        stack.header.spacingMm.z = knownSpacing(1e-3 * *distances.begin());
    }
}

void warnOfStkWavelengths(RawTiff& file, const RawTiff::Entry& entry, TiffStack& stack) {
    std::set<double> wavelengths;
    for (std::uint64_t plane = 0; plane < entry.count; ++plane) {
        wavelengths.insert(uicRational(file, entry.valueOffset + 8 * plane));
    }
    if (wavelengths.size() > 1 && stack.slices > 1) {
        stack.header.warnings.push_back(
            formatted("its planes are of {} wavelengths, but all were taken as slices", wavelengths.size()));
    }
}

} // namespace

void applyStk(RawTiff& file, const RawTiff::Directory& directory, TiffStack& stack) {
    const auto& entries = directory.entries;
    const QString unit =
        entries.contains(uicSettingsTag) ? applyStkCalibration(file, entries.at(uicSettingsTag), stack) : QString();
    if (entries.contains(uicPlanesTag) && entries.at(uicPlanesTag).count > 1) {
        applyStkPlanes(file, entries.at(uicPlanesTag), unit, stack);
        stack.paletteIsForDisplay = true;
    }
    if (entries.contains(uicWavelengthsTag)) {
        warnOfStkWavelengths(file, entries.at(uicWavelengthsTag), stack);
    }
}

} // namespace raysum::tiff
