#pragma once

#include "core/compute/Backend.h"
#include "core/display/DisplaySettings.h"
#include "core/image/PatientOrientation.h"
#include "core/reconstruction/FilterType.h"
#include "io/SourceSettings.h"

namespace raysum {

enum class Command : std::uint8_t {
    Viewer,
    Info,
    Project,
    Sinogram,
    Screenshot,
    Bench,
    Stats,
    Remap,
    Grid,
    Reconstruct,
    Movie,
    Doctor
};

enum class ViewName : std::uint8_t { Projection, Sinogram, Slice, Volume, Window, Reconstruction };

/// The views that show one result each.
inline constexpr std::array imageViews{ViewName::Projection, ViewName::Slice, ViewName::Sinogram};

/// The part of the volume that the window measures.
enum class Region : std::uint8_t { Volume, Slab, Box };

/// What values are, for an X-ray.
enum class Units : std::uint8_t { Hounsfield, Attenuation };

/// What opens when no source is named.
inline constexpr std::string_view defaultSource = "phantom:head";

struct Background {
    std::optional<double> level; ///< None leaves the values as they are.

    bool operator==(const Background&) const = default;
};

struct PixelSize {
    int width = 0;
    int height = 0;

    static constexpr int longestSide = 16384;
    bool operator==(const PixelSize&) const = default;
};

/// Everything that a command line can say, and also the whole state of the window. What is unset depends on the volume.
struct Options {
    SourceSettings source;
    std::string sessionFile; ///< The file that these options came from, if any.
    BackendKind backend = BackendKind::Auto;
    std::optional<std::int64_t> deviceMemoryMib;

    // The projection looks from a side, or else along an axis, or else at the angle.
    std::optional<AnatomicalDirection> from;
    std::optional<Axis> axis;
    std::optional<double> angleDeg;
    std::optional<Axis> rotationAxis;
    std::optional<IndexRange> slab;
    std::optional<Interval> depthMm;
    ProjectionMode mode = ProjectionMode::Sum;
    std::optional<Background> background;

    std::optional<std::int64_t> slice;
    std::int64_t summedSlices = 1;
    bool allSlices = false;
    std::int64_t angleCount = 180;
    Interval rangeDeg{0, 180};
    std::string angleFile;
    std::vector<double> listedAnglesDeg;
    std::optional<std::int64_t> columnCount;
    std::optional<double> pitchMm;
    double centerOffset = 0;

    std::optional<double> above;
    std::optional<double> below;
    std::string maskPath;
    bool tintOnly = false; ///< The window marks and measures the selection, but projects everything.
    Region region = Region::Volume;
    std::optional<int> histogramBins;
    std::string pointsOutput;
    std::vector<double> matrix;

    std::optional<Units> units;
    double muWaterPerMm = 0.02;
    BeamKind beam = BeamKind::Parallel;
    std::optional<double> sourceDistanceMm;
    std::optional<double> detectorDistanceMm;
    std::optional<std::int64_t> rowCount;
    std::optional<Vec3> isocenter; ///< In voxel indices.
    ScanArtifacts artifacts;
    bool reconstructs = false; ///< Whether the window has that view.
    bool showsDifference = false;
    bool buildsUp = false; ///< The reconstruction stops at the current angle, also while the sweep is paused.
    FilterType filter = FilterType::Ramp;
    bool findsCenter = false;
    std::optional<std::int64_t> reconstructionSize;

    std::optional<Vec3> point;   ///< The marked one, in voxel indices.
    std::optional<Box> box;      ///< The one drawn in the slice.
    std::optional<double> rayMm; ///< The detector position of the marked ray.

    DisplaySettings projectionDisplay;
    DisplaySettings sinogramDisplay;
    DisplaySettings sliceDisplay;
    DisplaySettings reconstructionDisplay;
    std::optional<VolumePreset> preset;
    Camera camera;
    Theme theme = Theme::Dark;
    std::optional<ViewName> maximized;

    ViewName view = ViewName::Window;
    std::optional<PixelSize> size;
    bool plain = false;
    double framesPerSecond = 30;
    double sweepSeconds = 6;
    bool presenting = false;
    bool demo = false;
    std::string output;
    bool json = false;
    std::string benchOnly;
    std::optional<Size3> benchSize;

    /// The 3D view's detector, and the window as a whole, go by the projection's look.
    [[nodiscard]] DisplaySettings& display(ViewName name) { return this->*displayMember(name); }
    [[nodiscard]] const DisplaySettings& display(ViewName name) const { return this->*displayMember(name); }

    bool operator==(const Options&) const = default;

private:
    static DisplaySettings Options::* displayMember(ViewName name) {
        if (name == ViewName::Reconstruction) {
            return &Options::reconstructionDisplay;
        }
        if (name == ViewName::Slice) {
            return &Options::sliceDisplay;
        }
        return name == ViewName::Sinogram ? &Options::sinogramDisplay : &Options::projectionDisplay;
    }
};

} // namespace raysum
