#include "core/geometry/rays/RayPatches.h"

#include <algorithm>
#include <numeric>

namespace raysum {
namespace {

/// In voxels, within the plane of a step.
struct PlaneOffset {
    double across = 0;
    double up = 0;
};

/// How the neighbours of one ray lie about it in one plane.
struct Neighbourhood {
    PlaneOffset perColumn;
    PlaneOffset perRow;
    PlaneOffset perStep;
    PlaneOffset perView;
};

Neighbourhood neighbourhoodOf(std::span<const VectorView> views, const RayPath& path, double column, double row,
                              std::int64_t step) {
    const auto offsetOf = [&](const VectorView& view, double otherColumn, double otherRow) {
        const Vec3 point = inRayFrame(view.point.at(otherColumn, otherRow), path.stepAxis);
        const Vec3 direction = inRayFrame(view.perDepthMm.at(otherColumn, otherRow), path.stepAxis);
        const Vec3 inPlane = point + (static_cast<double>(step) - point.x) / direction.x * direction;
        return PlaneOffset{inPlane.y - path.across.at(step), inPlane.z - path.up.at(step)};
    };
    Neighbourhood found{.perColumn = offsetOf(views.front(), column + 1, row),
                        .perRow = offsetOf(views.front(), column, row + 1),
                        .perStep = {path.across.perStep, path.up.perStep}};
    for (std::size_t index = 1; index < views.size(); ++index) {
        const auto [across, up] = offsetOf(views[index], column, row);
        found.perView = {std::max(found.perView.across, std::abs(across) / static_cast<double>(index)),
                         std::max(found.perView.up, std::abs(up) / static_cast<double>(index))};
    }
    return found;
}

/// At both ends of rays from all over the detector, the middle one first.
std::vector<Neighbourhood> probeRays(const VectorRays& rays, std::span<const VectorView> views,
                                     std::int64_t columnCount, IndexRange rows) {
    constexpr std::array places{0.5, 0.3, 0.7, 0.15, 0.85};
    VectorView whole = views.front();
    whole.limitsDepth = false;
    std::vector<Neighbourhood> probes;
    for (const double down : std::span(places).first(rows.count() > 1 ? places.size() : 1)) {
        for (const double along : places) {
            const double column = along * static_cast<double>(columnCount - 1);
            const double row = static_cast<double>(rows.begin) + down * static_cast<double>(rows.count() - 1);
            const RayPath path = rays.path(whole, column, row);
            if (path.steps.count() > 0) {
                probes.push_back(neighbourhoodOf(views, path, column, row, path.steps.begin));
                probes.push_back(neighbourhoodOf(views, path, column, row, path.steps.end - 1));
            }
            if (!probes.empty() && whole.perDepthMm.perColumn == Vec3() && views.size() == 1) {
                return probes; // Parallel rays are all alike.
            }
        }
    }
    if (probes.empty()) {
        const double column = static_cast<double>(columnCount - 1) / 2;
        const auto row = static_cast<double>(rows.begin);
        const RayPath path = rays.path(whole, column, row);
        probes.push_back(neighbourhoodOf(views, path, column, row, std::llround(rays.volumeSize()[path.stepAxis] / 2)));
    }
    return probes;
}

constexpr double shearUnit = 1U << RayPatches::shearBits;

/// The LDU decomposition, with pivoting, of the map from pixels to the plane.
RayPatches shearedToAxes(const Neighbourhood& middle, std::int64_t shorterSide) {
    RayPatches patches{.widthRunsDownRows = std::abs(middle.perRow.across) > std::abs(middle.perColumn.across)};
    const PlaneOffset& along = patches.widthRunsDownRows ? middle.perRow : middle.perColumn;
    const PlaneOffset& down = patches.widthRunsDownRows ? middle.perColumn : middle.perRow;
    const double widthShear = -down.across / along.across;
    const double heightShear = -along.up / (down.up + widthShear * along.up);
    // Most rays of a sheared patch would miss a narrow detector.
    constexpr std::int64_t narrow = 32;
    if (shorterSide > narrow && std::isfinite(widthShear) && std::isfinite(heightShear)) {
        patches.widthShear = static_cast<int>(std::lround(widthShear * shearUnit));
        patches.heightShear = static_cast<int>(std::lround(std::clamp(heightShear, -2.0, 2.0) * shearUnit));
    }
    return patches;
}

/// A side of a tile, in cells, as it grows with the patch's height.
struct TileSide {
    double least = 0;
    double perRay = 0;

    [[nodiscard]] double at(double height) const { return least + perRay * (height - 1); }
};

TileSide tileSide(const RayPatches& patches, const Neighbourhood& probe, double PlaneOffset::* side,
                  const PatchLimits& limits) {
    const double along = (patches.widthRunsDownRows ? probe.perRow : probe.perColumn).*side;
    const double down =
        (patches.widthRunsDownRows ? probe.perColumn : probe.perRow).*side + patches.widthShear / shearUnit * along;
    const double rounding =
        (patches.widthShear != 0 ? std::abs(along) : 0) + (patches.heightShear != 0 ? std::abs(down) : 0);
    const bool isAligned = side == &PlaneOffset::across;
    constexpr double neighbours = 3; // The voxels before the first ray and after the last, and one for rounding.
    return {std::abs(along + patches.heightShear / shearUnit * down) * (patches.width - 1) + rounding +
                probe.perView.*side * (patches.viewCount - 1) +
                std::abs(probe.perStep.*side) * (limits.stepsPerTile - 1) + neighbours +
                (isAligned ? 1.5 * (limits.cellAlignment - 1) : 0),
            std::abs(down)};
}

/// Sets the greatest height that fits, which may be 0, and returns the mean number of cells in a plane of a tile.
double fitHeight(RayPatches& patches, std::span<const Neighbourhood> probes, std::int64_t mostHeight,
                 const PatchLimits& limits) {
    auto height = static_cast<double>(mostHeight);
    TileSide sumAcross;
    TileSide sumUp;
    for (const Neighbourhood& probe : probes) {
        const TileSide across = tileSide(patches, probe, &PlaneOffset::across, limits);
        const TileSide up = tileSide(patches, probe, &PlaneOffset::up, limits);
        // The positive root of across.at(h) * up.at(h) = cellsPerPlane.
        const double spare = limits.cellsPerPlane - across.least * up.least;
        const double linear = across.least * up.perRay + up.least * across.perRay;
        const double more = 2 * spare / (linear + std::sqrt(linear * linear + 4 * across.perRay * up.perRay * spare));
        height = spare >= 0 ? std::fmin(height, 1 + more) : 0;
        sumAcross = {sumAcross.least + across.least, sumAcross.perRay + across.perRay};
        sumUp = {sumUp.least + up.least, sumUp.perRay + up.perRay};
    }
    patches.height = static_cast<int>(height);
    const auto count = static_cast<double>(probes.size());
    return sumAcross.at(patches.height) / count * sumUp.at(patches.height) / count;
}

void coverDetector(RayPatches& patches, IndexRange along, IndexRange down) {
    const auto [leastRise, mostRise] = std::minmax({0, RayPatches::sheared(patches.heightShear, patches.width - 1)});
    const auto [leastShift, mostShift] = std::minmax(
        {RayPatches::sheared(patches.widthShear, down.begin), RayPatches::sheared(patches.widthShear, down.end - 1)});
    patches.firstAlongWidth = static_cast<int>(along.begin) - mostShift;
    patches.firstAlongHeight = static_cast<int>(down.begin) - mostRise;
    patches.countAlongWidth = static_cast<int>(ceilDivide(along.count() + mostShift - leastShift, patches.width));
    patches.countAlongHeight = static_cast<int>(ceilDivide(down.count() + mostRise - leastRise, patches.height));
}

} // namespace

RayPatches planPatches(const VectorRays& rays, std::span<const VectorView> views, std::int64_t columnCount,
                       IndexRange rows, const PatchLimits& limits) {
    constexpr int longestRun = 16;
    constexpr double mostCellsPerRay = 40;
    views = views.first(std::min<std::size_t>(views.size(), limits.viewCount));
    const std::vector<Neighbourhood> probes = probeRays(rays, views, columnCount, rows);
    RayPatches candidate = shearedToAxes(probes.front(), std::min(columnCount, rows.count()));
    const IndexRange along = candidate.widthRunsDownRows ? rows : IndexRange{0, columnCount};
    const IndexRange down = candidate.widthRunsDownRows ? IndexRange{0, columnCount} : rows;

    RayPatches best = candidate;
    best.width =
        static_cast<int>(std::min(along.count(), down.count() < longestRun ? limits.rayCount : std::int64_t{32}));
    best.height = limits.rayCount / best.width;
    double leastCost = HUGE_VAL;
    for (candidate.viewCount = 1; candidate.viewCount <= std::ssize(views); candidate.viewCount *= 2) {
        for (const int width : {1, 4, 8, 16, 24, 32, 48, 64, 96, 128, 256}) {
            candidate.width = width;
            const std::int64_t mostHeight =
                std::min<std::int64_t>(down.count(), limits.rayCount / (width * candidate.viewCount));
            const double cells = fitHeight(candidate, probes, mostHeight, limits);
            const auto rayCount = static_cast<double>(std::min<std::int64_t>(width, along.count()) * candidate.height *
                                                      candidate.viewCount);
            // Each tile also costs about as much as a cell for each ray that there is room for.
            const double cost = (cells + limits.rayCount) / rayCount;
            if (candidate.height > 0 && cells < mostCellsPerRay * rayCount && cost < leastCost) {
                leastCost = cost;
                best = candidate;
                best.sharesTiles = true;
            }
        }
    }
    best.runLength = std::gcd(best.width, std::min(longestRun, limits.laneCount / best.viewCount));
    coverDetector(best, along, down);
    return best;
}

} // namespace raysum
