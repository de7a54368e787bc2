#pragma once

#include "core/projection/Request.h"

namespace raysum::test {

inline constexpr std::array allModes{Mode::Sum, Mode::Integral, Mode::Mean,  Mode::Max,
                                     Mode::Min, Mode::Std,      Mode::Median};

/// The command line's default: the finer spacing as the pitch, over the slice's diagonal.
Detector spanningDetector(const Volume& volume, Axis about, double pitchFactor = 1);

/// `count` angles from 0 up to, but without, `endDeg`.
std::vector<double> evenAngles(int count, double endDeg);

AxisRequest wholeAxis(const Volume& volume, Axis axis, const Reduction& reduction = {});
ViewRequest wholeView(const Volume& volume, Axis about, double angleDeg, const Reduction& reduction = {});

/// Of all slices, summed.
SinogramRequest wholeSinogram(const Volume& volume, Axis about, std::vector<double> anglesDeg,
                              const Reduction& reduction = {});

/// Requests of every kind for each axis, whole and in part, at angles that step through rows and through columns.
/// The median has only those along an axis.
std::vector<Request> everyKindOfRequest(const Volume& volume, const Reduction& reduction, double pitchFactor = 1,
                                        double centreBins = 0);

/// Such as "view about x at 20 degrees", for the message of a failure.
std::string describe(const Request& request);

} // namespace raysum::test
