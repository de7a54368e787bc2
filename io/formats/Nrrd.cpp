// NRRD, as teem.sourceforge.net/nrrd/format.html defines it. ITK's NrrdIO lacks bzip2, parses numbers in the user's
// locale and cannot read a part of a file, so the header is parsed here.

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/FormatRegistry.h"
#include "io/formats/Headers.h"
#include "io/formats/NrrdFrames.h"
#include "io/support/ArrayAxes.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"
#include "io/support/PrivateFields.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace raysum {
namespace {

struct NrrdAxis {
    std::int64_t size = 1;
    QString kind;
    double spacing = 0;
    QString unit;
    std::optional<Vec3> direction;
};

QStringList allMatches(const QString& text, const char* pattern) {
    QStringList found;
    for (const QRegularExpressionMatch& match : QRegularExpression(pattern).globalMatch(text)) {
        found << match.captured().remove('"');
    }
    return found;
}

QStringList words(const HeaderFields& fields, const QString& name) {
    return allMatches(fields.textOr(name, {}), R"("[^"]*"|\S+)");
}

bool listsFiles(const HeaderFields& fields) {
    return matches(fields.textOr("data file", {}), R"(LIST( \d+)?)");
}

/// A blank line ends the header, unless fields follow it, as they may in one that was typed by hand.
bool fieldFollows(HeaderLines lines) {
    std::optional<QString> line = lines.next();
    while (line && line->isEmpty()) {
        line = lines.next();
    }
    return line && matches(*line, "(type|dimension|sizes|encoding|endian|spacings|kinds|units|space[a-z ]*|data "
                                  "?file|(byte|line) ?skip) ?:.*|# [ -~]{8,}");
}

HeaderFields readNrrdFields(HeaderLines& lines) {
    HeaderFields fields;
    bool afterBlank = false;
    while (const auto line = listsFiles(fields) ? std::nullopt : lines.next()) {
        // Looking ahead from each of a run of blank lines would take the square of their number.
        const bool startsBlanks = !std::exchange(afterBlank, line->isEmpty()) && line->isEmpty();
        if (startsBlanks && fields.has("encoding") && !fieldFollows(lines)) {
            break;
        }
        const qsizetype colon = line->indexOf(':');
        const bool isFreePair = line->mid(colon, 2) == ":=";
        if (colon > 0 && !isFreePair && !line->startsWith('#')) {
            fields.add(line->left(colon), line->mid(colon + 1));
        } else if (isFreePair && (line->startsWith(privateFieldPrefix) ||
                                  (line->startsWith("Segment") && !fields.has(line->left(colon))))) {
            fields.add(line->left(colon), line->mid(colon + 2));
        }
    }
    return fields;
}

SampleType nrrdSampleType(const HeaderFields& fields) {
    using enum SampleType::Kind;
    constexpr std::array<std::pair<const char*, SampleType>, 10> types{{
        {"uchar|unsigned char|uint8(_t)?", {Unsigned, 1}},
        {"(signed )?char|int8(_t)?", {Signed, 1}},
        {"ushort|unsigned short( int)?|uint16(_t)?", {Unsigned, 2}},
        {"(signed )?short( int)?|int16(_t)?", {Signed, 2}},
        {"uint|unsigned int|uint32(_t)?", {Unsigned, 4}},
        {"(signed )?int|int32(_t)?", {Signed, 4}},
        {"ulonglong|unsigned long long( int)?|uint64(_t)?", {Unsigned, 8}},
        {"longlong|(signed )?long long( int)?|int64(_t)?", {Signed, 8}},
        {"float(32)?", {Float, 4}},
        {"double|float64", {Float, 8}},
    }};
    for (const auto& [names, type] : types) {
        if (matches(fields.text("type"), names)) {
            return type;
        }
    }
    fields.refuse("type", "an integer or floating-point type");
}

Encoding encodingOf(const HeaderFields& fields) {
    constexpr std::array encodings{std::pair{"raw", Encoding::Raw}, std::pair{"gz(ip)?", Encoding::Deflate},
                                   std::pair{"bz(ip)?2", Encoding::Bzip2}, std::pair{"te?xt|ascii", Encoding::Text}};
    for (const auto& [names, encoding] : encodings) {
        if (matches(fields.text("encoding"), names)) {
            return encoding;
        }
    }
    fields.refuse("encoding", "raw, gzip, bzip2 or ascii");
}

std::endian byteOrder(const HeaderFields& fields) {
    if (!matches(fields.text("endian"), "little|big")) {
        fields.refuse("endian", "little or big");
    }
    return matches(fields.text("endian"), "big") ? std::endian::big : std::endian::little;
}

std::vector<std::optional<Vec3>> spaceDirections(const HeaderFields& fields, std::int64_t rank) {
    std::vector<std::optional<Vec3>> directions;
    const QStringList entries = allMatches(fields.text("space directions"), R"(\([^()]*\)|[^\s(,]+)");
    if (entries.size() != rank) {
        fields.refuse("space directions", counted(rank, "vector"));
    }
    for (const QString& entry : entries) {
        std::array<double, 4> vector{};
        const QStringList parts = matches(entry, "none") ? QStringList() : allMatches(entry, R"([^\s(),]+)");
        for (qsizetype index = 0; index < parts.size(); ++index) {
            const std::optional<double> value = parseNumber(parts[index].toStdString());
            if (!value || parts.size() < 2 ||
                parts.size() > std::max<std::int64_t>(3, std::min<std::int64_t>(rank, 4))) {
                fields.refuse("space directions", "vectors such as (0.5,0,0)");
            }
            vector.at(index) = *value;
        }
        const Vec3 direction{vector[0], vector[1], vector[2]};
        directions.push_back(knownSpacing(stepLength(direction)) ? std::optional(direction) : std::nullopt);
    }
    return directions;
}

std::vector<NrrdAxis> readAxes(const HeaderFields& fields) {
    const std::int64_t rank = checkedRank(fields.integers("dimension", 1).front());
    const std::vector<std::int64_t> sizes = fields.integers("sizes", rank);
    const auto spacings = fields.has("spacings") ? fields.numbers("spacings", rank) : std::vector<double>(rank);
    const auto directions =
        fields.has("space directions") ? spaceDirections(fields, rank) : std::vector<std::optional<Vec3>>(rank);
    const QStringList kinds = words(fields, "kinds");
    const QStringList units = words(fields, "units");
    const QString spaceUnit = words(fields, "space units").value(0);

    std::vector<NrrdAxis> axes;
    for (std::int64_t index = 0; index < rank; ++index) {
        const std::optional<Vec3>& direction = directions[index];
        const bool ownUnit = spaceUnit.isEmpty() || (!direction && !units.value(index).isEmpty());
        axes.push_back({sizes[index], kinds.value(index), direction ? stepLength(*direction) : spacings[index],
                        ownUnit ? units.value(index) : spaceUnit, direction});
    }
    return axes;
}

/// The indices of the first three axes that run through space.
std::vector<std::size_t> spatialAxes(const std::vector<NrrdAxis>& axes) {
    const auto countOf = [&](const auto& property) { return std::ranges::count_if(axes, property); };
    const bool byDirection = countOf([](const NrrdAxis& axis) { return axis.direction.has_value(); }) >= 2;
    const bool bySpacing =
        axes.size() > 3 && countOf([](const NrrdAxis& axis) { return knownSpacing(axis.spacing).has_value(); }) == 3;
    std::vector<std::size_t> spatial;
    for (std::size_t index = 0; index < axes.size() && spatial.size() < 3; ++index) {
        const NrrdAxis& axis = axes[index];
        const bool placed = byDirection ? axis.direction.has_value() : !bySpacing || knownSpacing(axis.spacing);
        if (placed && matches(axis.kind, R"(|domain|space|none|\?\?\?)")) {
            spatial.push_back(index);
        }
    }
    if (spatial.size() < 2) {
        throw Error("it is not a volume: it has fewer than two axes in space");
    }
    return spatial;
}

void layOutFrames(const std::vector<NrrdAxis>& axes, const std::vector<std::size_t>& spatial,
                  ContiguousLayout& layout) {
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const std::int64_t size = axes[index].size;
        if (std::ranges::count(spatial, index) > 0 || size == 1) {
            continue;
        }
        if (index < spatial[0]) {
            layout.components = sizeProduct(layout.components, size);
            layout.color =
                layout.components == size && (size == 3 || size == 4) && matches(axes[index].kind, "(RGBA?|3|4)-color");
        } else if (index < spatial[1]) {
            throw Error("it has an axis of frames between x and y, which Raysum does not read");
        } else {
            std::int64_t& frames = index < spatial.back() ? layout.innerFrames : layout.outerFrames;
            frames = sizeProduct(frames, size);
        }
    }
}

/// The signs that turn an anatomical space into DICOM's; none for other spaces.
std::optional<Vec3> patientSigns(const HeaderFields& fields) {
    constexpr std::array spaces{std::pair{"(LPS|left.posterior.superior)(T|.time)?", Vec3{1, 1, 1}},
                                std::pair{"(RAS|right.anterior.superior)(T|.time)?", Vec3{-1, -1, 1}},
                                std::pair{"(LAS|left.anterior.superior)(T|.time)?", Vec3{1, -1, 1}}};
    for (const auto& [names, signs] : spaces) {
        if (matches(fields.textOr("space", {}), names)) {
            return signs;
        }
    }
    return std::nullopt;
}

std::optional<Vec3> spaceOriginMm(const HeaderFields& fields, double unitMm) {
    const QStringList parts = allMatches(fields.textOr("space origin", {}), R"([^\s(),]+)");
    if (parts.size() < 2) {
        return std::nullopt;
    }
    const auto coordinate = [&](int index) { return parseNumber(parts.value(index, "0").toStdString()).value_or(NAN); };
    return unitMm * Vec3{coordinate(0), coordinate(1), coordinate(2)};
}

/// For a file without space directions. An axis's minimum is the edge of its first voxel, unless it is node-centred.
void readAxisMins(const HeaderFields& fields, const std::vector<NrrdAxis>& axes,
                  const std::vector<std::size_t>& spatial, ImageInfo& header) {
    const std::vector<double> mins = fields.numbersIfValid("axis mins", std::ssize(axes));
    if (mins.empty()) {
        return;
    }
    const QStringList centers = words(fields, fields.has("centers") ? "centers" : "centerings");
    Vec3 originMm;
    Orientation directions = identityOrientation;
    for (std::size_t index = 0; index < spatial.size(); ++index) {
        const Axis axis = allAxes.at(index);
        const NrrdAxis& stored = axes[spatial[index]];
        const double toCenter = matches(centers.value(static_cast<qsizetype>(spatial[index])), "node") ? 0 : 0.5;
        originMm[axis] = millimetresPer(stored.unit).value_or(NAN) * (mins[spatial[index]] + toCenter * stored.spacing);
        directions[axis] = stored.spacing * directions[axis];
    }
    setPosition(header, originMm, directions);
}

ImageInfo describe(const HeaderFields& fields, const std::vector<NrrdAxis>& axes,
                   const std::vector<std::size_t>& spatial) {
    ImageInfo header{.size = {1, 1, 1}};
    const std::optional<Vec3> patient = patientSigns(fields);
    const auto toLps = [signs = patient.value_or(Vec3{1, 1, 1})](const Vec3& vector) {
        return Vec3{signs.x * vector.x, signs.y * vector.y, signs.z * vector.z};
    };
    PerAxis<Vec3> directions;
    for (std::size_t index = 0; index < spatial.size(); ++index) {
        const Axis axis = allAxes.at(index);
        const NrrdAxis& stored = axes[spatial[index]];
        header.size[axis] = stored.size;
        if (const std::optional<double> unitMm = millimetresPer(stored.unit)) {
            header.spacingMm[axis] = knownSpacing(*unitMm * stored.spacing);
        } else {
            header.warnings.push_back(formatted("its spacing along {} is unknown, since {} is not a unit of length",
                                                axisLetter(axis), quoted(stored.unit)));
        }
        directions[axis] = toLps(stored.direction.value_or(Vec3{}));
    }
    std::optional<Vec3> originMm = spaceOriginMm(fields, millimetresPer(axes[spatial.front()].unit).value_or(NAN));
    originMm = originMm ? std::optional(toLps(*originMm)) : std::nullopt;
    if (fields.has("space directions")) {
        setAxisDirections(header, directions, originMm, patient.has_value());
    } else if (originMm) {
        setPosition(header, *originMm);
    } else {
        readAxisMins(fields, axes, spatial, header);
    }
    readPrivateFields(fields, header);
    return header;
}

std::int64_t offsetAfterLines(const DataFile& file, std::int64_t lineCount) {
    const auto stream = openForReading(file.path);
    stream->seekg(file.offset);
    for (std::int64_t line = 0; line < lineCount; ++line) {
        if (!stream->ignore(std::numeric_limits<std::streamsize>::max(), '\n').good()) {
            throw Error("it is truncated: the data have fewer lines than the header skips");
        }
    }
    return stream->tellg();
}

void locateData(const Path& path, const HeaderFields& fields, HeaderLines& lines, std::int64_t sliceCount,
                ContiguousLayout& layout) {
    if (!fields.has("data file")) {
        layout.files = {{path, lines.offset()}};
    } else {
        layout.files = listsFiles(fields) ? dataFilesBeside(path, lines.rest())
                                          : dataFilesNamedBy(path, fields.text("data file"), sliceCount);
    }
    const std::int64_t lineSkip = fields.integerOr("line skip", 0);
    const std::int64_t byteSkip = fields.integerOr("byte skip", 0);
    const bool compressed = layout.encoding == Encoding::Deflate || layout.encoding == Encoding::Bzip2;
    if (byteSkip < DataFile::atEnd) {
        fields.refuse("byte skip", "-1 or more");
    }
    layout.decodedOffset = compressed ? byteSkip : 0;
    for (DataFile& file : layout.files) {
        file.offset = lineSkip > 0 ? offsetAfterLines(file, lineSkip) : file.offset;
        file.offset = byteSkip == DataFile::atEnd ? DataFile::atEnd : file.offset + byteSkip - layout.decodedOffset;
    }
}

bool isNrrd(const FilePrefix& start) {
    HeaderLines lines(start);
    std::optional<QString> first = lines.next();
    while (first && first->isEmpty()) {
        first = lines.next();
    }
    return first && first->startsWith("NRRD0", Qt::CaseInsensitive);
}

std::unique_ptr<ImageReader> openNrrd(const Path& path, const SourceSettings& /*options*/,
                                      const Progress& /*progress*/) {
    HeaderLines lines(readHeaderText(path));
    const HeaderFields fields = readNrrdFields(lines);
    const std::vector<NrrdAxis> axes = readAxes(fields);
    const std::vector<std::size_t> spatial = spatialAxes(axes);

    ContiguousLayout layout{.sample = nrrdSampleType(fields), .encoding = encodingOf(fields)};
    if (layout.sample.bytes > 1 && layout.encoding != Encoding::Text) {
        layout.order = byteOrder(fields);
    }
    layOutFrames(axes, spatial, layout);
    locateData(path, fields, lines, axes.back().size, layout);
    ImageInfo header = describe(fields, axes, spatial);
    const QStringList labels = words(fields, "labels");
    std::vector<NrrdFrameAxis> frameAxes;
    for (std::size_t index = 0; index < axes.size(); ++index) {
        const NrrdAxis& axis = axes[index];
        if (std::ranges::count(spatial, index) == 0 && !(layout.color && index < spatial.front())) {
            frameAxes.push_back({axis.size, axis.kind, labels.value(static_cast<qsizetype>(index)), axis.spacing,
                                 axis.unit, index < spatial.front()});
        }
    }
    describeNrrdFrames(fields, frameAxes, header);
    return openContiguous(std::move(header), std::move(layout));
}

/// A word for each axis of channels and of time that there is.
std::string ofFrameAxes(const FrameDimensions& frames, const std::string& channels, const std::string& time) {
    return (frames.channels.empty() ? "" : ' ' + channels) + (frames.timeCount == 0 ? "" : ' ' + time);
}

/// An axis with a space direction has neither a spacing nor a unit.
std::string nrrdSpacingFields(std::size_t rank, const ImageMetadata& metadata, bool hasDirections) {
    const FrameDimensions& frames = metadata.frames;
    std::string spacings;
    std::string units;
    std::string kinds;
    for (std::size_t dimension = 0; dimension < rank; ++dimension) {
        const std::optional<double> spacingMm = hasDirections ? std::nullopt : metadata.spacingMm(dimension);
        spacings += ' ' + (spacingMm ? formatNumber(*spacingMm) : "nan");
        units += spacingMm ? R"( "mm")" : R"( "")";
        kinds += " domain";
    }
    // ITK refuses an axis of the kind "time" that has no direction among axes that have one.
    const std::string timeKind = hasDirections && frames.channels.empty() ? "list" : "time";
    spacings += ofFrameAxes(frames, "nan", frames.timeStepS ? formatNumber(*frames.timeStepS) : "nan");
    units += ofFrameAxes(frames, R"("")", frames.timeStepS ? R"("s")" : R"("")");
    return (hasDirections && !frames.timeStepS ? "" : formatted("spacings:{}\nunits:{}\n", spacings, units)) +
           (hasDirections || !frames.isEmpty() ? "kinds:" + kinds + ofFrameAxes(frames, "vector", timeKind) + '\n'
                                               : "");
}

std::string nrrdSpaceFields(const ImageMetadata& metadata) {
    const ImageGeometry& geometry = metadata.geometry;
    const auto vectorText = [](const Vec3& vector) {
        return formatted(" ({},{},{})", formatNumber(vector.x), formatNumber(vector.y), formatNumber(vector.z));
    };
    std::string text = geometry.relatesToPatient ? "space: left-posterior-superior" : "space dimension: 3";
    text += "\nspace directions:";
    for (const Axis axis : allAxes) {
        text += vectorText(geometry.spacingMm[axis] * geometry.direction[axis]);
    }
    text += ofFrameAxes(metadata.frames, "none", "none") + '\n' + nrrdSpacingFields(3, metadata, true);
    text += "space units: \"mm\" \"mm\" \"mm\"\n";
    if (metadata.hasOrigin()) {
        text += "space origin:" + vectorText(geometry.originMm) + '\n';
    }
    return text + unknownSpacingField(geometry, ":=");
}

} // namespace

Format nrrdFormat() {
    return {"NRRD", {"*.nrrd", "*.nhdr"}, isNrrd, openNrrd};
}

std::string nrrdHeader(const Shape& shape, ScalarType type, const ImageMetadata& metadata) {
    std::string sizes;
    for (std::size_t index = shape.size(); index-- > 0;) {
        sizes += formatted(" {}", shape[index]);
    }
    const Shape frame = metadata.frames.frameShape(shape);
    const std::string_view floatName = type == ScalarType::Float32 ? "float" : "double";
    return formatted(
        "NRRD0004\ntype: {}\ndimension: {}\nsizes:{}\n{}endian: {}\nencoding: raw\n{}\n",
        isInteger(type) ? typeName(type) : floatName, shape.size(), sizes,
        metadata.isPlaced(frame) ? nrrdSpaceFields(metadata) : nrrdSpacingFields(frame.size(), metadata, false),
        std::endian::native == std::endian::little ? "little" : "big", sinogramFields(frame, metadata, ":="));
}

} // namespace raysum
