#include "io/formats/vtk/Arrays.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"

#include <algorithm>

namespace raysum {

qsizetype chooseArray(const QStringList& names, const std::string& wanted, ImageInfo& header) {
    if (names.isEmpty()) {
        throw Error("it holds a grid, but no values");
    }
    const qsizetype index = wanted.empty() ? 0 : names.indexOf(QString::fromStdString(wanted));
    if (index < 0) {
        throw Error(formatted("there is no --dataset {}: it holds {}", wanted, quotedList(names)));
    }
    if (wanted.empty() && names.size() > 1) {
        header.warnings.push_back(formatted("its array {} was opened; --dataset picks another: {}",
                                            quoted(names.front()), quotedList(names.sliced(1))));
    }
    return index;
}

Size3 cellsBetween(const Size3& points) {
    const auto cells = [](std::int64_t count) { return count > 1 ? count - 1 : count; };
    return {cells(points.x), cells(points.y), cells(points.z)};
}

void setGridPosition(ImageInfo& header, const VtkGrid& grid, bool onCells) {
    Vec3 originMm = grid.origin;
    PerAxis<Vec3> directions;
    for (const Axis axis : allAxes) {
        const double index = static_cast<double>(grid.extentStart[axis]) + (onCells && grid.points[axis] > 1 ? 0.5 : 0);
        originMm = originMm + index * grid.spacing[axis] * grid.direction[axis];
        directions[axis] = (grid.spacing[axis] < 0 ? -1 : 1) * grid.direction[axis];
    }
    setPosition(header, originMm, directions);
}

void refuseDataSet(const QString& kind) {
    const QString plain = kind.toLower().remove('_');
    if (plain == "polydata") {
        throw Error("it is not a volume: it holds surfaces, lines or points");
    }
    if (plain.endsWith("grid")) {
        throw Error(formatted("it holds a mesh of type {}, not evenly spaced voxels; resample it to an image first",
                              quoted(kind)));
    }
    throw Error(formatted("it is not a volume, but a VTK data set of type {}", quoted(kind)));
}

} // namespace raysum
