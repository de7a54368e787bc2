#pragma once

#include "core/projection/ProjectionRequest.h"
#include "core/statistics/Selection.h"
#include "ui/views/AnnotationPainter.h"

namespace raysum {

/// Colours the voxels of a slice that the thresholds and the mask select.
class MaskOverlay {
public:
    void draw(const AnnotationPainter& annotator, const Viewport& viewport, const std::shared_ptr<const Volume>& volume,
              const AxisProjectionRequest& slice, const Selection& selection);

private:
    std::weak_ptr<const Volume> m_volume;
    std::tuple<AxisProjectionRequest, Selection, QColor> m_drawn;
    QImage m_image;
};

} // namespace raysum
