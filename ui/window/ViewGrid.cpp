#include "ui/window/ViewGrid.h"

#include "ui/views/ProjectionView.h"
#include "ui/views/ReconstructionView.h"
#include "ui/views/SinogramView.h"
#include "ui/views/SliceView.h"
#include "ui/views/scene/VolumeView.h"

#include <QHBoxLayout>

namespace raysum {

std::unique_ptr<View> makeView(Session& session, ViewName name) {
    switch (name) {
    case ViewName::Projection:
        return std::make_unique<ProjectionView>(session);
    case ViewName::Sinogram:
        return std::make_unique<SinogramView>(session);
    case ViewName::Reconstruction:
        return std::make_unique<ReconstructionView>(session);
    case ViewName::Slice:
        return std::make_unique<SliceView>(session);
    default:
        return std::make_unique<VolumeView>(session);
    }
}

ViewGrid::ViewGrid(Session& session) : QSplitter(Qt::Vertical), m_session(session) {
    auto* top = new QSplitter(this);
    auto* bottom = new QSplitter(this);
    for (const ViewName name :
         {ViewName::Volume, ViewName::Projection, ViewName::Slice, ViewName::Reconstruction, ViewName::Sinogram}) {
        m_views[name] = makeView(session, name).release();
    }
    auto* slices = new QWidget;
    auto* pair = new QHBoxLayout(slices);
    pair->setContentsMargins({});
    pair->setSpacing(3);
    pair->addWidget(&view(ViewName::Slice));
    pair->addWidget(&view(ViewName::Reconstruction));
    view(ViewName::Reconstruction).hide();
    top->addWidget(&view(ViewName::Volume));
    top->addWidget(&view(ViewName::Projection));
    bottom->addWidget(slices);
    bottom->addWidget(&view(ViewName::Sinogram));
    for (QSplitter* splitter : {top, bottom, static_cast<QSplitter*>(this)}) {
        splitter->setChildrenCollapsible(false);
        splitter->setHandleWidth(3);
        splitter->setSizes({10000, 10000});
    }
    for (const QSplitter* moved : {top, bottom}) {
        connect(moved, &QSplitter::splitterMoved, this, [this, moved, other = moved == top ? bottom : top] {
            if (!m_session.state().reconstruction.isShown) {
                other->setSizes(moved->sizes());
            }
        });
    }
    connect(&session, &Session::changed, this, &ViewGrid::showViews);
    showViews();
}

void ViewGrid::showViews() {
    const ViewerState& state = m_session.state();
    const ViewName maximized = state.views.maximized.value_or(ViewName::Window);
    const bool showsAll = maximized == ViewName::Window;
    const auto before = std::exchange(m_shown, {maximized, state.reconstruction.isShown});
    if (before == m_shown) {
        return;
    }
    for (const auto& [name, view] : m_views) {
        view->setVisible(showsAll ? name != ViewName::Reconstruction || state.reconstruction.isShown
                                  : name == maximized);
    }
    for (QWidget* cell : {static_cast<QWidget*>(&row(0)), widget(1), row(1).widget(0)}) {
        cell->setVisible(showsAll || cell->isAncestorOf(&view(maximized)));
    }
    if (before.second != state.reconstruction.isShown) {
        row(1).setSizes(state.reconstruction.isShown ? QList{20000, 10000} : row(0).sizes());
    }
}

void ViewGrid::resetLayout() {
    m_session.change([](ViewerState& state) { state.views.maximized.reset(); });
    for (QSplitter* splitter : {&row(0), &row(1), static_cast<QSplitter*>(this)}) {
        splitter->setSizes({splitter == &row(1) && m_session.state().reconstruction.isShown ? 20000 : 10000, 10000});
    }
}

void ViewGrid::restoreLayout(const Preferences& preferences) {
    restoreState(preferences.rows);
    row(0).restoreState(preferences.columns);
    row(1).restoreState(preferences.columns);
}

void ViewGrid::saveLayout(Preferences& preferences) const {
    preferences.rows = saveState();
    preferences.columns = row(0).saveState();
}

} // namespace raysum
