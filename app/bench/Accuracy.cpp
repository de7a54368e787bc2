#include "app/bench/Accuracy.h"

#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>
#include <random>

namespace raysum {
namespace {

class Comparison {
public:
    void add(double value, double expected) {
        const double difference = std::abs(value - expected);
        m_largest = std::isnan(difference) ? std::numeric_limits<double>::infinity() : std::max(m_largest, difference);
        m_peak = std::max(m_peak, std::abs(expected));
    }

    [[nodiscard]] double error() const { return m_peak > 0 ? m_largest / m_peak : m_largest; }

private:
    double m_largest = 0;
    double m_peak = 0;
};

/// One slice across an axis, with 0 outside.
class Slice {
public:
    Slice(const Volume& volume, Axis across, std::int64_t index)
        : m_voxels(volume.voxels), m_size(volume.size()), m_strides(volume.strides()), m_axes(planeAxes(across)),
          m_first(index * m_strides[across]) {}

    /// Joseph's method, for the ray on which U cos - V sin = t.
    [[nodiscard]] double raySum(double angleDeg, double t) const {
        const double cos = std::cos(angleDeg * std::numbers::pi / 180);
        const double sin = std::sin(angleDeg * std::numbers::pi / 180);
        return std::abs(cos) >= std::abs(sin) ? sumSteps(m_axes.v, -sin, m_axes.u, cos, t)
                                              : sumSteps(m_axes.u, cos, m_axes.v, -sin, t);
    }

private:
    [[nodiscard]] double sumSteps(Axis along, double tPerStep, Axis across, double tPerAcross, double t) const {
        const auto center = [&](Axis axis) { return static_cast<double>(m_size[axis] - 1) / 2; };
        double sum = 0;
        for (std::int64_t step = 0; step < m_size[along]; ++step) {
            const double position =
                (t - (static_cast<double>(step) - center(along)) * tPerStep) / tPerAcross + center(across);
            const auto before = static_cast<std::int64_t>(std::floor(position));
            for (const std::int64_t index : {before, before + 1}) {
                if (index >= 0 && index < m_size[across]) {
                    const double share = 1 - std::abs(position - static_cast<double>(index));
                    sum += share * m_voxels.valueAt(m_first + step * m_strides[along] + index * m_strides[across]);
                }
            }
        }
        return sum / std::abs(tPerAcross);
    }

    Array m_voxels;
    Size3 m_size;
    Size3 m_strides;
    PlaneAxes m_axes;
    std::int64_t m_first;
};

/// Trilinear, with 0 outside.
double valueBetween(const Volume& volume, const Vec3& voxel) {
    const Size3 size = volume.size();
    const Size3 strides = volume.strides();
    double value = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
        double share = 1;
        std::int64_t index = 0;
        for (const Axis axis : allAxes) {
            const double near = std::floor(voxel[axis]) + (corner >> static_cast<unsigned>(axis) & 1U);
            share *= near >= 0 && near < static_cast<double>(size[axis]) ? 1 - std::abs(voxel[axis] - near) : 0;
            index += static_cast<std::int64_t>(near) * strides[axis];
        }
        value += share > 0 ? share * volume.voxels.valueAt(index) : 0;
    }
    return value;
}

/// Joseph's method, for a centred cone about z.
double coneRaySum(const Volume& volume, const AlignedGeometry& view, std::int64_t row, std::int64_t column) {
    const auto middle = [](std::int64_t count) { return static_cast<double>(count - 1) / 2; };
    const double radians = view.anglesDeg.front() * std::numbers::pi / 180;
    const Vec3 forward{std::sin(radians), std::cos(radians), 0};
    const Size3 size = volume.size();
    const Vec3 source = Vec3{middle(size.x), middle(size.y), middle(size.z)} - view.beam.sourceMm * forward;
    const Vec3 ray = (view.beam.sourceMm + view.beam.detectorMm) * forward +
                     view.detector.positionMm(static_cast<double>(column)) * Vec3{forward.y, -forward.x, 0} +
                     Vec3{0, 0, (static_cast<double>(row) - middle(view.beam.rowCount)) * view.detector.pitchMm};
    const Axis along =
        std::ranges::max({Axis::Y, Axis::X, Axis::Z}, {}, [&](Axis axis) { return std::abs(ray[axis]); });
    double sum = 0;
    for (std::int64_t step = 0; step < size[along]; ++step) {
        Vec3 voxel = source + (static_cast<double>(step) - source[along]) / ray[along] * ray;
        voxel[along] = static_cast<double>(step);
        sum += valueBetween(volume, voxel);
    }
    return sum * std::sqrt(dot(ray, ray)) / std::abs(ray[along]);
}

double expectedValue(const Volume& volume, const AxisProjectionRequest& request, std::int64_t index) {
    const auto [u, v] = planeAxes(request.axis);
    const Size3 strides = volume.strides();
    const std::int64_t first = index % volume.size()[u] * strides[u] + index / volume.size()[u] * strides[v];
    std::vector<double> values;
    for (std::int64_t step = request.slab.begin; step < request.slab.end; ++step) {
        values.push_back(volume.voxels.valueAt(first + step * strides[request.axis]));
    }
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    switch (request.reduction.mode) {
    case ProjectionMode::Max:
        return std::ranges::max(values);
    case ProjectionMode::Min:
        return std::ranges::min(values);
    case ProjectionMode::Mean:
        return sum / static_cast<double>(values.size());
    default:
        return sum;
    }
}

double expectedValue(const Volume& volume, const RayProjectionRequest& request, std::int64_t index) {
    const AlignedGeometry& geometry = request.aligned();
    const auto [line, column] = std::div(index, request.columnCount());
    const auto [row, view] = std::div(line, request.viewCount());
    if (geometry.beam.kind == BeamKind::Cone) {
        return coneRaySum(volume, geometry, row, column);
    }
    return Slice(volume, geometry.rotationAxis, request.rows.begin + row)
        .raySum(geometry.anglesDeg.at(view), geometry.detector.positionMm(static_cast<double>(column)));
}

} // namespace

double errorOfSampledRays(const Volume& volume, const ProjectionRequest& request, const Array& values) {
    constexpr int rayCount = 4096;
    std::mt19937_64 random(values.count()); // The same rays on every run.
    std::uniform_int_distribution<std::int64_t> anyIndex(0, values.count() - 1);
    Comparison comparison;
    for (int ray = 0; ray < rayCount; ++ray) {
        const std::int64_t index = anyIndex(random);
        comparison.add(values.valueAt(index),
                       std::visit([&](const auto& kind) { return expectedValue(volume, kind, index); }, request));
    }
    return comparison.error();
}

double errorAgainstCpu(const Volume& volume, const ProjectionRequest& request, const Array& values) {
    CpuBackend cpu;
    const Array expected = project(cpu, uploadVolume(cpu, volume, ignoreProgress), request, ignoreProgress)->values();
    Comparison comparison;
    for (std::int64_t index = 0, count = expected.count(); index < count; ++index) {
        comparison.add(values.valueAt(index), expected.valueAt(index));
    }
    return comparison.error();
}

} // namespace raysum
