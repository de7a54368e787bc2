#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum::test {

inline constexpr std::array allModes{ProjectionMode::Sum,   ProjectionMode::Integral, ProjectionMode::Mean,
                                     ProjectionMode::Max,   ProjectionMode::Min,      ProjectionMode::Std,
                                     ProjectionMode::Median};

/// The command line's default: the finer spacing as the pitch, over the slice's diagonal.
Detector spanningDetector(const Volume& volume, Axis rotationAxis, double pitchFactor = 1);

/// `count` angles from 0 up to, but without, `endDeg`.
std::vector<double> evenAngles(int count, double endDeg);

AxisProjectionRequest wholeAxis(const Volume& volume, Axis axis, const Reduction& reduction = {});
ViewRequest wholeView(const Volume& volume, Axis rotationAxis, double angleDeg, const Reduction& reduction = {});

/// Of all slices, summed.
SinogramRequest wholeSinogram(const Volume& volume, Axis rotationAxis, std::vector<double> anglesDeg,
                              const Reduction& reduction = {});

/// Requests of every kind for each axis, whole and in part, at angles that step through rows and through columns.
/// The median has only those along an axis.
std::vector<ProjectionRequest> everyKindOfRequest(const Volume& volume, const Reduction& reduction,
                                                  double pitchFactor = 1, double centerOffset = 0);

/// Such as "view about x at 20 degrees", for the message of a failure.
std::string describe(const ProjectionRequest& request);

} // namespace raysum::test
