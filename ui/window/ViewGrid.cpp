#include "ui/window/ViewGrid.h"

#include "ui/views/ProjectionView.h"
#include "ui/views/SinogramView.h"
#include "ui/views/SliceView.h"
#include "ui/views/VolumeView.h"

namespace raysum {
namespace {

void shareEvenly(QSplitter& splitter) {
    splitter.setChildrenCollapsible(false);
    splitter.setHandleWidth(3);
    splitter.setSizes({10000, 10000});
}

} // namespace

std::unique_ptr<View> makeView(Session& session, ViewName name) {
    switch (name) {
    case ViewName::Projection:
        return std::make_unique<ProjectionView>(session);
    case ViewName::Sinogram:
        return std::make_unique<SinogramView>(session);
    case ViewName::Slice:
        return std::make_unique<SliceView>(session);
    default:
        return std::make_unique<VolumeView>(session);
    }
}

ViewGrid::ViewGrid(Session& session) : QSplitter(Qt::Vertical) {
    const auto addRow = [&](ViewName left, ViewName right) {
        auto* row = new QSplitter(this);
        for (const ViewName name : {left, right}) {
            m_views[name] = makeView(session, name).release();
            row->addWidget(m_views[name]);
        }
        shareEvenly(*row);
        return row;
    };
    QSplitter* top = addRow(ViewName::Volume, ViewName::Projection);
    QSplitter* bottom = addRow(ViewName::Slice, ViewName::Sinogram);
    shareEvenly(*this);
    connect(top, &QSplitter::splitterMoved, this, [=] { bottom->setSizes(top->sizes()); });
    connect(bottom, &QSplitter::splitterMoved, this, [=] { top->setSizes(bottom->sizes()); });
}

} // namespace raysum
