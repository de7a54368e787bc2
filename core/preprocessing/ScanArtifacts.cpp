#include "core/preprocessing/ScanArtifacts.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/cpu/ParallelChunks.h"
#include "core/preprocessing/CounterRng.h"
#include "core/reconstruction/RowAccess.h"

#include <cmath>

namespace raysum {
namespace {

constexpr double thickestAttenuation = 4;

/// From the value of a ray through air to that of the thickest one.
Interval spanOf(std::span<const double> values) {
    Interval span;
    for (const double value : values) {
        span = {std::min(span.low, value), std::max(span.high, value)};
    }
    return span;
}

double noisyTransmission(double transmission, double photons, CounterRng rng) {
    return rng.poisson(photons * std::max(transmission, 0.0)) / photons;
}

double noisyValue(double value, Interval span, double photons, CounterRng rng) {
    const double perAttenuation = span.width() / thickestAttenuation;
    const double count = rng.poisson(photons * std::exp((span.low - value) / perAttenuation));
    // No photon at all has no logarithm.
    return span.low - perAttenuation * std::log(std::max(count, 0.5) / photons);
}

void addNoise(std::span<double> values, const ScanArtifacts& artifacts, bool transmission, std::int64_t firstRay) {
    const Interval span = spanOf(values);
    if (!transmission && span.width() == 0) {
        return;
    }
    constexpr std::int64_t raysPerTask = 4096;
    const IndexRange rays{0, std::ssize(values)};
    runInChunks(ceilDivide(rays.count(), raysPerTask), 0, ignoreProgress, [&](std::int64_t task) {
        const IndexRange block = blockOf(rays, raysPerTask, task);
        for (std::int64_t ray = block.begin; ray < block.end; ++ray) {
            const CounterRng rng(artifacts.seed, firstRay + ray);
            if (double& value = values[ray]; !std::isnan(value)) {
                value = transmission ? noisyTransmission(value, *artifacts.photons, rng)
                                     : noisyValue(value, span, *artifacts.photons, rng);
            }
        }
    });
}

} // namespace

Array withArtifacts(const Array& sinogram, const ScanArtifacts& artifacts, bool transmission, std::int64_t firstSlice) {
    if (!artifacts.photons && !artifacts.deadColumn) {
        return sinogram;
    }
    const Shape& shape = sinogram.shape();
    const std::int64_t columnCount = shape.back();
    const std::int64_t rayCount = columnCount * shape.at(shape.size() - 2);
    Array result(shape, ScalarType::Float32);
    std::vector<double> values(rayCount);
    for (std::int64_t first = 0; first < sinogram.count(); first += rayCount) {
        readValues(sinogram, first, values, std::nan(""));
        if (artifacts.photons) {
            addNoise(values, artifacts, transmission, firstSlice * rayCount + first);
        }
        if (artifacts.deadColumn && *artifacts.deadColumn >= 0 && *artifacts.deadColumn < columnCount) {
            for (std::int64_t ray = *artifacts.deadColumn; ray < rayCount; ray += columnCount) {
                values[ray] = 0;
            }
        }
        std::ranges::transform(values, result.as<float>().begin() + first,
                               [](double value) { return static_cast<float>(value); });
    }
    return result;
}

Array addArtifacts(const Array& values, const ProjectionRequest& request, const ScanArtifacts& artifacts) {
    const auto* sinogram = asSinogram(request);
    if (sinogram == nullptr) {
        return values;
    }
    return withArtifacts(values, artifacts, sinogram->reduction.mode == ProjectionMode::Xray, sinogram->rows.begin);
}

void requireOnDetector(const ScanArtifacts& artifacts, const Detector& detector) {
    if (artifacts.deadColumn && *artifacts.deadColumn >= detector.columnCount) {
        throw UsageError(formatted("--dead-bin {} lies outside the detector, which has {} bins (counted from 0)",
                                   *artifacts.deadColumn, detector.columnCount));
    }
}

} // namespace raysum
