#include "tests/support/Reference.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

namespace raysum::test {
namespace {

/// With more digits than any result has.
using Values = std::vector<long double>;

/// Rounding must not decide about a sample on the very edge.
constexpr double tieTolerance = 1e-9;

/// One value for each ray along an axis, as [v, u].
struct ReferenceImage {
    std::int64_t nu = 0;
    std::int64_t nv = 0;
    double suMm = 1;
    double svMm = 1;
    std::vector<double> values;

    [[nodiscard]] double at(double u, double v) const {
        const bool inside = u >= 0 && v >= 0 && u < static_cast<double>(nu) && v < static_cast<double>(nv);
        return inside ? values[std::llround(v) * nu + std::llround(u)] : NAN;
    }
};

long double sumOf(const Values& values) {
    return std::accumulate(values.begin(), values.end(), 0.0L);
}

long double reduced(Values values, ProjectionMode mode) {
    if (isAdditive(mode)) {
        return sumOf(values);
    }
    if (values.size() < (mode == ProjectionMode::Std ? 2 : 1)) {
        return NAN;
    }
    std::ranges::sort(values);
    const auto count = static_cast<long double>(values.size());
    const long double mean = sumOf(values) / count;
    switch (mode) {
    case ProjectionMode::Max:
        return values.back();
    case ProjectionMode::Min:
        return values.front();
    case ProjectionMode::Median:
        return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    case ProjectionMode::Std:
        std::ranges::transform(values, values.begin(), [mean](auto value) { return (value - mean) * (value - mean); });
        return std::sqrt(sumOf(values) / (count - 1));
    default:
        return mean;
    }
}

/// The real values of the finite voxels in `slab`, on the ray through `voxel`.
Values valuesAlong(const Volume& volume, Size3 voxel, const AxisProjectionRequest& request) {
    const Size3 size = volume.size();
    const auto [mode, background, muPerMm, boneGain] = request.reduction;
    Values values;
    for (voxel[request.axis] = request.slab.begin; voxel[request.axis] < request.slab.end; ++voxel[request.axis]) {
        const long double stored = volume.voxels.valueAt((voxel.z * size.y + voxel.y) * size.x + voxel.x);
        if (std::isfinite(stored)) {
            const long double value = volume.rescale.slope * stored + volume.rescale.intercept;
            const long double gained = value > 0 ? boneGain * value : value;
            values.push_back(background && isAdditive(mode) ? std::max(gained - *background, 0.0L) : value);
        }
    }
    return values;
}

ReferenceImage imageOf(const Volume& volume, const AxisProjectionRequest& request,
                       const std::function<long double(Values)>& reduce) {
    const auto [u, v] = planeAxes(request.axis);
    ReferenceImage image{volume.size()[u], volume.size()[v], volume.spacingMm()[u], volume.spacingMm()[v]};
    Size3 voxel;
    for (voxel[v] = 0; voxel[v] < image.nv; ++voxel[v]) {
        for (voxel[u] = 0; voxel[u] < image.nu; ++voxel[u]) {
            image.values.push_back(static_cast<double>(reduce(valuesAlong(volume, voxel, request))));
        }
    }
    return image;
}

/// NaN where no slice has a value.
ReferenceImage sumSlices(const Volume& volume, const AxisProjectionRequest& slab) {
    return imageOf(volume, slab, [](const Values& values) { return values.empty() ? NAN : sumOf(values); });
}

/// NaN stands for a voxel that is not there, and for a sample that does not count.
double interpolated(double before, double after, double fraction, ProjectionMode mode) {
    if (isAdditive(mode)) {
        return std::lerp(std::isnan(before) ? 0 : before, std::isnan(after) ? 0 : after, fraction);
    }
    if (std::isnan(before)) {
        return fraction >= 0.001 ? after : NAN;
    }
    if (std::isnan(after)) {
        return fraction <= 0.999 ? before : NAN;
    }
    return std::lerp(before, after, fraction);
}

/// Joseph's method for the ray U cos - V sin = t.
double rayValue(const ReferenceImage& image, const RayProjectionRequest& view, double angleDeg, double tMm) {
    const double cos = std::cos(angleDeg * std::numbers::pi / 180);
    const double sin = std::sin(angleDeg * std::numbers::pi / 180);
    const double middleU = static_cast<double>(image.nu - 1) / 2;
    const double middleV = static_cast<double>(image.nv - 1) / 2;
    const bool rows = std::abs(cos) / image.svMm >= std::abs(sin) / image.suMm;
    const ProjectionMode mode = view.reduction.mode;
    const Interval depthMm = view.depthMm.value_or(Interval{-HUGE_VAL, HUGE_VAL});
    const double stepMm = rows ? image.svMm / std::abs(cos) : image.suMm / std::abs(sin);

    Values samples;
    std::vector<double> depths;
    for (std::int64_t index = 0; index < (rows ? image.nv : image.nu); ++index) {
        const auto step = static_cast<double>(index);
        const double u = rows ? (tMm + (step - middleV) * image.svMm * sin) / cos / image.suMm + middleU : step;
        const double v = rows ? step : ((step - middleU) * image.suMm * cos - tMm) / sin / image.svMm + middleV;
        const double sample =
            rows ? interpolated(image.at(std::floor(u), v), image.at(std::floor(u) + 1, v), u - std::floor(u), mode)
                 : interpolated(image.at(u, std::floor(v)), image.at(u, std::floor(v) + 1), v - std::floor(v), mode);
        const bool inside =
            std::max(std::abs(u - middleU) - middleU, std::abs(v - middleV) - middleV) <= 0.5 + tieTolerance;
        const double depth = (u - middleU) * image.suMm * sin + (v - middleV) * image.svMm * cos;
        if (isAdditive(mode)) {
            samples.push_back(sample * shareInSlab(depth, stepMm, depthMm));
        } else if (!std::isnan(sample) && inside && depth >= depthMm.low - tieTolerance &&
                   depth <= depthMm.high + tieTolerance) {
            samples.push_back(sample);
            depths.push_back(depth);
        }
    }
    if (mode == ProjectionMode::Depth) {
        return depthOfMaximum(std::vector<double>(samples.begin(), samples.end()), depths);
    }
    const double scale = mode == ProjectionMode::Sum ? view.circular().detector.pitchMm / (image.suMm * image.svMm) : 1;
    return static_cast<double>(reduced(samples, mode)) * (isAdditive(mode) ? stepMm * scale : 1);
}

void appendViews(const ReferenceImage& image, const RayProjectionRequest& request, std::vector<double>& values) {
    const auto [columnCount, pitchMm, centerOffset] = request.circular().detector;
    for (const double angleDeg : request.circular().anglesDeg) {
        for (std::int64_t column = 0; column < columnCount; ++column) {
            const double tMm = (static_cast<double>(2 * column - columnCount + 1) / 2 - centerOffset) * pitchMm;
            values.push_back(rayValue(image, request, angleDeg, tMm));
        }
    }
}

std::vector<double> indicesOfMaxima(const Volume& volume, const AxisProjectionRequest& request) {
    const auto maximaOf = [&](IndexRange slab) {
        return referenceValues(volume, AxisProjectionRequest{request.axis, slab, {ProjectionMode::Max}});
    };
    const std::vector<double> maxima = maximaOf(request.slab);
    std::vector<double> indices(maxima.size(), NAN);
    for (std::int64_t index = request.slab.end - 1; index >= request.slab.begin; --index) {
        const std::vector<double> slice = maximaOf({index, index + 1});
        for (std::size_t ray = 0; ray < slice.size(); ++ray) {
            indices[ray] = slice[ray] == maxima[ray] ? static_cast<double>(index) : indices[ray];
        }
    }
    return indices;
}

std::vector<double> valuesOf(const Volume& volume, const AxisProjectionRequest& request) {
    const ProjectionMode mode = request.reduction.mode;
    if (mode == ProjectionMode::Depth) {
        return indicesOfMaxima(volume, request);
    }
    const double stepMm = mode == ProjectionMode::Integral ? volume.spacingMm()[request.axis] : 1;
    return imageOf(volume, request, [&](const Values& values) { return reduced(values, mode) * stepMm; }).values;
}

std::vector<double> valuesOf(const Volume& volume, const RayProjectionRequest& request) {
    const std::int64_t thickness = request.layout == RayLayout::Sinogram ? request.rows.count() : 1;
    std::vector<double> values;
    for (std::int64_t slice = request.rows.begin; slice < request.rows.end; slice += thickness) {
        appendViews(sumSlices(volume, {request.circular().rotationAxis, {slice, slice + thickness}, request.reduction}),
                    request, values);
    }
    return values;
}

} // namespace

double shareInSlab(double depthMm, double stepMm, const Interval& slabMm) {
    const double insideMm = std::min(depthMm + stepMm / 2, slabMm.high) - std::max(depthMm - stepMm / 2, slabMm.low);
    return std::max(insideMm, 0.0) / stepMm;
}

std::vector<double> referenceValues(const Volume& volume, const ProjectionRequest& request) {
    return std::visit([&](const auto& kind) { return valuesOf(volume, kind); }, request);
}

double depthOfMaximum(std::span<const double> samples, std::span<const double> depths) {
    const double largest = samples.empty() ? NAN : std::ranges::max(samples);
    double first = NAN;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        first = samples[index] == largest ? std::fmin(first, depths[index]) : first;
    }
    return first;
}

std::vector<double> asDoubles(const Array& values) {
    return visitScalarType(values.type(), [&]<typename T>(T) {
        return std::vector<double>(values.as<T>().begin(), values.as<T>().end());
    });
}

double errorOfPeak(std::span<const double> actual, std::span<const double> expected) {
    const auto bothOrNeitherNan = [](double a, double b) { return std::isnan(a) == std::isnan(b); };
    if (!std::ranges::equal(actual, expected, bothOrNeitherNan)) {
        return HUGE_VAL;
    }
    double error = 0;
    double peak = 0;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        error = std::fmax(error, std::abs(actual[index] - expected[index]));
        peak = std::fmax(peak, std::abs(expected[index]));
    }
    return error == 0 ? 0 : error / peak;
}

} // namespace raysum::test
