// MetaImage. ITK's MetaIO prints its complaints to standard error, reports a missing spacing as 1, and cannot read a
// compressed file in steps, so the header is parsed here.

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/FormatRegistry.h"
#include "io/formats/Headers.h"
#include "io/support/ArrayAxes.h"
#include "io/support/DirectionCosines.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MessageText.h"
#include "io/support/PrivateFields.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>

#include <array>
#include <cmath>

namespace raysum {
namespace {

/// Raysum's own field, with a 0 for each axis whose spacing is only there because ITK needs one.
constexpr const char* knownField = "ElementSpacingKnown";

HeaderFields readFields(HeaderLines& lines) {
    static const QRegularExpression assignment(R"(^(\w+)\s*[=:](.*)$)");
    HeaderFields fields;
    while (const auto line = lines.next()) {
        const QRegularExpressionMatch match = assignment.match(*line);
        if (!match.hasMatch() || match.captured(1) == "Comment") {
            continue;
        }
        fields.add(match.captured(1), match.captured(2));
        // Voxels or file names follow these two. Any other data file may have further fields typed below it.
        const QString data = fields.textOr("ElementDataFile", {}).toUpper();
        if (data == "LOCAL" || data.section(' ', 0, 0) == "LIST") {
            break;
        }
    }
    return fields;
}

/// The first of several synonyms that the header uses; failing that, the last.
QString nameAmong(const HeaderFields& fields, const QStringList& names) {
    return *std::find_if(names.begin(), names.end() - 1, [&](const QString& name) { return fields.has(name); });
}

bool flag(const HeaderFields& fields, const QString& name, bool fallback) {
    const QString value = fields.textOr(name, fallback ? "true" : "false").toLower();
    if (!QStringList{"true", "t", "1", "false", "f", "0"}.contains(value)) {
        fields.refuse(name, "True or False");
    }
    return value.startsWith('t') || value == "1";
}

SampleType sampleType(const HeaderFields& fields) {
    using enum SampleType::Kind;
    // MET_LONG has 32 bits on every platform.
    constexpr std::array<std::pair<const char*, SampleType>, 12> types{{
        {"MET_UCHAR", {Unsigned, 1}},
        {"MET_CHAR", {Signed, 1}},
        {"MET_USHORT", {Unsigned, 2}},
        {"MET_SHORT", {Signed, 2}},
        {"MET_UINT", {Unsigned, 4}},
        {"MET_INT", {Signed, 4}},
        {"MET_ULONG", {Unsigned, 4}},
        {"MET_LONG", {Signed, 4}},
        {"MET_ULONG_LONG", {Unsigned, 8}},
        {"MET_LONG_LONG", {Signed, 8}},
        {"MET_FLOAT", {Float, 4}},
        {"MET_DOUBLE", {Float, 8}},
    }};
    const QString stated = fields.text("ElementType").toUpper().remove("_ARRAY");
    for (const auto& [name, type] : types) {
        if (stated == name) {
            return type;
        }
    }
    fields.refuse("ElementType", "a type such as MET_SHORT or MET_FLOAT");
}

/// Each letter names the side that an axis comes from, so RAI is DICOM's own space.
std::optional<PerAxis<Vec3>> anatomicalDirections(const HeaderFields& fields) {
    const QString letters = fields.textOr("AnatomicalOrientation", {}).toUpper().leftJustified(3);
    PerAxis<Vec3> directions;
    for (const Axis axis : allAxes) {
        const qsizetype side = QString("RAILPS").indexOf(letters[static_cast<int>(axis)]);
        if (side < 0) {
            return std::nullopt;
        }
        directions[axis] = (side < 3 ? 1 : -1) * unitVector(allAxes.at(side % 3));
    }
    return directions;
}

void readPosition(const HeaderFields& fields, const std::vector<double>& spacings, double unitMm, ImageInfo& header) {
    const std::int64_t rank = std::ssize(spacings);
    const auto vectorAt = [&](const std::vector<double>& numbers, std::int64_t first) {
        return Vec3{numbers[first], numbers[first + 1], rank > 2 ? numbers[first + 2] : 0};
    };
    const std::vector<double> offset = fields.numbersIfValid(nameAmong(fields, {"Offset", "Position", "Origin"}), rank);
    const auto originMm = offset.empty() ? std::nullopt : std::optional(unitMm * vectorAt(offset, 0));

    Orientation directions = identityOrientation;
    const QString name = nameAmong(fields, {"TransformMatrix", "Rotation", "Orientation"});
    const std::vector<double> matrix =
        rank > 2 && fields.has(name) ? fields.numbers(name, rank * rank) : fields.numbersIfValid(name, rank * rank);
    if (!matrix.empty()) {
        directions = {vectorAt(matrix, 0), vectorAt(matrix, rank),
                      rank > 2 ? vectorAt(matrix, 2 * rank) : directions.z};
    }
    // Writers put an identity matrix into every file, so it says nothing about a patient.
    const std::optional<PerAxis<Vec3>> patient =
        directions != identityOrientation ? directions : anatomicalDirections(fields);
    directions = rank > 2 ? patient.value_or(directions) : directions;
    for (std::int64_t index = 0; index < std::min<std::int64_t>(rank, 3); ++index) {
        Vec3& direction = directions[allAxes.at(index)];
        direction = (spacings[index] < 0 ? -1 : 1) * direction;
    }
    if (rank > 2) {
        setAxisDirections(header, directions, originMm, patient.has_value());
    } else if (originMm) {
        setPosition(header, *originMm, directions);
    }
}

ImageInfo describe(const HeaderFields& fields, const std::vector<std::int64_t>& sizes) {
    const std::int64_t rank = std::ssize(sizes);
    ImageInfo header{.size = {sizes[0], sizes[1], rank > 2 ? sizes[2] : 1}};
    const double unitMm = millimetresPer(fields.textOr("DistanceUnits", {})).value_or(1);
    std::vector<double> spacings(rank);
    if (const QString name = nameAmong(fields, {"ElementSpacing", "ElementSize"}); fields.has(name)) {
        spacings = fields.numbers(name, rank);
        const auto known = fields.has(knownField) ? fields.integers(knownField, rank) : Shape(rank, 1);
        for (std::int64_t index = 0; index < std::min<std::int64_t>(rank, 3); ++index) {
            header.spacingMm[allAxes.at(index)] = knownSpacing(known[index] != 0 ? unitMm * spacings[index] : 0);
        }
    }
    readPosition(fields, spacings, unitMm, header);
    readPrivateFields(fields, header);
    const auto numberOr = [&](const QString& name, double fallback) {
        const double value = fields.has(name) ? fields.numbers(name, 1).front() : fallback;
        return std::isnormal(value) ? value : fallback;
    };
    header.rescale = {numberOr("ElementToIntensityFunctionSlope", 1), numberOr("ElementToIntensityFunctionOffset", 0)};
    return header;
}

std::vector<DataFile> locateData(const Path& path, const HeaderFields& fields, HeaderLines& lines,
                                 std::int64_t sliceCount) {
    const std::int64_t headerSize = fields.integerOr("HeaderSize", 0);
    if (headerSize < DataFile::atEnd) {
        fields.refuse("HeaderSize", "-1 or more");
    }
    const QString name = fields.text("ElementDataFile");
    if (name.toUpper() == "LOCAL") {
        return {{path, headerSize == 0 ? lines.offset() : headerSize}};
    }
    const bool listed = name.section(' ', 0, 0).toUpper() == "LIST";
    std::vector<DataFile> files =
        listed ? dataFilesBeside(path, lines.rest()) : dataFilesNamedBy(path, name, sliceCount);
    for (DataFile& file : files) {
        file.offset = headerSize;
    }
    return files;
}

bool isMetaImage(const FilePrefix& start) {
    static const QRegularExpression typical(R"(^(NDims|DimSize|ElementType|ElementDataFile)\s*[=:])",
                                            QRegularExpression::CaseInsensitiveOption);
    return !HeaderLines(start).rest().filter(typical).isEmpty();
}

std::unique_ptr<ImageReader> openMetaImage(const Path& path, const SourceSettings& /*options*/,
                                           const Progress& /*progress*/) {
    HeaderLines lines(readHeaderText(path));
    const HeaderFields fields = readFields(lines);
    if (const QString object = fields.textOr("ObjectType", "Image"); object.toLower() != "image") {
        throw Error(formatted("it is not a volume, but an object of type {}", quoted(object)));
    }
    const std::vector<std::int64_t> sizes =
        fields.integers("DimSize", checkedRank(fields.integers("NDims", 1).front()));
    if (sizes.size() < 2) {
        throw Error("it is not a volume: it has fewer than two dimensions");
    }

    ContiguousLayout layout{.sample = sampleType(fields), .components = fields.integerOr("ElementNumberOfChannels", 1)};
    // The format has no word for colour, and ITK stores it like this.
    layout.color = layout.sample == SampleType{SampleType::Kind::Unsigned, 1} &&
                   (layout.components == 3 || layout.components == 4);
    if (flag(fields, nameAmong(fields, {"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}), false)) {
        layout.order = std::endian::big;
    }
    if (flag(fields, "CompressedData", false)) {
        layout.encoding = Encoding::Deflate;
    } else if (!flag(fields, "BinaryData", true)) {
        layout.encoding = Encoding::Text;
    }
    for (std::size_t index = 3; index < sizes.size(); ++index) {
        layout.outerFrames = sizeProduct(layout.outerFrames, sizes[index]);
    }
    layout.files = locateData(path, fields, lines, sizes.back());
    ImageInfo header = describe(fields, sizes);
    setFrameDimensions(header, {{layout.components, true}});
    return openContiguous(std::move(header), std::move(layout));
}

std::string metaImagePositionFields(const ImageMetadata& metadata) {
    const auto vectorText = [](const Vec3& vector) {
        return formatted(" {} {} {}", formatNumber(vector.x), formatNumber(vector.y), formatNumber(vector.z));
    };
    const ImageGeometry& geometry = metadata.geometry;
    const auto& [x, y, z] = geometry.direction;
    std::string text = formatted("TransformMatrix ={}{}{}\n", vectorText(x), vectorText(y), vectorText(z));
    if (metadata.hasOrigin()) {
        text += formatted("Offset ={}\n", vectorText(geometry.originMm));
    }
    if (geometry.direction != identityOrientation) {
        return text + noPatientField(geometry, " = ");
    }
    return geometry.relatesToPatient ? text + "AnatomicalOrientation = RAI\n" : text;
}

} // namespace

Format metaImageFormat() {
    return {"MetaImage", {"*.mha", "*.mhd"}, isMetaImage, openMetaImage};
}

std::string metaImageHeader(const Shape& shape, ScalarType type, const ImageMetadata& metadata) {
    // In the order of ScalarType.
    constexpr std::array typeNames{"UCHAR", "CHAR", "USHORT", "SHORT", "UINT", "INT", "FLOAT", "DOUBLE", "LONG_LONG"};
    std::string sizes;
    std::string spacings;
    std::string known;
    for (std::size_t dimension = 0; dimension < shape.size(); ++dimension) {
        sizes += formatted(" {}", shape[shape.size() - 1 - dimension]);
        spacings += ' ' + formatNumber(metadata.spacingMm(dimension).value_or(1));
        known += metadata.spacingMm(dimension) ? " 1" : " 0";
    }
    return formatted("ObjectType = Image\nNDims = {}\nBinaryData = True\nBinaryDataByteOrderMSB = {}\n{}DimSize ={}\n"
                     "ElementSpacing ={}\n{}ElementType = MET_{}\n{}ElementDataFile = LOCAL\n",
                     shape.size(), std::endian::native == std::endian::big ? "True" : "False",
                     metadata.isPlaced(shape) ? metaImagePositionFields(metadata) : "", sizes, spacings,
                     known.find('0') == std::string::npos ? "" : formatted("{} ={}\n", knownField, known),
                     typeNames.at(static_cast<std::size_t>(type)), sinogramFields(shape, metadata, " = "));
}

} // namespace raysum
