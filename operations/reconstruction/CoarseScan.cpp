#include "operations/reconstruction/CoarseScan.h"

#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "core/image/Downsample.h"
#include "core/reconstruction/Fbp.h"
#include "operations/reconstruction/Radiograph.h"

namespace raysum {
namespace {

constexpr std::int64_t coarseSide = 128;

std::int64_t coarseBin(std::int64_t count) {
    return ceilDivide(count, coarseSide);
}

/// In binned columns, to a quarter of one.
double coarseAxisColumn(const Detector& detector) {
    const auto bin = static_cast<double>(coarseBin(detector.columnCount));
    return std::round(4 * (detector.axisColumn() - (bin - 1) / 2) / bin) / 4;
}

/// `size` is that of the binned sinograms.
ScanGeometry coarseGeometry(const ScanGeometry& full, const Size3& size) {
    const std::int64_t bin = coarseBin(full.detector.columnCount);
    const std::int64_t side = ceilDivide(full.plane.nu, bin);
    const double voxelMm = full.plane.suMm * static_cast<double>(full.plane.nu) / static_cast<double>(side);
    ScanGeometry geometry{.detector = {size.x, full.detector.pitchMm * static_cast<double>(bin),
                                       coarseAxisColumn(full.detector) - static_cast<double>(size.x - 1) / 2},
                          .plane = {side, side, voxelMm, voxelMm},
                          .beam = full.beam,
                          .rowCount = size.z,
                          .rowPitchMm =
                              full.rowPitchMm * static_cast<double>(full.rowCount) / static_cast<double>(size.z),
                          .slices = {0, size.z}};
    for (std::int64_t view = 0; view < size.y; ++view) {
        geometry.anglesDeg.push_back(full.anglesDeg.at(indexOfPixel(view, size.y, full.viewCount())));
    }
    return geometry;
}

/// The corners, which few views see, and the noise below 0 would hide the sample.
void clearAroundSample(Array& voxels) {
    const std::int64_t side = voxels.shape().back();
    const double middle = static_cast<double>(side - 1) / 2;
    for (std::int64_t index = 0; float& value : voxels.as<float>()) {
        const auto [v, u] = std::div(index++ % (side * side), side);
        const double across = static_cast<double>(u) - middle;
        const double down = static_cast<double>(v) - middle;
        value = across * across + down * down <= middle * middle ? std::max(value, 0.0F) : 0;
    }
}

} // namespace

CoarseScan::CoarseScan(std::shared_ptr<const MeasuredScan> scan) : m_scan(std::move(scan)) {
    const ScanInfo& info = m_scan->info();
    m_integrals = Array({ceilDivide(info.rowCount, coarseBin(info.rowCount)), std::min(info.viewCount, coarseSide),
                         ceilDivide(info.columnCount, coarseBin(info.columnCount))},
                        ScalarType::Float32);
}

void CoarseScan::read(const Progress& progress) {
    const ScanInfo& info = m_scan->info();
    const Size3 size = sizeOf(m_integrals);
    for (; m_readViewCount < size.y; ++m_readViewCount) {
        const double done = static_cast<double>(m_readViewCount) / static_cast<double>(size.y);
        progress(done);
        const Array radiograph =
            readRadiograph(*m_scan, {0, info.rowCount}, indexOfPixel(m_readViewCount, size.y, info.viewCount), false,
                           partOf(progress, {done, done}));
        const Volume binned =
            downsample(Volume(radiograph), {coarseBin(info.columnCount), coarseBin(info.rowCount), 1}, ignoreProgress);
        for (std::int64_t row = 0; row < size.z; ++row) {
            std::ranges::copy(binned.voxels.as<float>().subspan(row * size.x, size.x),
                              m_integrals.as<float>().begin() + (row * size.y + m_readViewCount) * size.x);
        }
    }
}

RenderVolume CoarseScan::reconstruct(const ScanPlan& plan, const Progress& progress) {
    read(partOf(progress, {0, 0.8}));
    const ScanPlan coarse{.geometry = coarseGeometry(plan.geometry, sizeOf(m_integrals)), .tiltDeg = plan.tiltDeg};
    const ScanGeometry& geometry = coarse.geometry;
    CpuBackend cpu;
    const Sinograms integrals = coarse.preprocess(cpu, {std::make_shared<HostImage>(m_integrals), geometry.slices},
                                                  geometry.slices, ignoreProgress);
    Array voxels = Fbp(geometry, FilterType::Hann, plan.ends)
                       .reconstruct(cpu, integrals, geometry.slices, partOf(progress, {0.8, 1}))
                       ->values();
    clearAroundSample(voxels);
    const Vec3 spacingMm{geometry.plane.suMm, geometry.plane.svMm, geometry.sliceSpacingMm()};
    return makeRenderVolume(Volume(voxels, {.geometry = {.spacingMm = spacingMm}}), partOf(progress, {1, 1}));
}

bool CoarseScan::looksAlike(const ScanPlan& first, const ScanPlan& second) {
    const ScanGeometry& one = first.geometry;
    const ScanGeometry& other = second.geometry;
    return first.grid == second.grid && first.tiltDeg == second.tiltDeg && one.beam == other.beam &&
           one.anglesDeg == other.anglesDeg && coarseAxisColumn(one.detector) == coarseAxisColumn(other.detector);
}

} // namespace raysum
