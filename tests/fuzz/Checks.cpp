#include "tests/fuzz/Checks.h"

#include "core/Error.h"
#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"
#include "io/AngleFile.h"
#include "io/FormatRegistry.h"
#include "io/LoadVolume.h"
#include "io/Pyramid.h"
#include "io/SeriesList.h"
#include "io/VolumeLoader.h"
#include "io/formats/points/PointFile.h"
#include "io/support/bytes/Files.h"
#include "operations/scan/ResolvedScan.h"
#include "operations/scan/ViewerDefaults.h"
#include "operations/settings/SessionFile.h"
#include "tests/operations/ParseOptions.h"
#include "tests/support/Volumes.h"

#include <cmath>
#include <numeric>

namespace raysum::fuzz {
namespace {

void require(bool holds, const char* finding) {
    if (!holds) {
        throw std::logic_error(finding);
    }
}

/// Makes the window's images, as far as they are small.
void show(const ViewerState& state, const Volume& volume) {
    constexpr double mostValues = 2000;
    const ResolvedScan scan = resolveScan(withViewerDefaults(state, volume).scan, volume);
    for (const ProjectionRequest& request : {scan.projectionRequest(), ProjectionRequest(scan.profileRequest())}) {
        const Shape shape = resultShape(volume.size(), request);
        if (volume.voxels.count() <= mostValues &&
            std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<>()) <= mostValues) {
            CpuBackend cpu;
            project(cpu, uploadVolume(cpu, volume, ignoreProgress), request, ignoreProgress);
        }
    }
}

void showSample(const ViewerState& state) {
    show(state, test::withSpacing(test::noiseVolume({5, 4, 3}, ScalarType::Int16), {0.5, 1, 2}));
}

void checkGeometry(const VolumeInfo& volume) {
    require(std::isnormal(volume.rescale.slope) && std::isfinite(volume.rescale.intercept), "the scale is no line");
    for (const Axis axis : allAxes) {
        require(std::isfinite(volume.geometry.originMm[axis]), "the origin is not finite");
        // Lengths are multiplied in float.
        const double spacingMm = volume.spacingMm()[axis];
        require(spacingMm > 1e-19 && spacingMm < 1e19, "a spacing is out of range");
        const Vec3 direction = volume.geometry.direction[axis];
        require(std::abs(dot(direction, direction) - 1) < 1e-3, "a direction is no unit vector");
    }
}

/// Reads the far corner of the last frame, and returns that box.
Box checkCorner(SourceSettings source) {
    constexpr std::int64_t side = 12;
    const LoadReport report = VolumeLoader(source, ignoreProgress).report();
    Box corner = wholeBox(report.stored.size);
    for (const Axis axis : allAxes) {
        corner[axis].begin = std::max<std::int64_t>(0, corner[axis].end - side);
    }
    source.frame = report.frameCount - 1;
    source.crop = corner;
    const Volume volume = loadVolume(source, ignoreProgress).volume;
    require(volume.size() == sizeOf(corner), "a crop has another size than its box");
    checkGeometry(volume);
    source.downsample = 2;
    loadVolume(source, ignoreProgress);
    return corner;
}

} // namespace

void checkVolume(const std::string& path) {
    const auto [volume, report] = loadVolume({.path = path}, ignoreProgress);
    checkGeometry(volume);
    show({}, volume);
    if (report.frameCount > 1) {
        loadVolume({.path = path, .frame = report.frameCount - 1}, ignoreProgress);
    }
    if (report.seriesCount > 1) {
        checkGeometry(loadVolume(listSeries({.path = path}, ignoreProgress).back().source, ignoreProgress).volume);
    }
}

void checkChunkedVolume(const std::string& path) {
    constexpr std::int64_t mostVoxels = 10'000;
    const LoadReport report = VolumeLoader({.path = path}, ignoreProgress).report();
    if (report.seriesCount == 1 && elementCount(shapeOf(report.stored.size)) <= mostVoxels) {
        checkVolume(path);
    }
    const SourceSettings finest{.path = path, .crop = checkCorner({.path = path})};
    for (int level = 1; level < std::ssize(report.levels); ++level) {
        checkCorner({.path = path, .level = level});
        const Box box = *atLevel(finest, report.levels, level).crop;
        for (const Axis axis : allAxes) {
            require(box[axis].begin >= 0 && box[axis].count() > 0 && box[axis].end <= report.levels[level].size[axis],
                    "a crop is empty at another level, or leaves it");
        }
    }
    if (report.seriesCount > 1) {
        checkCorner(findAllSeries({.path = path}, ignoreProgress).back().source);
    }
}

void checkPointList(const std::string& path) {
    const PointList points = readPointList(path, ignoreProgress);
    require(points.positions.count() == 3 * points.values.count(), "the points and their values differ in number");
    checkGeometry(planGrid(points, {.spacing = viewingSpacing(points)}, Aggregation::Sum).result);
}

void checkAngleFile(const std::string& path) {
    const std::vector<double> anglesDeg = readAngleFile(path);
    require(std::ranges::all_of(anglesDeg, [](double angle) { return std::isfinite(angle); }), "an angle is infinite");
    showSample({.scan = {.direction = Orbit{anglesDeg.at(0)}}});
}

void checkSavedView(const std::string& path) {
    showSample(loadSession(path));
}

void checkOptions(const std::string& path) {
    std::ostringstream words;
    words << openForReading(pathFromUtf8(path))->rdbuf();
    for (const Command command : {Command::Screenshot, Command::Viewer}) {
        ViewerSettings settings;
        try {
            settings = test::parse<ViewerSettings>(command, QString::fromStdString(words.str()));
        } catch (const UsageError&) {
            continue;
        }
        try {
            const std::vector<OptionText> texts = formatOptions(command, settings);
            require(formatOptions(command, test::parse<ViewerSettings>(command, texts)) == texts,
                    "options change as text");
        } catch (const UsageError& error) {
            throw std::logic_error(error.what());
        }
        showSample(settings.state);
        return;
    }
}

} // namespace raysum::fuzz
