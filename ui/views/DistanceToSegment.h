#pragma once

#include <QLineF>

#include <algorithm>
#include <cmath>

namespace raysum {

/// In pixels.
inline double distanceToSegment(const QPointF& position, const QLineF& segment) {
    const double along = QPointF::dotProduct(position - segment.p1(), segment.p2() - segment.p1()) /
                         std::max(1.0, std::pow(segment.length(), 2));
    return QLineF(position, segment.pointAt(std::clamp(along, 0.0, 1.0))).length();
}

} // namespace raysum
