#include "io/formats/zarr/Multiscale.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/Pyramid.h"
#include "io/support/DirectionCosines.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MessageText.h"

#include <QJsonArray>

#include <algorithm>
#include <cmath>

namespace raysum::zarr {
namespace {

struct NamedAxis {
    QString name;
    QString type;
    QString unit;
};

/// Version 0.3 lists only their names, and those before it have t, c, z, y and x.
std::vector<NamedAxis> axesOf(const QJsonObject& multiscale, qsizetype rank) {
    if (multiscale.contains("coordinateSystems")) {
        throw Error("it has the coordinate systems of OME-Zarr 0.6 or later; Raysum reads versions up to 0.5");
    }
    const QStringList usual{"t", "c", "z", "y", "x"};
    const QJsonArray listed =
        multiscale["axes"].toArray(QJsonArray::fromStringList(usual.last(std::min(rank, usual.size()))));
    if (listed.size() != rank) {
        throw Error(formatted("its array has {}, but its metadata name {}", counted(rank, "dimension"), listed.size()));
    }
    std::vector<NamedAxis> axes;
    for (const QJsonValue axis : listed) {
        const QString name = axis.toString(axis["name"].toString()).toLower();
        const QString typeByName = name == "c" ? "channel" : (usual.last(3).contains(name) ? "space" : "");
        axes.push_back({name, axis["type"].toString(typeByName), axis["unit"].toString()});
    }
    return axes;
}

Dimensions dimensionsOf(const std::vector<NamedAxis>& axes) {
    Dimensions dimensions;
    std::vector<std::size_t> space;
    for (std::size_t index = axes.size(); index-- > 0;) {
        (axes[index].type == "space" ? space : dimensions.frames).push_back(index);
    }
    if (space.size() != 2 && space.size() != 3) {
        throw Error(formatted("it is not a volume: it has {} in space", counted(std::ssize(space), "dimension")));
    }
    std::ranges::stable_partition(dimensions.frames, [&](std::size_t index) { return axes[index].type == "channel"; });

    // By their names where those are x, y and z; otherwise the last one is x.
    std::vector<std::size_t> byName = space;
    std::ranges::sort(byName, {}, [&](std::size_t index) { return axes[index].name; });
    QStringList names;
    for (const std::size_t index : byName) {
        names << axes[index].name;
    }
    const bool areNamed = names == QStringList{"x", "y", "z"}.first(names.size());
    for (std::size_t index = 0; index < space.size(); ++index) {
        dimensions.space[allAxes.at(index)] = (areNamed ? byName : space)[index];
    }
    return dimensions;
}

/// From indices to coordinates, in the axes' own units.
struct Placement {
    Vec3 scale{1, 1, 1};
    Vec3 translation;
};

/// None unless there is a scale, and every step is a scale or a translation with a number for each dimension.
std::optional<Placement> placementOf(const QJsonArray& steps, const Dimensions& dimensions, qsizetype rank) {
    Placement placement;
    bool isScaled = false;
    for (const QJsonValue step : steps) {
        const QString type = step["type"].toString();
        const QJsonArray numbers = step[type].toArray();
        if (type == "identity") {
            continue;
        }
        if ((type != "scale" && type != "translation") || numbers.size() != rank) {
            return std::nullopt;
        }
        isScaled = isScaled || type == "scale";
        for (const Axis axis : allAxes) {
            if (const std::optional<std::size_t> dimension = dimensions.space[axis]) {
                const double number = numbers[static_cast<qsizetype>(*dimension)].toDouble(NAN);
                double& translation = placement.translation[axis];
                translation = type == "scale" ? translation * number : translation + number;
                placement.scale[axis] *= type == "scale" ? number : 1;
            }
        }
    }
    const bool isUsable = std::ranges::all_of(allAxes, [&](Axis axis) {
        return knownSpacing(placement.scale[axis]) && isCoordinate(placement.translation[axis]);
    });
    return isScaled && isUsable ? std::optional(placement) : std::nullopt;
}

ImageGeometry placedLevel(const Size3& size, const Placement& placement, const PerAxis<std::optional<double>>& unitMm) {
    ImageGeometry level{.size = size, .positionKnown = true};
    for (const Axis axis : allAxes) {
        const double unit = unitMm[axis].value_or(1);
        level.spacingMm[axis] = unit * std::abs(placement.scale[axis]);
        level.spacingKnown[axis] = unitMm[axis] && knownSpacing(level.spacingMm[axis]);
        level.originMm[axis] = unit * placement.translation[axis];
        level.direction[axis][axis] = std::copysign(1.0, placement.scale[axis]);
        // A single slice needs no unit to lie at 0.
        const bool isPlaced = level.spacingKnown[axis] || (axis == Axis::Z && size.z == 1 && level.originMm.z == 0);
        level.positionKnown = level.positionKnown && isPlaced;
    }
    return level;
}

/// For a pyramid that does not say how its levels relate.
ImageGeometry spanningLevel(const Size3& size, const Size3& finest) {
    ImageGeometry level{.size = size};
    for (const Axis axis : allAxes) {
        level.spacingMm[axis] = static_cast<double>(finest[axis]) / static_cast<double>(size[axis]);
        level.originMm[axis] = (level.spacingMm[axis] - 1) / 2;
    }
    return level;
}

PerAxis<std::optional<double>> unitsOf(const std::vector<NamedAxis>& axes, const Dimensions& dimensions,
                                       std::vector<std::string>& warnings) {
    PerAxis<std::optional<double>> unitMm;
    for (const Axis axis : allAxes) {
        const std::optional<std::size_t> dimension = dimensions.space[axis];
        if (const QString unit = dimension ? axes[*dimension].unit.trimmed() : QString(); !unit.isEmpty()) {
            unitMm[axis] = millimetresPer(unit);
            if (!unitMm[axis]) {
                warnings.push_back(formatted("its spacing along {} is unknown, since its unit is {}",
                                             std::string(1, axisLetter(axis)), quoted(unit)));
            }
        }
    }
    return unitMm;
}

struct Level {
    ArrayLayout layout;
    std::vector<Path> metadataFiles;
    QJsonArray steps; ///< Its own transformations, and then those of all levels.
};

Level readLevel(const Path& group, const QJsonValue& dataset, const QJsonObject& multiscale) {
    const QString path = dataset["path"].toString();
    const std::optional<Node> node = readNode(folderBelow(group, path));
    if (!node || !node->array) {
        throw Error(formatted("its array {} is missing", quoted(path)));
    }
    QJsonArray steps = dataset["coordinateTransformations"].toArray();
    if (!steps.isEmpty()) {
        for (const QJsonValue step : multiscale["coordinateTransformations"].toArray()) {
            steps.append(step);
        }
    }
    return {layoutOf(node->folder, node->version, *node->array), node->metadataFiles, steps};
}

/// A damaged level after the one that is wanted only ends the list.
std::vector<Level> readLevels(const Path& group, const QJsonObject& multiscale, int wanted,
                              std::vector<std::string>& warnings) {
    constexpr qsizetype mostLevels = 64;
    const QJsonArray datasets = multiscale["datasets"].toArray();
    if (datasets.isEmpty() || datasets.size() > mostLevels) {
        throw Error(formatted("its metadata list {}, but from 1 to {} are read", counted(datasets.size(), "level"),
                              mostLevels));
    }
    requireLevel(wanted, datasets.size());
    std::vector<Level> levels;
    for (const QJsonValue dataset : datasets) {
        try {
            Level level = readLevel(group, dataset, multiscale);
            if (!levels.empty() && level.layout.shape.size() != levels.front().layout.shape.size()) {
                throw Error("its levels differ in their number of dimensions");
            }
            levels.push_back(std::move(level));
        } catch (const Error& error) {
            if (std::ssize(levels) <= wanted) {
                throw;
            }
            warnings.push_back(formatted("its levels from {} on are left out: {}", levels.size(), error.what()));
            break;
        }
    }
    return levels;
}

std::vector<ImageGeometry> gridsOf(const std::vector<Level>& levels, const std::vector<NamedAxis>& axes,
                                   const Dimensions& dimensions, std::vector<std::string>& warnings) {
    const PerAxis<std::optional<double>> unitMm = unitsOf(axes, dimensions, warnings);
    std::vector<ImageGeometry> placed;
    std::vector<ImageGeometry> spanning;
    for (const Level& level : levels) {
        const Size3 size = dimensions.alongAxes(level.layout.shape);
        spanning.push_back(spanningLevel(size, dimensions.alongAxes(levels.front().layout.shape)));
        if (const std::optional<Placement> placement = placementOf(level.steps, dimensions, std::ssize(axes))) {
            placed.push_back(placedLevel(size, *placement, unitMm));
        }
    }
    if (placed.size() == levels.size()) {
        return placed;
    }
    if (std::ranges::any_of(levels, [](const Level& level) { return !level.steps.isEmpty(); })) {
        warnings.emplace_back("its spacing and position are unknown, since its coordinate transformations are not a "
                              "valid scale and translation for every level");
    }
    return spanning;
}

void describeFrames(const Level& level, const std::vector<NamedAxis>& axes, const Dimensions& dimensions,
                    ImageInfo& header) {
    std::vector<FrameDimension> frames;
    std::vector<std::size_t> ofTime;
    for (const std::size_t index : dimensions.frames) {
        frames.push_back({level.layout.shape[index], axes[index].type == "channel"});
        if (!frames.back().isChannel && frames.back().size > 1) {
            ofTime.push_back(index);
        }
    }
    setFrameDimensions(header, frames);
    if (ofTime.size() == 1 && !level.steps.isEmpty()) {
        double interval = 1;
        for (const QJsonValue step : level.steps) {
            interval *= step["scale"][static_cast<qsizetype>(ofTime.front())].toDouble(1);
        }
        setTimeStep(header, interval, axes[ofTime.front()].unit);
    }
}

/// Some writers give every level the scale of the first.
bool spansTheSame(const ImageGeometry& level, const ImageGeometry& finest) {
    return std::ranges::all_of(allAxes, [&](Axis axis) {
        const double voxels = static_cast<double>(finest.size[axis]) * finest.spacingMm[axis] / level.spacingMm[axis];
        return std::abs(static_cast<double>(level.size[axis]) - voxels) <= 2 + 0.05 * voxels;
    });
}

} // namespace

std::unique_ptr<ImageReader> openMultiscale(ImageInfo header, const Path& group, const QJsonObject& multiscale,
                                            int level) {
    const std::vector<Level> levels = readLevels(group, multiscale, level, header.warnings);
    const Level& opened = levels[level];
    const std::vector<NamedAxis> axes = axesOf(multiscale, std::ssize(opened.layout.shape));
    const Dimensions dimensions = dimensionsOf(axes);
    header.levels = gridsOf(levels, axes, dimensions, header.warnings);

    describeFrames(opened, axes, dimensions, header);

    const ImageGeometry& grid = header.levels[level];
    for (const Axis axis : allAxes) {
        header.spacingMm[axis] = grid.statedSpacingMm(axis);
    }
    if (grid.positionKnown) {
        setPosition(header, grid.originMm, grid.direction);
    }
    if (!spansTheSame(grid, header.levels.front())) {
        header.warnings.push_back(
            formatted("by its scale, level {} has another extent than level 0; the scale may be wrong", level));
    }
    header.files.insert(header.files.end(), opened.metadataFiles.begin(), opened.metadataFiles.end());
    return openArray(std::move(header), opened.layout, dimensions);
}

} // namespace raysum::zarr
