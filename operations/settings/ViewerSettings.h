#pragma once

#include "core/display/DisplaySettings.h"
#include "operations/settings/FigureSettings.h"
#include "operations/settings/LayerSettings.h"
#include "operations/settings/MeasuredSettings.h"
#include "operations/settings/ReconstructionSettings.h"
#include "operations/settings/Ruler.h"
#include "operations/settings/RuntimeSettings.h"
#include "operations/settings/ScanSettings.h"
#include "operations/settings/SelectionSettings.h"
#include "operations/settings/SourceOptions.h"

#include <array>
#include <map>
#include <set>

namespace raysum {

enum class ViewName : std::uint8_t { Projection, Sinogram, Slice, Volume, Window, Reconstruction, Fourier };

/// In the window's order.
inline constexpr std::array allViews{ViewName::Volume,         ViewName::Projection, ViewName::Slice,
                                     ViewName::Reconstruction, ViewName::Fourier,    ViewName::Sinogram};

/// These two are made from the active channel alone, and show only when they are asked for.
constexpr bool isDerivedFromSlice(ViewName view) {
    return view == ViewName::Reconstruction || view == ViewName::Fourier;
}

/// The views that show one result each.
inline constexpr std::array imageViews{ViewName::Projection, ViewName::Slice, ViewName::Sinogram};

/// What is marked in all views.
struct Cursor {
    std::optional<Vec3> point;   ///< In voxel indices.
    std::optional<double> rayMm; ///< The ray's detector position.

    bool operator==(const Cursor&) const = default;
};

/// How the views show their values. Changing it computes nothing again.
struct ViewSettings {
    DisplaySettings projection;
    DisplaySettings sinogram;
    DisplaySettings slice;
    DisplaySettings reconstruction;
    DisplaySettings fourier;
    bool showsFourier = false;
    std::set<ViewName> hidden; ///< Of the four that the window starts with.
    std::optional<VolumePreset> preset;
    Camera camera;
    std::optional<ViewName> maximized;
    double sweepSeconds = 6;
    double timePointsPerSecond = 10;
    std::map<ViewName, std::vector<Ruler>> rulers; ///< Of the views that have any.

    static constexpr Interval timeRateLimits{0.1, 250};

    /// The 3D view's detector, and the window as a whole, go by the projection's.
    [[nodiscard]] DisplaySettings& operator[](ViewName name) { return this->*member(name); }
    [[nodiscard]] const DisplaySettings& operator[](ViewName name) const { return this->*member(name); }

    bool operator==(const ViewSettings&) const = default;

private:
    static DisplaySettings ViewSettings::* member(ViewName name);
};

/// How far the values of a scan's projection and sinogram have been treated.
enum class ScanStage : std::uint8_t { Raw, Corrected, WithoutStripes };

/// The state of the window, as a session file holds it.
struct ViewerState {
    SourceSettings source;
    ScanSettings scan;
    SelectionSettings selection;
    LayerSettings layers;
    ReconstructionSettings reconstruction;
    Cursor cursor;
    ViewSettings views;
    std::optional<int> lesson; ///< The one that it is the scene of. A session file leaves it out.
    std::string sessionFile;   ///< The file that it came from, if any.
    MeasuredSettings measured;
    std::optional<ScanStage> stage;
    bool asVolume = false; ///< Though the source says that it is a scan.

    bool operator==(const ViewerState&) const = default;
};

/// In the order of allViews, whichever is maximised. Never empty.
std::vector<ViewName> shownViews(const ViewerState& state);
void setViewShown(ViewerState& state, ViewName view, bool shown);

/// What belongs to the user and not to a volume.
struct Appearance {
    Theme theme = Theme::Dark;
    bool presenting = false;
    bool demo = false;

    bool operator==(const Appearance&) const = default;
};

/// What changes from one frame of a movie, or one panel of a sheet, to the next.
enum class MovieAxis : std::uint8_t { Angle, Time, Slice };

/// What a screenshot or a movie shows.
struct CaptureSettings {
    ViewName view = ViewName::Window;
    std::optional<PixelSize> size;
    bool plain = false;
    std::optional<double> framesPerSecond;
    std::optional<double> durationSeconds; ///< Without either, a movie lasts as long as the window plays it.
    MovieAxis over = MovieAxis::Angle;
    FigureSettings figure;
};

/// For the viewer, `screenshot` and `movie`.
struct ViewerSettings {
    ViewerState state;
    Appearance appearance;
    CaptureSettings capture;
    RuntimeSettings runtime;
    OutputSettings output;
};

void addOptions(OptionList& list, ViewerSettings& settings);

} // namespace raysum
