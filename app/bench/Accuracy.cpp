#include "app/bench/Accuracy.h"

#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>

namespace raysum {
namespace {

/// The value that a mode takes in, for a volume without a rescale or missing values.
double voxelValue(const Volume& volume, const Reduction& reduction, std::int64_t index) {
    const double value = volume.voxels.valueAt(index);
    return reduction.background ? std::max(value - *reduction.background, 0.0) : value;
}

/// Trilinear. Outside the volume a sum has 0, and other modes the edge voxels for half a voxel and then no sample.
std::optional<double> sampleAt(const Volume& volume, const Reduction& reduction, Vec3 voxel) {
    const Vec3 size = toVec3(volume.size());
    for (const Axis axis : isAdditive(reduction.mode) ? std::span<const Axis>() : allAxes) {
        if (std::abs(voxel[axis] - (size[axis] - 1) / 2) > size[axis] / 2 + 1e-9) {
            return std::nullopt;
        }
        voxel[axis] = std::clamp(voxel[axis], 0.0, size[axis] - 1);
    }
    double value = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
        double share = 1;
        std::int64_t index = 0;
        for (const Axis axis : allAxes) {
            const double near = std::floor(voxel[axis]) + (corner >> static_cast<unsigned>(axis) & 1U);
            share *= near >= 0 && near < size[axis] ? 1 - std::abs(voxel[axis] - near) : 0;
            index += static_cast<std::int64_t>(near) * volume.strides()[axis];
        }
        value += share > 0 ? share * voxelValue(volume, reduction, index) : 0;
    }
    return value;
}

/// `stepMm` is the distance between the values.
double reduced(const std::vector<double>& values, const Reduction& reduction, double stepMm) {
    const double sum = std::accumulate(values.begin(), values.end(), 0.0);
    const auto count = static_cast<double>(values.size());
    if (isAdditive(reduction.mode)) {
        return reduction.mode == ProjectionMode::Xray ? std::exp(-reduction.muPerMm * sum * stepMm) : sum * stepMm;
    }
    if (reduction.mode == ProjectionMode::Std) {
        const auto addSquare = [mean = sum / count](double squares, double value) {
            return squares + (value - mean) * (value - mean);
        };
        return count > 1 ? std::sqrt(std::accumulate(values.begin(), values.end(), 0.0, addSquare) / (count - 1)) : NAN;
    }
    if (values.empty() || reduction.mode == ProjectionMode::Mean) {
        return sum / count;
    }
    return reduction.mode == ProjectionMode::Max ? std::ranges::max(values) : std::ranges::min(values);
}

double expectedValue(const Volume& volume, const AxisProjectionRequest& request, std::int64_t index) {
    const auto [u, v] = planeAxes(request.axis);
    const Size3 strides = volume.strides();
    const std::int64_t first = index % volume.size()[u] * strides[u] + index / volume.size()[u] * strides[v];
    std::vector<double> values;
    for (std::int64_t step = request.slab.begin; step < request.slab.end; ++step) {
        values.push_back(voxelValue(volume, request.reduction, first + step * strides[request.axis]));
    }
    return reduced(values, request.reduction, 1);
}

/// Joseph's method, for a spacing of 1 mm, and for parallel rays a pitch of 1 mm too.
double expectedValue(const Volume& volume, const RayProjectionRequest& request, std::int64_t index) {
    const auto middle = [](std::int64_t count) { return static_cast<double>(count - 1) / 2; };
    const CircularGeometry& geometry = request.circular();
    const Size3 size = volume.size();
    const auto [line, column] = std::div(index, request.columnCount());
    const auto [row, viewIndex] = std::div(line, request.viewCount());
    const ViewGeometry view = geometry.viewAt(geometry.anglesDeg.at(viewIndex), volume.geometry);
    const Vec3 pixel = view.detectorCenter + (static_cast<double>(column) - middle(request.columnCount())) * view.u +
                       (static_cast<double>(request.rows.begin + row) - middle(geometry.rowCount(size))) * view.v;
    const Vec3 ray = view.diverges() ? pixel - view.sourceOrDirection : view.sourceOrDirection;
    const Vec3 start = pixel + Vec3{middle(size.x), middle(size.y), middle(size.z)};
    const Axis along =
        std::ranges::max({Axis::Y, Axis::X, Axis::Z}, {}, [&](Axis axis) { return std::abs(ray[axis]); });
    std::vector<double> samples;
    for (std::int64_t step = 0; step < size[along]; ++step) {
        Vec3 voxel = start + (static_cast<double>(step) - start[along]) / ray[along] * ray;
        voxel[along] = static_cast<double>(step);
        if (const std::optional<double> sample = sampleAt(volume, request.reduction, voxel)) {
            samples.push_back(*sample);
        }
    }
    return reduced(samples, request.reduction, length(ray) / std::abs(ray[along]));
}

} // namespace

double errorOfSampledRays(const Volume& volume, const ProjectionRequest& request, const Array& values) {
    constexpr int rayCount = 4096;
    std::mt19937_64 random(values.count()); // The same rays on every run.
    std::uniform_int_distribution<std::int64_t> anyIndex(0, values.count() - 1);
    PeakRelativeError comparison;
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
    PeakRelativeError comparison;
    for (std::int64_t index = 0, count = expected.count(); index < count; ++index) {
        comparison.add(values.valueAt(index), expected.valueAt(index));
    }
    return comparison.error();
}

} // namespace raysum
