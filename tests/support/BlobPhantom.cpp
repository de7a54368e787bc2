#include "tests/support/BlobPhantom.h"

#include <cmath>
#include <numbers>

namespace raysum::test {
namespace {

struct Blob {
    double uMm;
    double vMm;
    double sigmaMm;
    double height;

    [[nodiscard]] double at(double distanceMm) const {
        return height * std::exp(-std::pow(distanceMm / sigmaMm, 2) / 2);
    }
};

constexpr std::array blobs{Blob{-6, 4, 6, 1}, Blob{12, -9, 4, 2}};

double fromMiddle(std::int64_t index, std::int64_t count) {
    return static_cast<double>(2 * index - count + 1) / 2;
}

} // namespace

std::vector<double> blobSlice(const SliceGrid& plane) {
    std::vector<double> slice(plane.nu * plane.nv);
    for (std::int64_t pixel = 0; pixel < std::ssize(slice); ++pixel) {
        for (const Blob& blob : blobs) {
            slice[pixel] += blob.at(std::hypot(fromMiddle(pixel % plane.nu, plane.nu) * plane.suMm - blob.uMm,
                                               fromMiddle(pixel / plane.nu, plane.nv) * plane.svMm - blob.vMm));
        }
    }
    return slice;
}

Array blobSinogram(const FbpParameters& geometry) {
    const auto [columnCount, pitchMm, centerOffset] = geometry.detector;
    Array sinogram({std::ssize(geometry.anglesDeg), columnCount}, ScalarType::Float64);
    for (std::int64_t ray = 0; ray < sinogram.count(); ++ray) {
        const double radians = geometry.anglesDeg[ray / columnCount] * std::numbers::pi / 180;
        const double positionMm = (fromMiddle(ray % columnCount, columnCount) - centerOffset) * pitchMm;
        double integral = 0;
        for (const Blob& blob : blobs) {
            integral += blob.at(positionMm - blob.uMm * std::cos(radians) + blob.vMm * std::sin(radians)) *
                        blob.sigmaMm * std::sqrt(2 * std::numbers::pi);
        }
        sinogram.as<double>()[ray] = integral * pitchMm / (geometry.plane.suMm * geometry.plane.svMm);
    }
    return sinogram;
}

} // namespace raysum::test
