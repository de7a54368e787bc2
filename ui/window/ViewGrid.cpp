#include "ui/window/ViewGrid.h"

#include "ui/views/FourierView.h"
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
    case ViewName::Fourier:
        return std::make_unique<FourierView>(session);
    case ViewName::Slice:
        return std::make_unique<SliceView>(session);
    default:
        return std::make_unique<VolumeView>(session);
    }
}

ViewGrid::ViewGrid(Session& session) : QSplitter(Qt::Vertical), m_session(session) {
    auto* top = new QSplitter(this);
    auto* bottom = new QSplitter(this);
    for (const ViewName name : allViews) {
        m_views[name] = makeView(session, name).release();
    }
    auto* slices = new QWidget;
    auto* ofSlice = new QHBoxLayout(slices);
    ofSlice->setContentsMargins({});
    ofSlice->setSpacing(3);
    ofSlice->addWidget(&view(ViewName::Slice));
    for (const ViewName name : {ViewName::Reconstruction, ViewName::Fourier}) {
        ofSlice->addWidget(&view(name));
        view(name).hide();
    }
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
            if (std::ranges::equal(m_shown, cells)) {
                other->setSizes(moved->sizes());
            }
        });
    }
    connect(&session, &Session::changed, this, &ViewGrid::showViews);
    showViews();
}

void ViewGrid::showViews() {
    const ViewerState& state = m_session.state();
    const std::optional<ViewName> maximized =
        state.views.maximized == ViewName::Window ? std::nullopt : state.views.maximized;
    const std::vector<ViewName> shown = shownViews(state);
    const bool changesViews = std::exchange(m_shown, shown) != shown;
    if (std::exchange(m_maximized, maximized) == maximized && !changesViews) {
        return;
    }
    const std::vector<ViewName> visible = maximized ? std::vector{*maximized} : shown;
    for (const auto& [name, view] : m_views) {
        view->setVisible(std::ranges::count(visible, name) > 0);
    }
    for (QWidget* cell : {widget(0), widget(1), row(1).widget(0)}) {
        cell->setVisible(std::ranges::any_of(visible, [&](ViewName name) { return cell->isAncestorOf(&view(name)); }));
    }
    if (changesViews) {
        shareRoom();
    }
}

void ViewGrid::shareRoom() {
    constexpr int share = 10000;
    const auto roomFor = [this](const QWidget* cell) {
        const auto holds = [&](ViewName name) { return cell->isAncestorOf(&view(name)); };
        return share * std::max(1, static_cast<int>(std::ranges::count_if(m_shown, holds)));
    };
    const bool isGrid =
        std::ranges::all_of(cells, [this](ViewName name) { return std::ranges::count(m_shown, name) > 0; });
    if (!isGrid) {
        m_gridLayout = m_gridLayout.value_or(std::pair(saveState(), row(0).saveState()));
        setOrientation(Qt::Horizontal);
        setSizes({roomFor(widget(0)), roomFor(widget(1))});
        row(0).setSizes({share, share});
    } else if (const auto layout = std::exchange(m_gridLayout, std::nullopt)) {
        restoreState(layout->first);
        row(0).restoreState(layout->second);
    }
    if (std::ranges::equal(m_shown, cells)) {
        row(1).restoreState(row(0).saveState());
    } else {
        // Three in a row would each be narrow, and a sinogram can be of any shape.
        const bool stacks = widget(0)->isHidden() && m_shown.size() > 2;
        row(1).setOrientation(stacks ? Qt::Vertical : Qt::Horizontal);
        row(1).setSizes({stacks ? 2 * share : roomFor(row(1).widget(0)), share});
    }
}

void ViewGrid::resetLayout() {
    m_session.change([](ViewerState& state) {
        state.views.maximized.reset();
        state.views.hidden.clear();
    });
    setSizes({10000, 10000});
    row(0).setSizes({10000, 10000});
    shareRoom();
}

void ViewGrid::restoreLayout(const Preferences& preferences) {
    restoreState(preferences.rows);
    row(0).restoreState(preferences.columns);
    shareRoom();
}

void ViewGrid::saveLayout(Preferences& preferences) const {
    std::tie(preferences.rows, preferences.columns) = m_gridLayout.value_or(std::pair(saveState(), row(0).saveState()));
}

} // namespace raysum
