#include "ui/window/ViewGrid.h"

#include "ui/views/ProjectionView.h"
#include "ui/views/SinogramView.h"
#include "ui/views/SliceView.h"
#include "ui/views/VolumeView.h"

namespace raysum {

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

ViewGrid::ViewGrid(Session& session) : QSplitter(Qt::Vertical), m_session(session) {
    auto* top = new QSplitter(this);
    auto* bottom = new QSplitter(this);
    for (const ViewName name : order) {
        m_views[name] = makeView(session, name).release();
        (top->count() < 2 ? top : bottom)->addWidget(m_views[name]);
    }
    for (QSplitter* splitter : {top, bottom, static_cast<QSplitter*>(this)}) {
        splitter->setChildrenCollapsible(false);
        splitter->setHandleWidth(3);
        splitter->setSizes({10000, 10000});
    }
    connect(top, &QSplitter::splitterMoved, this, [=] { bottom->setSizes(top->sizes()); });
    connect(bottom, &QSplitter::splitterMoved, this, [=] { top->setSizes(bottom->sizes()); });
    connect(&session, &Session::changed, this, &ViewGrid::showMaximised);
    showMaximised();
}

void ViewGrid::showMaximised() {
    if (std::exchange(m_maximised, m_session.options().maximised) == m_session.options().maximised) {
        return;
    }
    for (const auto& [name, view] : m_views) {
        view->setVisible(m_maximised.value_or(name) == name);
    }
    for (const int index : {0, 1}) {
        row(index).setVisible(!m_maximised || row(index).isAncestorOf(&view(*m_maximised)));
    }
}

void ViewGrid::resetLayout() {
    m_session.change([](Options& options) { options.maximised.reset(); });
    for (QSplitter* splitter : {&row(0), &row(1), static_cast<QSplitter*>(this)}) {
        splitter->setSizes({10000, 10000});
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
