#include "operations/display/IncrementalFbp.h"

#include "core/compute/HostImage.h"
#include "core/preprocessing/ScanArtifacts.h"
#include "core/projection/Project.h"
#include "core/projection/ValueTransformSpec.h"

#include <algorithm>
#include <cmath>

namespace raysum {
namespace {

template <typename Change>
Array mapped(const Array& values, const Change& change) {
    Array result(values.shape(), ScalarType::Float32);
    const std::span<const float> from = values.as<float>();
    const std::span<float> to = result.as<float>();
    for (std::size_t index = 0; index < from.size(); ++index) {
        to[index] = change(from[index], index);
    }
    return result;
}

Array asFloats(const Array& values) {
    Array floats(values.shape(), ScalarType::Float32);
    visitScalarType(values.type(), [&]<typename T>(T) {
        std::ranges::transform(values.as<T>(), floats.as<float>().begin(),
                               [](T value) { return static_cast<float>(value); });
    });
    return floats;
}

Array difference(const Array& values, const Array& truth) {
    return mapped(values, [known = truth.as<float>()](float value, std::size_t index) { return value - known[index]; });
}

double rootMeanSquare(const Array& values) {
    double squares = 0;
    for (const double value : values.as<float>()) {
        squares += value * value;
    }
    return std::sqrt(squares / static_cast<double>(values.count()));
}

/// The background is added again, so that a CT comes back in Hounsfield units.
Array shown(const Array& slice, const Array& truth, const ImageRequest& imageRequest) {
    if (imageRequest.reconstruction.difference) {
        return difference(slice, truth);
    }
    const auto& sinogram = std::get<RayProjectionRequest>(imageRequest.request);
    const auto background =
        static_cast<float>(sinogram.reduction.background.value_or(0) * static_cast<double>(sinogram.rows.count()));
    return mapped(slice, [background](float value, std::size_t) { return value + background; });
}

std::shared_ptr<const ValueSample> contrastOf(const Array& complete, bool symmetric) {
    std::vector values(complete.as<float>().begin(), complete.as<float>().end());
    for (const float value : symmetric ? complete.as<float>() : std::span<const float>()) {
        values.push_back(-value);
    }
    return std::make_shared<const ValueSample>(std::move(values));
}

} // namespace

DisplayImage IncrementalFbp::make(const ImageRequest& imageRequest, Backend& backend, const UploadedVolume& volume,
                                  const std::shared_ptr<const ValueSample>& ofVolume, const Progress& progress) {
    const auto& sinogram = std::get<RayProjectionRequest>(imageRequest.request);
    const auto& [rotationAxis, anglesDeg, detector, beam, freeView] = sinogram.circular();
    ImageRequest ofScan = imageRequest;
    ofScan.reconstruction.rowCount = 0;
    if (!m_scan || m_scan->imageRequest != ofScan || m_scan->backend != backend.kind()) {
        ScanGeometry geometry{anglesDeg, detector, sliceGrid(volume.geometry, rotationAxis)};
        geometry.detector.centerOffset = 0; // To show the artifact of an axis that is off centre.
        Scan scan{ofScan, backend.kind(), Fbp(geometry, imageRequest.reconstruction.filter, RowEnds::Zero)};
        const Array sums = project(backend, volume, sinogram, partOf(progress, {0, 0.5}))->values();
        const Sinograms integrals = backend.reconstructor().correct(
            {std::make_shared<HostImage>(addArtifacts(sums, sinogram, imageRequest.artifacts))}, {0, 1},
            {.rescale = {geometry.plane.suMm * geometry.plane.svMm / detector.pitchMm}, .fillsGaps = false});
        scan.filtered = scan.fbp.filter(backend, integrals, ignoreProgress);
        scan.truth = asFloats(project(backend, volume, slabSumRequest(sinogram), ignoreProgress)->values());
        scan.complete =
            scan.fbp.backProject(backend, scan.filtered, {0, 1}, geometry.views(), partOf(progress, {0.5, 1}))
                ->values();
        const bool likeTheSlice = imageRequest.reconstruction.filter != FilterType::None &&
                                  !imageRequest.reconstruction.difference && sinogram.rows.count() == 1;
        scan.valueSample = likeTheSlice ? ofVolume
                                        : contrastOf(shown(scan.complete, scan.truth, imageRequest),
                                                     imageRequest.reconstruction.difference);
        m_scan = std::move(scan);
        m_partialRows = 0;
    }
    const Array slice = upTo(imageRequest.reconstruction.rowCount, backend, progress);

    const ProjectionRequest across = AxisProjectionRequest{
        rotationAxis, sinogram.rows, {sinogram.rows.count() == 1 ? ProjectionMode::Mean : ProjectionMode::Sum}};
    return {.request = across,
            .layout = imagePlane(volume.geometry, across),
            .result = std::make_shared<HostImage>(shown(slice, m_scan->truth, imageRequest)),
            .valueSample = m_scan->valueSample,

            .reconstructionInfo =
                ReconstructionInfo{imageRequest.reconstruction, rootMeanSquare(difference(slice, m_scan->truth))}};
}

Array IncrementalFbp::upTo(std::int64_t rowCount, Backend& backend, const Progress& progress) {
    if (rowCount == m_scan->filtered.viewCount()) {
        return m_scan->complete;
    }
    if (m_partialRows == 0 || rowCount < m_partialRows) {
        m_partial.assign(m_scan->complete.count(), 0);
        m_partialRows = 0;
    }
    // In fixed blocks, so that the bytes do not depend on the angles that were shown before.
    constexpr std::int64_t rowsPerBlock = 16;
    const auto add = [&](std::vector<float>& sums, IndexRange rows) {
        const Array more = m_scan->fbp.backProject(backend, m_scan->filtered, {0, 1}, rows, ignoreProgress)->values();
        std::ranges::transform(sums, more.as<float>(), sums.begin(), std::plus());
    };
    for (; m_partialRows + rowsPerBlock <= rowCount; m_partialRows += rowsPerBlock) {
        progress(static_cast<double>(m_partialRows) / static_cast<double>(rowCount));
        add(m_partial, {m_partialRows, m_partialRows + rowsPerBlock});
    }
    std::vector<float> sums = m_partial;
    if (rowCount > m_partialRows) {
        add(sums, {m_partialRows, rowCount});
    }
    // So that the first rows are as bright as the finished slice, and not lost below its window.
    const float gain = static_cast<float>(m_scan->filtered.viewCount()) / static_cast<float>(rowCount);
    return mapped(m_scan->complete, [&](float, std::size_t index) { return gain * sums[index]; });
}

} // namespace raysum
