#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/tiff/Descriptions.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"
#include "io/support/PrivateFields.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace raysum::tiff {
namespace {

/// ImageJ writes a letter outside ASCII as \u and four hex digits.
QString unescaped(QString text) {
    static const QRegularExpression escape(R"(\\u([0-9A-Fa-f]{4}))");
    for (auto match = escape.match(text); match.hasMatch(); match = escape.match(text, match.capturedStart() + 1)) {
        text.replace(match.capturedStart(), match.capturedLength(), QChar(match.captured(1).toUShort(nullptr, 16)));
    }
    return text;
}

/// Where a name comes twice the last value counts, as it does in ImageJ.
HeaderFields readFields(const QString& description) {
    QStringList lines = description.split('\n');
    std::ranges::reverse(lines);
    HeaderFields fields;
    for (const QString& line : lines) {
        if (const QString name = line.section('=', 0, 0); line.contains('=') && !fields.has(name)) {
            fields.add(name, line.section('=', 1));
        }
    }
    return fields;
}

double numberOr(const HeaderFields& fields, const QString& name, double fallback) {
    return fields.has(name) ? fields.numbers(name, 1).front() : fallback;
}

/// Other writers keep the channels as the samples of one page, and some still count each as an image.
bool holdsChannelsAsSamples(const HeaderFields& fields, const TiffStack& stack) {
    const std::int64_t channels = fields.integerOr("channels", 1);
    const std::int64_t planes = sizeProduct(fields.integerOr("slices", 1), fields.integerOr("frames", 1));
    return channels > 1 && channels == stack.layout().samples &&
           std::ssize(stack.planes) != sizeProduct(planes, channels);
}

/// Puts the planes in ImageJ's usual order, czt, if the description names another.
void reorderPlanes(const HeaderFields& fields, std::int64_t channels, TiffStack& stack) {
    const QString order = fields.textOr("order", {}).toLower().remove("xy");
    if (!std::ranges::is_permutation(order, QString("czt"))) {
        return;
    }
    const std::int64_t count = std::ssize(stack.planes);
    const QMap<QChar, std::int64_t> sizes{{'c', channels}, {'z', stack.slices}, {'t', count / channels / stack.slices}};
    const QMap<QChar, std::int64_t> steps{{'c', 1}, {'z', channels}, {'t', channels * stack.slices}};
    std::vector<Plane> planes(count);
    for (std::int64_t stored = 0; stored < count; ++stored) {
        std::int64_t rest = stored;
        std::int64_t index = 0;
        for (const QChar letter : order) {
            index += rest % sizes[letter] * steps[letter];
            rest /= sizes[letter];
        }
        planes[index] = stack.planes[stored];
    }
    stack.planes = std::move(planes);
}

void arrangePlanes(const HeaderFields& fields, TiffStack& stack) {
    const PageLayout layout = stack.layout();
    const bool inSamples = holdsChannelsAsSamples(fields, stack);
    // ImageJ shows no other colour than this as one image.
    stack.samplesAreChannels = inSamples && (!layout.isColor() || layout.planar || layout.bits != 8);
    const std::int64_t channels = inSamples ? 1 : fields.integerOr("channels", 1);
    const std::int64_t times = fields.integerOr("frames", 1);
    const std::int64_t frames = sizeProduct(channels, times);
    const std::int64_t announced = sizeProduct(frames, fields.integerOr("slices", 1));
    const std::int64_t images = fields.integerOr("images", announced);
    const bool countsSamples =
        inSamples && images % layout.samples == 0 && images != announced && images != std::ssize(stack.planes);
    requirePlanes(stack, countsSamples ? images / layout.samples : images);
    const std::int64_t count = std::ssize(stack.planes);
    stack.slices = count;

    if (takeChannelsAsSlices(stack, channels)) {
        return;
    }
    if (count == announced || (!fields.has("slices") && count % frames == 0)) {
        stack.slices = count / frames;
        stack.innerFrames = channels;
        stack.frameDimensions = {{channels, true}};
        reorderPlanes(fields, channels, stack);
    } else if (frames > 1) {
        stack.header.warnings.push_back(
            formatted("its description accounts for {} but it has {}, so all were taken as slices",
                      counted(announced, "image"), count));
    }
}

void applyUnits(const HeaderFields& fields, const Tags& tags, TiffStack& stack) {
    if (!fields.has("unit")) {
        applyResolution(tags, stack);
        return;
    }
    const auto unit = [&](const char* name) { return unescaped(fields.textOr(name, fields.text("unit"))); };
    setSpacing(stack, Axis::X, 1 / tags.resolution.x, unit("unit"));
    setSpacing(stack, Axis::Y, 1 / tags.resolution.y, unit("yunit"));
    if (fields.has("spacing")) {
        setSpacing(stack, Axis::Z, numberOr(fields, "spacing", 0), unit("zunit"));
        return;
    }
    // ImageJ leaves out a step of 1. Inches and cm come from the resolution of a picture, which says nothing of z.
    if (stack.slices == 1 || (!fields.has("zunit") && matches(unit("unit"), "inch(es)?|cm"))) {
        return;
    }
    setSpacing(stack, Axis::Z, 1, unit("zunit"));
    // Libraries that imitate ImageJ give this version, and also leave out a step that they were not told.
    if (stack.header.spacingMm.z && fields.textOr("ImageJ", {}) == "1.11a") {
        stack.header.warnings.push_back(formatted(
            "it states no step between its slices, so that counts as 1 {}, as in ImageJ", quoted(unit("zunit"))));
    }
}

/// ImageJ notes the index that lies at the origin, and leaves out an index of 0.
void applyOrigin(const HeaderFields& fields, ImageInfo& header) {
    Vec3 originMm;
    bool stated = false;
    for (const Axis axis : allAxes) {
        for (const double index : fields.numbersIfValid(axisLetter(axis) + QString("origin"), 1)) {
            originMm[axis] = -index * header.spacingMm[axis].value_or(1);
            stated = true;
        }
    }
    if (stated) {
        setPosition(header, originMm);
    }
}

/// ImageJ holds signed 16-bit values as unsigned ones, with a straight line that takes 32768 off.
void applyCalibration(const HeaderFields& fields, TiffStack& stack) {
    constexpr std::int64_t straightLine = 0;
    constexpr std::int64_t none = 20;
    const std::int64_t function = fields.integerOr("cf", none);
    const SampleType sample = stack.layout().sampleType();
    if (function == none || sample.kind != SampleType::Kind::Unsigned || sample.bytes > 2) {
        return;
    }
    const Rescale line{.slope = numberOr(fields, "c1", 0), .intercept = numberOr(fields, "c0", 0)};
    if (function == straightLine && std::isnormal(line.slope) && std::isfinite(line.intercept)) {
        stack.header.rescale = line;
    } else {
        stack.header.warnings.emplace_back("its calibration is not a straight line, so the values are as stored");
    }
}

} // namespace

bool isImageJ(const QString& description) {
    return description.startsWith("ImageJ=") || description.startsWith("SCIFIO=");
}

void applyImageJ(const Tags& tags, TiffStack& stack) {
    const HeaderFields fields = readFields(tags.description);
    arrangePlanes(fields, stack);
    applyUnits(fields, tags, stack);
    applyOrigin(fields, stack.header);
    applyCalibration(fields, stack);
    for (const double interval : fields.numbersIfValid("finterval", 1)) {
        setTimeStep(stack.header, interval, unescaped(fields.textOr("tunit", "sec")));
    }
    stack.header.size = {stack.layout().width, stack.layout().height, stack.slices};
    readPrivateFields(fields, stack.header);
    stack.paletteIsForDisplay = true;
}

} // namespace raysum::tiff
