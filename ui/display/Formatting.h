#pragma once

#include "io/FrameAxes.h"
#include "operations/scan/ResolvedScan.h"

#include <QStringList>

namespace raysum {

/// The smallest of 1, 2 or 5 times a power of ten that is at least `least`.
double roundStep(double least);

/// The multiples of a round step that lie in `range`: `mostCount` of them, or fewer.
std::vector<double> roundValues(const Interval& range, int mostCount);

/// Short, for a scale whose marks are `step` apart: 250, 1.5k, 0.02.
QString tickText(double value, double step);

/// With all the digits that its type holds: 48,210 or 0.1234567.
QString valueText(double value, ScalarType type);

/// With four digits, or all that stand before the point.
QString roughText(double value);

struct LengthUnit {
    double mm = 1;
    QString name;
};

/// A fitting unit from nm to m; voxels where the spacing is not known.
LengthUnit lengthUnit(double lengthMm, bool calibrated);
QString lengthText(double lengthMm, bool calibrated);

/// In the unit that fits another length.
QString lengthText(double lengthMm, bool calibrated, double typicalMm);

/// For positions in a volume. Like the next one it is never m, which nobody measures a scan in.
LengthUnit positionUnit(const ImageGeometry& volume);
/// For a voxel of which this is the longest side: 0.7 mm, 50 µm, 0.2 µm.
LengthUnit spacingUnit(double longestMm);

/// The quotient without the division's rounding error, so that 0.3 µm is saved as 0.0003 mm.
double inUnit(double length, double unit);

QString sizeText(const Size3& size);
QString bytesText(double bytes);
QString angleText(double angleDeg);
/// The real time, such as "2.5 min", or "time point 3" where the file states none.
QString timeText(const FrameAxes& axes, int time);
QString axisText(Axis axis);

/// In the order of ProjectionMode.
QStringList modeNames();
QString modeText(ProjectionMode mode);

/// In the order of ColorMap.
QStringList colorMapNames();

/// In the order of FilterType.
QStringList filterNames();

/// In the order of AnatomicalDirection.
QStringList sideNames();

// The names of an angle's positive and negative sense, in patient terms.
QStringList angleSenses();
QStringList elevationSenses();

/// What a result's values are, with their unit: the colour bar's label.
QString quantityText(const Volume& volume, const ProjectionRequest& request);

/// Where a projection looks from.
QString directionText(const Volume& volume, const ProjectionRequest& request);

/// Such as "Z 56", or "Z 50–59".
QString slicesText(Axis axis, const IndexRange& slices);

} // namespace raysum
