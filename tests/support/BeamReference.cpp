#include "tests/support/BeamReference.h"

#include "tests/support/Reference.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace raysum::test {
namespace {

constexpr double tie = 1e-9;

double middle(std::int64_t count) {
    return static_cast<double>(count - 1) / 2;
}

Vec3 inPlane(Axis rotationAxis, double angleDeg, double t, double d) {
    const auto [u, v] = planeAxes(rotationAxis);
    const double cos = std::cos(angleDeg * std::numbers::pi / 180);
    const double sin = std::sin(angleDeg * std::numbers::pi / 180);
    return (t * cos + d * sin) * unitVector(u) + (d * cos - t * sin) * unitVector(v);
}

/// What is missing is 0 in a sum, and NaN otherwise.
double voxelValue(const Volume& volume, const Reduction& reduction, const Vec3& voxel) {
    const bool adds = isAdditive(reduction.mode);
    const double missing = adds ? 0 : NAN;
    std::int64_t index = 0;
    for (const Axis axis : allAxes) {
        if (voxel[axis] < 0 || voxel[axis] >= static_cast<double>(volume.size()[axis])) {
            return missing;
        }
        index += std::llround(voxel[axis]) * volume.strides()[axis];
    }
    const double value = volume.rescale.slope * volume.voxels.valueAt(index) + volume.rescale.intercept;
    if (!std::isfinite(value)) {
        return missing;
    }
    const double gained = value > 0 ? reduction.boneGain * value : value;
    return adds && reduction.background ? std::max(gained - *reduction.background, 0.0) : value;
}

template <typename ValueAt>
double between(Vec3 voxel, Axis axis, const ValueAt& valueAt) {
    const double share = voxel[axis] - std::floor(voxel[axis]);
    voxel[axis] = std::floor(voxel[axis]);
    const double before = valueAt(voxel);
    const double after = valueAt(voxel + unitVector(axis));
    if (std::isnan(before)) {
        return share < 1e-3 ? NAN : after;
    }
    if (std::isnan(after)) {
        return 1 - share < 1e-3 ? NAN : before;
    }
    return (1 - share) * before + share * after;
}

double statistic(const std::vector<double>& samples, ProjectionMode mode) {
    if (samples.size() < (mode == ProjectionMode::Std ? 2 : 1)) {
        return NAN;
    }
    if (mode == ProjectionMode::Max || mode == ProjectionMode::Min) {
        return mode == ProjectionMode::Max ? std::ranges::max(samples) : std::ranges::min(samples);
    }
    const auto count = static_cast<double>(samples.size());
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / count;
    double squares = 0;
    for (const double sample : samples) {
        squares += (sample - mean) * (sample - mean);
    }
    return mode == ProjectionMode::Mean ? mean : std::sqrt(squares / (count - 1));
}

/// What the rays of a view share.
struct ViewFrame {
    Axis rotationAxis; ///< Decides the order of the interpolations, which matters beside a missing value.
    Vec3 depthDirection;
    double sumPerIntegral;
    bool diverges = true;
};

double valueOf(const Volume& volume, const RayProjectionRequest& view, const ViewFrame& frame, const Ray& ray) {
    const ProjectionMode mode = view.reduction.mode;
    const Axis rotationAxis = frame.rotationAxis;
    const Vec3 spacing = volume.spacingMm();
    const Size3 size = volume.size();
    const Vec3 direction = ray.pixelMm - ray.sourceMm;
    const auto [u, v] = planeAxes(rotationAxis);
    std::array axes{v, u, rotationAxis};
    const Axis along =
        *std::ranges::max_element(axes, {}, [&](Axis axis) { return std::abs(direction[axis]) / spacing[axis]; });
    const Axis across = along == u ? v : u;
    const Axis up = along == rotationAxis ? v : rotationAxis;

    Interval slabMm = view.depthMm.value_or(Interval{-HUGE_VAL, HUGE_VAL});
    slabMm.low = frame.diverges ? std::max(slabMm.low, dot(ray.sourceMm, frame.depthDirection)) : slabMm.low;
    const double depthStepMm = spacing[along] * std::abs(dot(direction, frame.depthDirection) / direction[along]);

    std::vector<double> samples;
    std::vector<double> depthsMm;
    for (std::int64_t step = 0; step < size[along]; ++step) {
        const double planeMm = (static_cast<double>(step) - middle(size[along])) * spacing[along];
        const Vec3 pointMm = ray.sourceMm + (planeMm - ray.sourceMm[along]) / direction[along] * direction;
        const double depthMm = dot(pointMm, frame.depthDirection);
        bool counts = isAdditive(mode) || (depthMm >= slabMm.low - tie && depthMm <= slabMm.high + tie);
        Vec3 voxel;
        for (const Axis axis : allAxes) {
            voxel[axis] = pointMm[axis] / spacing[axis] + middle(size[axis]);
            counts &= isAdditive(mode) || std::abs(pointMm[axis] / spacing[axis]) <= middle(size[axis]) + 0.5 + tie;
        }
        voxel[along] = static_cast<double>(step);
        const double sample = between(voxel, up, [&](const Vec3& onLine) {
            return between(onLine, across, [&](const Vec3& at) { return voxelValue(volume, view.reduction, at); });
        });
        if (counts && !std::isnan(sample)) {
            samples.push_back(isAdditive(mode) ? sample * shareInSlab(depthMm, depthStepMm, slabMm) : sample);
            depthsMm.push_back(depthMm);
        }
    }
    if (mode == ProjectionMode::Depth) {
        return depthOfMaximum(samples, depthsMm);
    }
    if (!isAdditive(mode)) {
        return statistic(samples, mode);
    }
    const double stepMm = spacing[along] * std::sqrt(dot(direction, direction)) / std::abs(direction[along]);
    const double integral = stepMm * std::accumulate(samples.begin(), samples.end(), 0.0);
    if (mode == ProjectionMode::Xray) {
        return std::exp(-view.reduction.muPerMm * integral);
    }
    return mode == ProjectionMode::Sum ? integral * frame.sumPerIntegral : integral;
}

} // namespace

std::vector<Ray> raysOf(const Volume& volume, const RayProjectionRequest& view) {
    const auto& [rotationAxis, anglesDeg, detector, beam, freeView] = view.circular();
    const bool cone = beam.kind == BeamKind::Cone;
    const std::int64_t rowCount = cone ? beam.rowCount : volume.size()[rotationAxis];
    std::vector<Ray> rays;
    for (std::int64_t row = view.rows.begin; row < view.rows.end; ++row) {
        const double above = static_cast<double>(row) - middle(rowCount);
        for (std::int64_t column = 0; column < detector.columnCount; ++column) {
            const double t = detector.positionMm(static_cast<double>(column));
            Ray ray{beam.isocenterMm + inPlane(rotationAxis, anglesDeg.front(), 0, -beam.sourceMm),
                    beam.isocenterMm + inPlane(rotationAxis, anglesDeg.front(), t, beam.detectorMm)};
            if (cone) {
                ray.pixelMm[rotationAxis] += above * detector.pitchMm;
            } else {
                ray.sourceMm[rotationAxis] = ray.pixelMm[rotationAxis] = above * volume.spacingMm()[rotationAxis];
            }
            rays.push_back(ray);
        }
    }
    return rays;
}

std::vector<double> referenceBeamView(const Volume& volume, const RayProjectionRequest& view) {
    const Axis rotationAxis = view.circular().rotationAxis;
    const auto [u, v] = planeAxes(rotationAxis);
    const ViewFrame frame{rotationAxis, inPlane(rotationAxis, view.circular().anglesDeg.front(), 0, 1),
                          1 / std::min(volume.spacingMm()[u], volume.spacingMm()[v])};
    std::vector<double> values;
    for (const Ray& ray : raysOf(volume, view)) {
        values.push_back(valueOf(volume, view, frame, ray));
    }
    return values;
}

std::vector<double> referenceVectorView(const Volume& volume, const RayProjectionRequest& request) {
    const auto& [columnCount, rowCount, views, axisOrder, sumStepMm] = std::get<ProjectionGeometry>(request.geometry);
    const auto& [beam, sourceOrDirection, detectorCenter, u, v] = views.front();
    const bool diverges = beam == BeamKind::Cone;
    const auto [sx, sy, sz] = volume.spacingMm();
    const Vec3 area = cross(u, v);
    const Vec3 depth = normalized(diverges ? dot(detectorCenter - sourceOrDirection, area) * area : sourceOrDirection);
    const ViewFrame frame{axisOrder.z, depth,
                          diverges ? 1 / sumStepMm.value_or(std::min({sx, sy, sz}))
                                   : std::abs(dot(area, depth)) / (sx * sy * sz),
                          diverges};
    std::vector<double> values;
    for (std::int64_t row = request.rows.begin; row < request.rows.end; ++row) {
        for (std::int64_t column = 0; column < columnCount; ++column) {
            const Vec3 pixelMm = detectorCenter + (static_cast<double>(column) - middle(columnCount)) * u +
                                 (static_cast<double>(row) - middle(rowCount)) * v;
            values.push_back(
                valueOf(volume, request, frame, {diverges ? sourceOrDirection : pixelMm - depth, pixelMm}));
        }
    }
    return values;
}

} // namespace raysum::test
