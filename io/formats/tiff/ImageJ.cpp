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

void arrangePlanes(const HeaderFields& fields, TiffStack& stack) {
    const std::int64_t channels = fields.integerOr("channels", 1);
    const std::int64_t times = fields.integerOr("frames", 1);
    const std::int64_t frames = sizeProduct(channels, times);
    const std::int64_t announced = sizeProduct(frames, fields.integerOr("slices", 1));
    requirePlanes(stack, fields.integerOr("images", announced));
    const std::int64_t count = std::ssize(stack.planes);
    stack.slices = count;

    if (takeChannelsAsSlices(stack, channels)) {
        return;
    }
    if (count == announced || (!fields.has("slices") && count % frames == 0)) {
        stack.slices = count / frames;
        stack.innerFrames = channels;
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
    setSpacing(stack, Axis::Z, numberOr(fields, "spacing", 0), unit("zunit"));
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
    stack.header.size = {stack.layout().width, stack.layout().height, stack.slices};
    readPrivateFields(fields, stack.header);
    stack.paletteIsForDisplay = true;
}

} // namespace raysum::tiff
