#include "ui/model/LayerActions.h"
#include "ui/model/ViewActions.h"
#include "ui/views/ImageView.h"
#include "ui/window/menus/Menus.h"

#include <QMenuBar>

namespace raysum {
namespace {

constexpr double zoomStep = 1.25;

/// Null for the 3D view, and for one that has no image.
ImageView* activeImageWidget(MainWindow& window) {
    auto* view = qobject_cast<ImageView*>(&window.views().view(window.session().activeView()));
    return view != nullptr && view->displayImage() != nullptr ? view : nullptr;
}

void zoom(MainWindow& window, double factor) {
    if (ImageView* view = activeImageWidget(window)) {
        view->zoomBy(factor, view->viewport().area().center());
    } else {
        edit::zoomCamera(window.session(), factor);
    }
}

void addZooming(const MenuBuilder& view, MainWindow& window) {
    Session& session = view.session;
    view.add(QObject::tr("Zoom &In"), {}, [&window] { zoom(window, zoomStep); })
        ->setShortcuts({QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")});
    view.add(QObject::tr("Zoom &Out"), QKeySequence::ZoomOut, [&window] { zoom(window, 1 / zoomStep); });
    view.add(QObject::tr("&Fit"), QKeySequence("Ctrl+0"), [&session] {
        session.change([&](ViewerState& state) {
            if (session.activeView() == ViewName::Volume) {
                state.views.camera = {};
            } else {
                state.views[session.activeView()].zoom = {};
            }
        });
    });
    view.add(QObject::tr("&Actual Size (1:1)"), QKeySequence("Ctrl+1"), [&window] {
        if (ImageView* active = activeImageWidget(window)) {
            active->zoomToActualSize();
        }
    });
    view.add(
        QObject::tr("&Nearest-Neighbour Pixels"), Qt::Key_N,
        [&session] {
            edit::changeDisplay(session, session.activeView(),
                                [](DisplaySettings& display) { display.nearest = !display.nearest; });
        },
        [&session] { return session.state().views[session.activeView()].nearest; });
}

void addViewSwitches(const MenuBuilder& views) {
    Session& session = views.session;
    for (const ViewName name : allViews) {
        const auto isShown = [&session, name] { return std::ranges::count(shownViews(session.state()), name) > 0; };
        views.needing(isDerivedFromSlice(name) ? Needs::Volume : Needs::Anything)
            .add(
                viewTitle(name), {},
                [&session, name, isShown] {
                    session.change([&](ViewerState& state) { setViewShown(state, name, !isShown()); });
                },
                isShown);
    }
}

} // namespace

void addViewMenu(MainWindow& window) {
    Session& session = window.session();
    const MenuBuilder view{window.menuBar()->addMenu(QObject::tr("&View")), session};
    addZooming(view, window);
    QAction* channels = view.add(
        QObject::tr("&Channels in Colour"), {},
        [&session] { edit::showChannels(session, !session.state().layers.allChannels); },
        [&session] { return session.state().layers.allChannels; });
    channels->setVisible(false);
    QObject::connect(&session, &Session::volumeChanged, channels, [channels, &session] {
        channels->setVisible(session.document().report().frameAxes.channelCount > 1);
    });
    view.menu->addSeparator();
    addViewSwitches(view.submenu(QObject::tr("S&how")));
    view.add(
        QObject::tr("&Maximise Active View"), Qt::Key_M, [&session] { edit::toggleMaximized(session); },
        [&session] { return session.state().views.maximized.has_value(); });
    view.add(
        QObject::tr("Full &Screen"), Qt::Key_F11,
        [&window] { window.setWindowState(window.windowState() ^ Qt::WindowFullScreen); },
        [&window] { return window.isFullScreen(); });
    view.add(
        QObject::tr("&Presentation"), Qt::Key_F5,
        [&session] { edit::setPresenting(session, !session.appearance().presenting); },
        [&session] { return session.appearance().presenting; });
    view.add(QObject::tr("&Reset Layout"), {}, [&window] { window.views().resetLayout(); });
    view.menu->addSeparator();
    view.add(
        QObject::tr("&Light Theme"), QKeySequence("Ctrl+T"),
        [&session] {
            Appearance appearance = session.appearance();
            appearance.theme = appearance.theme == Theme::Dark ? Theme::Light : Theme::Dark;
            session.setAppearance(appearance);
        },
        [&session] { return session.appearance().theme == Theme::Light; });
}

} // namespace raysum
