#include "operations/settings/ViewerSettings.h"

#include "operations/settings/LayerOptions.h"
#include "operations/settings/RulerOptions.h"

#include <algorithm>
#include <ranges>

namespace raysum {
namespace {

OptionParser<ViewName> viewParser() {
    return parser::choice<ViewName>(
        {"projection", "sinogram", "slice", "volume", "window", "reconstruction", "fourier"});
}

OptionParser<std::set<ViewName>> hiddenViewsParser() {
    const auto parse = [](std::string_view text) -> std::optional<std::set<ViewName>> {
        std::set<ViewName> views;
        for (const auto word : std::views::split(text == "none" ? std::string_view() : text, ',')) {
            const std::optional<ViewName> view = viewParser().parse({word.begin(), word.end()});
            if (!view || view == ViewName::Window || isDerivedFromSlice(*view)) {
                return std::nullopt;
            }
            views.insert(*view);
        }
        return views;
    };
    const auto format = [](const std::set<ViewName>& views) {
        std::string text;
        for (const ViewName view : views) {
            text += (text.empty() ? "" : ",") + viewParser().format(view);
        }
        return text.empty() ? "none" : text;
    };
    return {"VIEW,...", "none, or some of volume, projection, slice and sinogram", parse, format};
}

void addCaptureOptions(OptionList& list, CaptureSettings& capture) {
    list.setSubject(Subject::Figure);
    list.add("view", capture.view, viewParser(), "What to draw (default window)");
    list.add("size", capture.size, parser::pixelSize(), "The picture's size in pixels");
    list.add("plain", capture.plain, parser::flag(), "The image alone, with no annotation");
    addOptions(list, capture.figure);
    Option& over = list.add("over", capture.over, parser::choice<MovieAxis>({"angle", "time", "slice"}),
                            "What changes from one picture to the next (default angle)");
    if (list.isFor({Command::Movie})) {
        list.add("duration", capture.durationSeconds, parser::positive("SECONDS"),
                 "The movie's length (default: as long as the window plays it)");
        list.add("fps", capture.framesPerSecond, parser::positive("N"), "Frames a second, in place of a length");
    } else {
        over.needs({"sheet"});
    }
}

/// The options without a prefix go to the `captured` view.
void addViewOptions(OptionList& list, ViewerState& state, const ViewName& captured) {
    ViewSettings& views = state.views;
    const auto targetsOf = [&state](std::function<ViewName()> view) {
        return LayerOptionTargets{&state.source, &state.layers, std::move(view),
                                  [&state](ViewName name) -> DisplaySettings& { return state.views[name]; }};
    };
    const LayerOptionTargets ofCaptured = targetsOf([&captured] { return captured; });
    addDisplayOptions(list, ofCaptured);
    addDisplayOptions(list, targetsOf([] { return ViewName::Slice; }), "slice-");
    addDisplayOptions(list, targetsOf([] { return ViewName::Sinogram; }), "sinogram-");
    addDisplayOptions(list, targetsOf([] { return ViewName::Reconstruction; }), "reconstruction-");
    addDisplayOptions(list, targetsOf([] { return ViewName::Fourier; }), "fourier-");
    addRulerOptions(list, views, captured);
    addLayerOptions(list, ofCaptured);
    list.setSubject(Subject::Views);
    list.add("fourier", views.showsFourier, parser::flag(), "Show the slice's spectrum beside it");
    list.add("hide-views", views.hidden, hiddenViewsParser(), "Give the room of these views to the others");
    list.add("maximise", views.maximized, viewParser(), "Give one view all the room").alsoNamed("--maximize");
    list.add("preset", views.preset, parser::choice<VolumePreset>({"bone", "soft-tissue", "general"}),
             "What the 3D view shows");
    list.add("camera", views.camera, parser::camera(), "The 3D view's azimuth, elevation and zoom");
    if (list.isFor({Command::Viewer})) {
        list.add("duration", views.sweepSeconds, parser::positive("SECONDS"), "How long a sweep plays (default 6)");
        list.add("time-rate", views.timePointsPerSecond, parser::positive("N"),
                 "How many time points play in a second (default 10)");
    }
}

} // namespace

DisplaySettings ViewSettings::* ViewSettings::member(ViewName name) {
    if (isDerivedFromSlice(name)) {
        return name == ViewName::Fourier ? &ViewSettings::fourier : &ViewSettings::reconstruction;
    }
    if (name == ViewName::Slice) {
        return &ViewSettings::slice;
    }
    return name == ViewName::Sinogram ? &ViewSettings::sinogram : &ViewSettings::projection;
}

std::vector<ViewName> shownViews(const ViewerState& state) {
    const auto isShown = [&](ViewName view) {
        if (isDerivedFromSlice(view)) {
            return view == ViewName::Fourier ? state.views.showsFourier : state.reconstruction.isShown;
        }
        return !state.views.hidden.contains(view) || view == state.views.maximized;
    };
    std::vector<ViewName> shown;
    std::ranges::copy_if(allViews, std::back_inserter(shown), isShown);
    return shown.empty() ? std::vector{ViewName::Slice} : shown;
}

void setViewShown(ViewerState& state, ViewName view, bool shown) {
    if (isDerivedFromSlice(view)) {
        (view == ViewName::Fourier ? state.views.showsFourier : state.reconstruction.isShown) = shown;
    } else if (shown) {
        state.views.hidden.erase(view);
    } else {
        state.views.hidden.insert(view);
    }
    if (!shown && state.views.maximized == view) {
        state.views.maximized.reset();
    }
}

void addOptions(OptionList& list, ViewerSettings& settings) {
    auto& [state, appearance, capture, runtime, output] = settings;
    const bool captures = !list.isFor({Command::Viewer});
    addOptions(list, state.source);
    addFrameOptions(list, state.source, &state.layers.allChannels);
    addOptions(list, state.scan);
    addOptions(list, state.measured);
    list.add("stage", state.stage, parser::choice<ScanStage>({"raw", "corrected", "without-stripes"}),
             "What a scan's projection and sinogram show (default: what its slice is made from)");
    list.add("as-volume", state.asVolume, parser::flag(), "Open the pictures of a scan as the slices of a volume")
        .excludes({"projections", "flats"});
    addOptions(list, state.selection);
    addOptions(list, state.reconstruction);
    list.setSubject(Subject::Views);
    list.add("point", state.cursor.point, parser::point(), "Mark this voxel in every view");
    list.add("ray", state.cursor.rayMm, parser::number("MM"), "Mark the ray at this detector position");
    if (captures) {
        addCaptureOptions(list, capture);
    }
    addViewOptions(list, state, capture.view);
    list.add("theme", appearance.theme, parser::choice<Theme>({"dark", "light"}), "The window's colours");
    addOptions(list, runtime);
    if (captures) {
        addOptions(list, output);
    } else {
        list.setSubject(Subject::Views);
        list.add("present", appearance.presenting, parser::flag(),
                 "Full screen, with large labels and a looping sweep");
        list.add("demo", appearance.demo, parser::flag(), "Present the lessons, one after another");
    }
}

} // namespace raysum
