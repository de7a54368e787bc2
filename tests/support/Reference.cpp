#include "tests/support/Reference.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace raysum::test {
namespace {

/// The summed values of some slices, as [v, u].
struct Image {
    std::int64_t nu = 0;
    std::int64_t nv = 0;
    double suMm = 1;
    double svMm = 1;
    std::vector<double> values;

    [[nodiscard]] double at(double u, double v) const {
        const bool inside = u >= 0 && v >= 0 && u < static_cast<double>(nu) && v < static_cast<double>(nv);
        return inside ? values[std::llround(v) * nu + std::llround(u)] : 0;
    }
};

double summedValue(const Volume& volume, const Size3& voxel, std::optional<double> background) {
    const Size3 size = volume.size();
    const double stored = volume.voxels.valueAt((voxel.z * size.y + voxel.y) * size.x + voxel.x);
    if (!std::isfinite(stored)) {
        return 0;
    }
    const double value = volume.rescale.slope * stored + volume.rescale.intercept;
    return background ? std::max(value - *background, 0.0) : value;
}

Image sumSlices(const Volume& volume, Axis axis, IndexRange slices, std::optional<double> background) {
    const auto [u, v] = planeAxes(axis);
    Image image{volume.size()[u], volume.size()[v], volume.spacingMm()[u], volume.spacingMm()[v]};
    Size3 voxel;
    for (voxel[v] = 0; voxel[v] < image.nv; ++voxel[v]) {
        for (voxel[u] = 0; voxel[u] < image.nu; ++voxel[u]) {
            double& sum = image.values.emplace_back();
            for (voxel[axis] = slices.begin; voxel[axis] < slices.end; ++voxel[axis]) {
                sum += summedValue(volume, voxel, background);
            }
        }
    }
    return image;
}

/// Joseph's method for the ray U cos - V sin = t.
double lineIntegral(const Image& image, double cos, double sin, double tMm) {
    const double middleU = static_cast<double>(image.nu - 1) / 2;
    const double middleV = static_cast<double>(image.nv - 1) / 2;
    double sum = 0;
    if (std::abs(cos) / image.svMm >= std::abs(sin) / image.suMm) {
        for (std::int64_t row = 0; row < image.nv; ++row) {
            const auto v = static_cast<double>(row);
            const double u = (tMm + (v - middleV) * image.svMm * sin) / cos / image.suMm + middleU;
            sum += std::lerp(image.at(std::floor(u), v), image.at(std::floor(u) + 1, v), u - std::floor(u));
        }
        return sum * image.svMm / std::abs(cos);
    }
    for (std::int64_t column = 0; column < image.nu; ++column) {
        const auto u = static_cast<double>(column);
        const double v = ((u - middleU) * image.suMm * cos - tMm) / sin / image.svMm + middleV;
        sum += std::lerp(image.at(u, std::floor(v)), image.at(u, std::floor(v) + 1), v - std::floor(v));
    }
    return sum * image.suMm / std::abs(sin);
}

void appendSinogram(const Image& image, const SinogramRequest& request, std::vector<double>& values) {
    const auto [binCount, pitchMm, centreBins] = request.detector;
    const double scale = request.reduction.mode == Mode::Sum ? pitchMm / (image.suMm * image.svMm) : 1;
    for (const double angleDeg : request.anglesDeg) {
        const double radians = angleDeg * std::numbers::pi / 180;
        for (std::int64_t bin = 0; bin < binCount; ++bin) {
            const double tMm = (static_cast<double>(2 * bin - binCount + 1) / 2 - centreBins) * pitchMm;
            values.push_back(scale * lineIntegral(image, std::cos(radians), std::sin(radians), tMm));
        }
    }
}

std::vector<double> valuesOf(const Volume& volume, const AxisRequest& request) {
    std::vector<double> values = sumSlices(volume, request.axis, request.slab, request.reduction.background).values;
    for (double& value : values) {
        value *= request.reduction.mode == Mode::Integral ? volume.spacingMm()[request.axis] : 1;
    }
    return values;
}

std::vector<double> valuesOf(const Volume& volume, const SinogramRequest& request) {
    const std::int64_t thickness = request.eachSlice ? 1 : request.slices.count();
    std::vector<double> values;
    for (std::int64_t slice = request.slices.begin; slice < request.slices.end; slice += thickness) {
        appendSinogram(sumSlices(volume, request.about, {slice, slice + thickness}, request.reduction.background),
                       request, values);
    }
    return values;
}

std::vector<double> valuesOf(const Volume& volume, const ViewRequest& view) {
    const IndexRange slices{0, volume.size()[view.about]};
    return valuesOf(volume, SinogramRequest{view.about, slices, true, {view.angleDeg}, view.detector, view.reduction});
}

} // namespace

std::vector<double> referenceValues(const Volume& volume, const Request& request) {
    return std::visit([&](const auto& kind) { return valuesOf(volume, kind); }, request);
}

std::vector<double> asDoubles(const Array& values) {
    return visitValueType(values.type(), [&]<typename T>(T) {
        return std::vector<double>(values.as<T>().begin(), values.as<T>().end());
    });
}

double errorOfPeak(std::span<const double> actual, std::span<const double> expected) {
    if (actual.size() != expected.size() ||
        std::ranges::any_of(actual, [](double value) { return std::isnan(value); })) {
        return HUGE_VAL;
    }
    double error = 0;
    double peak = 0;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        error = std::max(error, std::abs(actual[index] - expected[index]));
        peak = std::max(peak, std::abs(expected[index]));
    }
    return error == 0 ? 0 : error / peak;
}

} // namespace raysum::test
