#pragma once

#include "core/measure/Selection.h"
#include "core/projection/Request.h"
#include "ui/views/Annotator.h"

namespace raysum {

/// Colours the voxels of a slice that the thresholds and the mask select.
class SelectionTint {
public:
    void draw(const Annotator& annotator, const Viewport& viewport, const std::shared_ptr<const Volume>& volume,
              const AxisRequest& slice, const Selection& selection);

private:
    std::weak_ptr<const Volume> m_volume;
    std::tuple<AxisRequest, Selection, QColor> m_drawn;
    QImage m_image;
};

} // namespace raysum
