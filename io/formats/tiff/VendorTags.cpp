#include "io/formats/tiff/VendorTags.h"

#include "core/Format.h"
#include "core/NumberText.h"
#include "io/support/DirectionCosines.h"

#include <QRegularExpression>

#include <tiff.h>

namespace raysum::tiff {
namespace {

constexpr int olympusSisTag = 33560;
constexpr int zeissSemTag = 34118;
constexpr int fluoViewTag = 34361;
constexpr int feiSfegTag = 34680;
constexpr int feiHeliosTag = 34682;
constexpr int tvipsTag = 37706;
constexpr int gdalNoDataTag = 42113;
constexpr int nihImageTag = 43314;
constexpr int microManagerTag = 51123;

QString tagText(RawTiff& file, const RawTiff::Directory& directory, int tag) {
    return directory.entries.contains(tag) ? file.text(directory.entries.at(tag)) : QString();
}

double numberIn(const QString& text) {
    return parseFiniteNumber(text.trimmed().toStdString()).value_or(0);
}

/// What follows "name=" at the start of a line.
QString settingIn(const QString& text, const QString& name) {
    return QRegularExpression("(?m)^" + name + " *=(.*)").match(text).captured(1).trimmed();
}

void applyFei(const QString& text, TiffStack& stack) {
    const auto number = [&](const char* name) { return numberIn(settingIn(text, name)); };
    const PageLayout& layout = stack.layout();
    // Another width is that of a picture that was resized since.
    if (const double width = number("ResolutionX"); width > 0 && width != static_cast<double>(layout.width)) {
        return;
    }
    setSpacing(stack, Axis::X, number("PixelWidth"), "m");
    setSpacing(stack, Axis::Y, number("PixelHeight"), "m");
    if (const double rows = number("ResolutionY"); rows > 0 && rows < static_cast<double>(layout.height)) {
        stack.header.warnings.push_back(
            formatted("its rows from {} on are the microscope's data bar; --crop leaves them out", formatNumber(rows)));
    }
}

/// The fourth line has all digits of the pixel size, in metres, but for a picture of 1024 columns.
/// The named sizes are rounded, and not every version writes them.
void applyZeissSem(const QString& text, TiffStack& stack) {
    const auto namedMm = [&](const char* name) {
        const QString value = settingIn(text, name);
        const QString unit = value.section(' ', 1);
        return knownSpacing(numberIn(value.section(' ', 0, 0)) *
                            (unit.isEmpty() ? 0 : millimetresPer(unit).value_or(0)));
    };
    const auto columns = static_cast<double>(stack.layout().width);
    const std::optional<double> exactMm = knownSpacing(1e3 * numberIn(text.section('\n', 3, 3)) * 1024 / columns);
    const std::optional<double> roundedMm = namedMm("Image Pixel Size");
    std::optional<double> sizeMm = exactMm ? exactMm : namedMm("Pixel Size");
    if (roundedMm && (!exactMm || std::abs(*exactMm / *roundedMm - 1) > 0.01)) {
        sizeMm = roundedMm;
    }
    stack.header.spacingMm.x = stack.header.spacingMm.y = sizeMm;
}

/// The program that keeps the order of the pages in metadata of its own; null for any other.
const char* programWithOwnOrder(RawTiff& file, const RawTiff::Directory& directory, const Tags& tags) {
    const QString software = tagText(file, directory, TIFFTAG_SOFTWARE);
    if (directory.entries.contains(fluoViewTag)) {
        return "FluoView";
    }
    if (directory.entries.contains(microManagerTag)) {
        return "Micro-Manager";
    }
    if (directory.entries.contains(olympusSisTag)) {
        return "Olympus SIS";
    }
    if (software.startsWith("SI.") || tags.description.startsWith("state.") ||
        tags.description.contains("scanimage.SI")) {
        return "ScanImage";
    }
    if (tags.description.startsWith("<MetaData>")) {
        return "MetaSeries";
    }
    return software.startsWith("PerkinElmer-QPI") ? "QPTIFF" : nullptr;
}

} // namespace

void applyMicroscopePixelSize(RawTiff& file, const RawTiff::Directory& directory, TiffStack& stack) {
    for (const int tag : {feiSfegTag, feiHeliosTag, zeissSemTag, olympusSisTag, tvipsTag}) {
        if (directory.entries.contains(tag)) {
            stack.header.spacingMm = {};
        }
    }
    if (directory.entries.contains(zeissSemTag)) {
        applyZeissSem(tagText(file, directory, zeissSemTag), stack);
    } else if (const QString text = tagText(file, directory, feiHeliosTag) + tagText(file, directory, feiSfegTag);
               !text.isEmpty()) {
        applyFei(text, stack);
    }
}

void applyNoData(RawTiff& file, const RawTiff::Directory& directory, TiffStack& stack) {
    const std::optional<double> value = parseNumber(tagText(file, directory, gdalNoDataTag).trimmed().toStdString());
    // Once colours are mixed, a dark pixel cannot be told from a missing one.
    if (value && (!stack.isColor() || stack.samplesAreSlices)) {
        stack.missing.fillValues = {*value};
    }
}

void warnOfVendorLayout(RawTiff& file, const RawTiff::Directory& directory, const Tags& tags, TiffStack& stack) {
    constexpr std::uint64_t nihSliceCountAt = 260;
    if (const auto nih = directory.entries.find(nihImageTag);
        nih != directory.entries.end() && nih->second.count >= nihSliceCountAt + 2) {
        if (const int count = file.number<std::int16_t>(nih->second.valueOffset + nihSliceCountAt);
            count > std::ssize(stack.planes)) {
            stack.header.warnings.push_back(
                formatted("it is an NIH Image stack: only {} of its {} slices were read; save it again with ImageJ",
                          stack.planes.size(), count));
        }
    }
    if (const char* program = stack.planes.size() > 1 ? programWithOwnOrder(file, directory, tags) : nullptr) {
        stack.header.warnings.push_back(
            formatted("its {} metadata are not read, so channels and time points may be mixed in with the slices; "
                      "bfconvert makes an OME-TIFF file that tells them apart",
                      program));
    }
}

} // namespace raysum::tiff
