#include "tests/support/BlobPhantom.h"

#include <cmath>
#include <numbers>

namespace raysum::test {
namespace {

struct Blob {
    Vec3 centerMm;
    double sigmaMm;
    double height;

    [[nodiscard]] double at(const Vec3& offsetMm) const {
        return height * std::exp(-dot(offsetMm, offsetMm) / (2 * sigmaMm * sigmaMm));
    }
};

constexpr std::array blobs{Blob{{-6, 4, -1}, 6, 1}, Blob{{12, -9, 2}, 4, 2}};

double fromMiddle(std::int64_t index, std::int64_t count) {
    return static_cast<double>(2 * index - count + 1) / 2;
}

double magnificationOf(const Beam& beam) {
    return beam.kind == BeamKind::Parallel ? 1 : 1 + beam.detectorMm / beam.sourceMm;
}

} // namespace

std::vector<double> blobVolume(const ScanGeometry& geometry) {
    const auto [nu, nv, suMm, svMm] = geometry.plane;
    std::vector<double> volume(nu * nv * geometry.slices.count());
    for (std::int64_t voxel = 0; voxel < std::ssize(volume); ++voxel) {
        const Vec3 placeMm{fromMiddle(voxel % nu, nu) * suMm, fromMiddle(voxel / nu % nv, nv) * svMm,
                           fromMiddle(geometry.slices.begin + voxel / nu / nv, geometry.rowCount) *
                               geometry.rowPitchMm / magnificationOf(geometry.beam)};
        for (const Blob& blob : blobs) {
            volume[voxel] += blob.at(placeMm - blob.centerMm);
        }
    }
    return volume;
}

Array blobScan(const ScanGeometry& geometry, double tiltDeg) {
    const auto [columnCount, pitchMm, centerOffset] = geometry.detector;
    const Beam& beam = geometry.beam;
    const double tilt = tiltDeg * std::numbers::pi / 180;
    Array scan({geometry.rowCount, geometry.viewCount(), columnCount}, ScalarType::Float32);
    for (std::int64_t ray = 0; float& value : scan.as<float>()) {
        const auto [row, view] = std::div(ray / columnCount, geometry.viewCount());
        const double radians = geometry.anglesDeg[view] * std::numbers::pi / 180;
        const Vec3 aside{std::cos(radians), -std::sin(radians), 0};
        const Vec3 ahead{std::sin(radians), std::cos(radians), 0};
        // On a detector through the axis.
        const double acrossMm =
            (fromMiddle(ray++ % columnCount, columnCount) - centerOffset) * pitchMm / magnificationOf(beam);
        const double downMm = fromMiddle(row, geometry.rowCount) * geometry.rowPitchMm / magnificationOf(beam);
        const Vec3 level = (acrossMm * std::cos(tilt) - downMm * std::sin(tilt)) * aside;
        const Vec3 height{0, 0, acrossMm * std::sin(tilt) + downMm * std::cos(tilt)};
        const Vec3 along =
            beam.kind == BeamKind::Parallel
                ? ahead
                : normalized(level + beam.sourceMm * ahead + (beam.kind == BeamKind::Cone ? height : Vec3()));
        double integral = 0;
        for (const Blob& blob : blobs) {
            const Vec3 offsetMm = beam.isocenterMm + level + height - blob.centerMm;
            integral += blob.at(cross(offsetMm, along)) * blob.sigmaMm * std::sqrt(2 * std::numbers::pi);
        }
        value = static_cast<float>(integral);
    }
    return scan;
}

} // namespace raysum::test
