#pragma once

#include "core/projection/ProjectionRequest.h"

namespace raysum::test {

inline constexpr std::array modesExceptXray{ProjectionMode::Sum,   ProjectionMode::Integral, ProjectionMode::Mean,
                                            ProjectionMode::Max,   ProjectionMode::Min,      ProjectionMode::Std,
                                            ProjectionMode::Median};

/// The command line's default: the finer spacing as the pitch, over the slice's diagonal.
Detector spanningDetector(const Volume& volume, Axis rotationAxis, double pitchFactor = 1);

/// `count` angles from 0 up to, but without, `endDeg`.
std::vector<double> evenAngles(int count, double endDeg);

/// All rows of the detector, at the geometry's one angle.
RayProjectionRequest projectionRequest(const Volume& volume, CircularGeometry geometry, const Reduction& reduction = {},
                                       std::optional<Interval> depthMm = std::nullopt);
RayProjectionRequest sinogramRequest(CircularGeometry geometry, IndexRange rows, const Reduction& reduction = {});
RayProjectionRequest stackRequest(CircularGeometry geometry, IndexRange rows, const Reduction& reduction = {});

// Of all slices, with parallel rays onto a spanningDetector().
AxisProjectionRequest wholeAxis(const Volume& volume, Axis axis, const Reduction& reduction = {});
RayProjectionRequest wholeProjection(const Volume& volume, Axis rotationAxis, double angleDeg,
                                     const Reduction& reduction = {});
RayProjectionRequest wholeSinogram(const Volume& volume, Axis rotationAxis, std::vector<double> anglesDeg,
                                   const Reduction& reduction = {});
RayProjectionRequest wholeStack(const Volume& volume, Axis rotationAxis, std::vector<double> anglesDeg,
                                const Reduction& reduction = {});

/// The same rays as a ProjectionGeometry, which takes the general kernels.
RayProjectionRequest withVectors(const Volume& volume, RayProjectionRequest request);

/// Requests of every kind for each axis, whole and in part, at angles that step through rows and through columns.
/// The median has only those along an axis.
std::vector<ProjectionRequest> everyKindOfRequest(const Volume& volume, const Reduction& reduction,
                                                  double pitchFactor = 1, double centerOffset = 0);

/// Such as "projection about x at 20 degrees, rows 0:8", for the message of a failure.
std::string describe(const ProjectionRequest& request);

} // namespace raysum::test
