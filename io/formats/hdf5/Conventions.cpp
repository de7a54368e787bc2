#include "io/formats/hdf5/Conventions.h"

#include "core/Format.h"
#include "core/NumberText.h"
#include "io/support/DirectionCosines.h"
#include "io/support/FrameMetadata.h"
#include "io/support/TextHeader.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <algorithm>

namespace raysum::hdf5 {
namespace {

std::string groupOf(const Dataset& dataset) {
    return dataset.path.substr(0, dataset.path.rfind('/'));
}

Rescale rescaleOf(const Node& dataset) {
    const auto numberOr = [&](const std::string& name, double fallback) {
        const std::vector<double> values = dataset.numbers(name);
        return values.size() == 1 && std::isnormal(values.front()) ? values.front() : fallback;
    };
    return {numberOr("scale_factor", 1), numberOr("add_offset", 0)};
}

/// None for an empty unit, which here says nothing. EMD writes nm as [n_m].
std::optional<double> lengthUnitMm(QString unit) {
    static const QRegularExpression marks(R"([\[\]_\s])");
    if (matches(unit.remove(marks), "km|kilomet(er|re)s?")) {
        return 1e6;
    }
    return unit.isEmpty() ? std::nullopt : millimetresPer(unit);
}

/// The spacing from the coordinates of the voxels along an axis. EMD may give only the first two.
void readCoordinates(const Node& vector, Axis axis, ImageInfo& header) {
    const std::optional<double> unitMm = lengthUnitMm(vector.text("units"));
    const std::vector<double> values = unitMm ? vector.values() : std::vector<double>();
    if (values.size() < 2 || (values.size() != 2 && std::ssize(values) != header.size[axis])) {
        return;
    }
    const double step = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (!(std::abs(values[index] - values.front() - static_cast<double>(index) * step) <= 0.02 * std::abs(step))) {
            header.warnings.push_back(
                formatted("its coordinates along {} have uneven steps, so that spacing is unknown", axisLetter(axis)));
            return;
        }
    }
    header.spacingMm[axis] = knownSpacing(*unitMm * rescaleOf(vector).slope * step);
}

/// From dimension scales, or from EMD's vectors beside the dataset, which count from dim1, or since 1.0 from dim0.
void readAxisVectors(Hdf5File& file, const Dataset& dataset, ImageInfo& header) {
    const ArrayAxes axes = axesOf(dataset);
    const auto emdVector = [&](std::size_t number) {
        return file.node(formatted("{}/dim{}", groupOf(dataset), number));
    };
    const std::size_t first = emdVector(0).exists() ? 0 : 1;
    // Vectors of an array with another number of dimensions would be paired with the wrong axes.
    const bool isEmd = emdVector(first).exists() && !emdVector(first + dataset.shape.size()).exists();
    for (const Axis axis : allAxes) {
        if (const std::optional<std::size_t> dimension = axes.dimension(axis)) {
            const Node scale = file.node(dataset.path).dimensionScale(*dimension);
            readCoordinates(isEmd && !scale.exists() ? emdVector(first + *dimension) : scale, axis, header);
        }
    }
}

/// From the scale of the first dimension, whose unit NetCDF writes as in "hours since 2000-01-01".
void readTimes(const Node& dataset, ImageInfo& header) {
    const Node scale = dataset.dimensionScale(0);
    if (const std::optional<double> unitS = secondsPer(scale.text("units").simplified().section(' ', 0, 0))) {
        const std::vector<double> values = scale.values();
        for (const double value : values) {
            header.frameAxes.timesS.push_back(*unitS * rescaleOf(scale).slope * (value - values.front()));
        }
    }
}

/// Each frame has a column of JSON, in which numbers are text.
void readVeloxPixelSize(Hdf5File& file, const Dataset& dataset, ImageInfo& header) {
    const QByteArray json = file.node(groupOf(dataset) + "/Metadata").firstColumn();
    const QJsonObject result = QJsonDocument::fromJson(json).object().value("BinaryResult").toObject();
    const auto sizeMm = [&](const char* side, const char* unit) {
        const double size = result["PixelSize"].toObject().value(side).toVariant().toDouble();
        return knownSpacing(size * lengthUnitMm(result[unit].toString(result["PixelUnitX"].toString())).value_or(0));
    };
    header.spacingMm = {sizeMm("width", "PixelUnitX"), sizeMm("height", "PixelUnitY")};
    if (file.node("/Data/SpectrumStream").exists()) {
        header.warnings.emplace_back("its spectra are left out: only Velox's images are read");
    }
}

/// Imaris pads its datasets to whole chunks, and notes the true size and the extent as text.
void readImarisGeometry(Hdf5File& file, const std::string& path, ImageInfo& header) {
    const std::string image = "/DataSetInfo/Image";
    const std::string channel = path.substr(0, path.rfind('/'));
    const auto number = [&](const std::string& object, const std::string& name) {
        return parseFiniteNumber(file.node(object).text(name).trimmed().toStdString());
    };
    const QString unit = file.node(image).text("Unit");
    const std::optional<double> unitMm = millimetresPer(unit.isEmpty() ? "um" : unit);
    Vec3 originMm{NAN, NAN, NAN};
    for (const Axis axis : allAxes) {
        const int index = static_cast<int>(axis);
        const double size = number(channel, formatted("ImageSize{}", static_cast<char>('X' + index))).value_or(0);
        if (size >= 1 && size <= static_cast<double>(header.size[axis])) {
            header.size[axis] = static_cast<std::int64_t>(size);
        }
        const std::optional<double> low = number(image, formatted("ExtMin{}", index));
        const std::optional<double> high = number(image, formatted("ExtMax{}", index));
        if (low && high && unitMm) {
            header.spacingMm[axis] = knownSpacing(*unitMm * (*high - *low) / static_cast<double>(header.size[axis]));
            originMm[axis] = *high > *low ? *unitMm * *low + header.spacingMm[axis].value_or(NAN) / 2 : NAN;
        }
    }
    setPosition(header, originMm);
}

void readItkGeometry(Hdf5File& file, const std::string& image, ImageInfo& header) {
    const std::vector<double> spacingMm = file.node(image + "/Spacing").values();
    for (std::size_t index = 0; index < std::min(spacingMm.size(), allAxes.size()); ++index) {
        header.spacingMm[allAxes.at(index)] = knownSpacing(spacingMm[index]);
    }
    const std::vector<double> originMm = file.node(image + "/Origin").values();
    const std::vector<double> matrix = file.node(image + "/Directions").values();
    const std::size_t rank = originMm.size();
    if (rank >= 3 && matrix.size() == rank * rank) {
        const auto vectorAt = [](const std::vector<double>& numbers, std::size_t first) {
            return Vec3{numbers[first], numbers[first + 1], numbers[first + 2]};
        };
        setPosition(header, vectorAt(originMm, 0),
                    {vectorAt(matrix, 0), vectorAt(matrix, rank), vectorAt(matrix, 2 * rank)});
    }
}

} // namespace

bool isVeloxImage(const Dataset& dataset) {
    return dataset.shape.size() == 3 && dataset.path.starts_with("/Data/Image/") && dataset.path.ends_with("/Data");
}

ArrayAxes axesOf(const Dataset& dataset) {
    return isVeloxImage(dataset) ? ArrayAxes::withSlicesLast(dataset.shape) : ArrayAxes(dataset.shape);
}

ImageInfo describe(Hdf5File& file, const Dataset& dataset) {
    ImageInfo header = axesOf(dataset).header();
    readAxisVectors(file, dataset, header);
    if (axesOf(dataset).dimension(Axis::Z) > 0U) {
        readTimes(file.node(dataset.path), header);
    }
    // Fiji and ilastik list z first.
    const std::vector<double> micrometres = file.node(dataset.path).numbers("element_size_um");
    for (std::size_t index = 0; index < micrometres.size() && micrometres.size() <= 3; ++index) {
        header.spacingMm[allAxes.at(index)] = knownSpacing(1e-3 * micrometres[micrometres.size() - 1 - index]);
    }
    if (dataset.path.starts_with("/DataSet/ResolutionLevel")) {
        readImarisGeometry(file, dataset.path, header);
    }
    if (dataset.path.starts_with("/ITKImage/") && dataset.path.ends_with("/VoxelData")) {
        readItkGeometry(file, groupOf(dataset), header);
    }
    if (isVeloxImage(dataset)) {
        readVeloxPixelSize(file, dataset, header);
    }
    header.rescale = rescaleOf(file.node(dataset.path));
    return header;
}

bool isMarkedUnsigned(const Node& dataset) {
    return matches(dataset.text("_Unsigned"), "true");
}

MissingValues missingValuesOf(const Node& dataset, const ImageInfo& header) {
    const double wrap =
        isMarkedUnsigned(dataset) && isInteger(header.type) ? std::pow(256, bytesPerValue(header.type)) : 0;
    const auto stored = [&](const std::string& name) {
        std::vector<double> values = dataset.numbers(name);
        std::ranges::transform(values, values.begin(), [&](double value) { return value < 0 ? value + wrap : value; });
        return values;
    };
    constexpr double netCdfFloatFill = 9.9692099683868690e36;
    MissingValues missing{.fillValues = stored("_FillValue")};
    if (missing.fillValues.empty() && dataset.fillValue() == netCdfFloatFill) {
        missing.fillValues.push_back(netCdfFloatFill);
    }
    std::ranges::copy(stored("missing_value"), std::back_inserter(missing.fillValues));

    // The bounds should be stored values. Floats beside scaled integers are often real ones, and are not used.
    const auto boundOr = [&](const std::string& name, std::size_t index, std::size_t count, double fallback) {
        const std::vector<double> values = stored(name);
        const bool sound = values.size() == count && (header.rescale == Rescale() || dataset.isOfSameClass(name));
        return sound ? values[index] : fallback;
    };
    const Interval valid{boundOr("valid_range", 0, 2, boundOr("valid_min", 0, 1, -HUGE_VAL)),
                         boundOr("valid_range", 1, 2, boundOr("valid_max", 0, 1, HUGE_VAL))};
    if (valid.low < valid.high) {
        missing.validRange = valid;
    }
    return missing;
}

} // namespace raysum::hdf5
