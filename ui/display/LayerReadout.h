#pragma once

#include "ui/model/Session.h"

#include <QPointF>

namespace raysum {

/// Where the pixel that holds a (column, row) of a view is, and what each visible layer has there. Empty outside the
/// image, and for a preview.
QString layersReadoutText(const Session& session, ViewName view, const QPointF& data);

/// Its number, after its name if it has one.
QString segmentText(const Segment& segment);

} // namespace raysum
