#include "operations/display/IncrementalReconstruction.h"

#include "core/compute/HostImage.h"
#include "core/geometry/rays/RayPath.h"
#include "core/preprocessing/ScanArtifacts.h"
#include "core/projection/Project.h"
#include "core/projection/ValueTransformSpec.h"
#include "operations/reconstruction/IterateBriefly.h"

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

/// SIRT takes a cone's row as a fan, since its rays would tie all slices together.
ScanGeometry simulatedGeometry(const ImageRequest& imageRequest, const ImageGeometry& volume) {
    const auto& sinogram = std::get<RayProjectionRequest>(imageRequest.request);
    const auto& [rotationAxis, anglesDeg, detector, beam, freeView] = sinogram.circular();
    ScanGeometry geometry{anglesDeg, detector, sliceGrid(volume, rotationAxis)};
    geometry.detector.centerOffset = 0; // To show the artifact of an axis that is off centre.
    if (beam.kind == BeamKind::Parallel) {
        return geometry;
    }
    const Vec3 isocenterMm = inBeamFrame(beam.isocenterMm, rotationAxis);
    geometry.beam = {BeamKind::Fan, beam.sourceMm, beam.detectorMm, {isocenterMm.x, isocenterMm.y, 0}};
    if (beam.kind == BeamKind::Cone && imageRequest.reconstruction.method.kind == ReconstructionMethod::Fbp) {
        geometry.beam.kind = BeamKind::Cone;
        geometry.rowCount = beam.rowCount;
        geometry.rowPitchMm = detector.pitchMm;
        geometry.slices = sinogram.rows;
        // The grid's slices are level with the rows, so it is moved until that of this row is the volume's slice.
        const auto slice = static_cast<double>(imageRequest.reconstruction.slices.begin);
        const double aboveSourceMm = voxelAxis(volume, rotationAxis).mmAt(slice) - isocenterMm.z;
        geometry.beam.isocenterMm.z =
            (static_cast<double>(sinogram.rows.begin) - geometry.middleRow()) * geometry.sliceSpacingMm() -
            aboveSourceMm;
    }
    return geometry;
}

} // namespace

IncrementalReconstruction::Scan IncrementalReconstruction::simulate(const ImageRequest& imageRequest, Backend& backend,
                                                                    const UploadedVolume& volume,
                                                                    const Progress& progress) {
    const ReconstructionRequest& wanted = imageRequest.reconstruction;
    const ScanGeometry geometry = simulatedGeometry(imageRequest, volume.geometry);
    const IndexRange rows = geometry.rowsFor(geometry.slices);
    RayProjectionRequest sinogram = std::get<RayProjectionRequest>(imageRequest.request);
    if (geometry.isCone()) {
        sinogram.layout = RayLayout::SinogramStack;
        sinogram.rows = rows;
    }
    const Array sums = project(backend, volume, sinogram, partOf(progress, {0, 0.5}))->values();
    const double integralPerSum = geometry.diverges()
                                      ? sinogram.circular().sumStepMm(volume.geometry)
                                      : geometry.plane.suMm * geometry.plane.svMm / geometry.detector.pitchMm;
    const Sinograms integrals = backend.reconstructor().correct(
        {std::make_shared<HostImage>(addArtifacts(sums, sinogram, imageRequest.artifacts)), rows}, rows,
        {.rescale = {integralPerSum}, .fillsGaps = false});

    sinogram.rows = wanted.slices;
    Scan scan{imageRequest, backend.kind(),
              asFloats(project(backend, volume, slabSumRequest(sinogram), ignoreProgress)->values())};
    const Progress rest = partOf(progress, {0.5, 1});
    if (wanted.method.kind == ReconstructionMethod::Sirt) {
        scan.sirt = std::make_unique<Sirt>(backend, geometry, integrals, wanted.method.nonNegative, rest);
        return scan;
    }
    const Fbp& fbp = scan.fbp.emplace(geometry, wanted.filter, RowEnds::Zero);
    scan.slice = geometry.slices;
    scan.filtered = fbp.filter(backend, integrals, ignoreProgress);
    scan.complete = fbp.backProject(backend, scan.filtered, scan.slice, geometry.views(), rest)->values();
    if (!geometry.isCone()) {
        FilteredRows filtered{.values = scan.filtered.values->values(), .rays = sinogram.circular()};
        filtered.greatest = std::ranges::max(filtered.values.as<float>());
        scan.filteredOnHost = std::make_shared<const FilteredRows>(std::move(filtered));
    }
    return scan;
}

DisplayImage IncrementalReconstruction::make(const ImageRequest& imageRequest, Backend& backend,
                                             const UploadedVolume& volume,
                                             const std::shared_ptr<const ValueSample>& ofVolume,
                                             const Progress& progress) {
    const ReconstructionRequest& wanted = imageRequest.reconstruction;
    ImageRequest ofScan = imageRequest;
    ofScan.reconstruction.viewCount = 0;
    ofScan.reconstruction.method.iterations = 0;
    if (!m_scan || m_scan->imageRequest != ofScan || m_scan->backend != backend.kind() ||
        (m_scan->sirt && m_scan->sirt->iterationCount() > wanted.method.iterations)) {
        m_scan = simulate(ofScan, backend, volume, progress);
        m_partialViews = 0;
    }

    Sirt* sirt = m_scan->sirt.get();
    if (sirt != nullptr) {
        iterateBriefly(*sirt, wanted.method.iterations, progress);
    }
    const Array slice = sirt != nullptr ? sirt->estimate()->values().reshaped(m_scan->truth.shape())
                                        : upTo(wanted.viewCount, backend, progress);
    const bool likeTheSlice = wanted.filter != FilterType::None && !wanted.difference && wanted.slices.count() == 1;
    if (sirt != nullptr || !m_scan->valueSample) {
        m_scan->valueSample =
            likeTheSlice ? ofVolume
                         : contrastOf(shown(sirt != nullptr ? slice : m_scan->complete, m_scan->truth, imageRequest),
                                      wanted.difference);
    }

    const CircularGeometry& rays = std::get<RayProjectionRequest>(imageRequest.request).circular();
    const ProjectionRequest across = AxisProjectionRequest{
        rays.rotationAxis, wanted.slices, {wanted.slices.count() == 1 ? ProjectionMode::Mean : ProjectionMode::Sum}};
    const int iterationCount = sirt != nullptr ? sirt->iterationCount() : 0;
    return {.request = across,
            .layout = imagePlane(volume.geometry, across),
            .result = std::make_shared<HostImage>(shown(slice, m_scan->truth, imageRequest)),
            .valueSample = m_scan->valueSample,
            .reconstructionInfo =
                ReconstructionInfo{wanted, rootMeanSquare(difference(slice, m_scan->truth)), rays.beam.kind,
                                   iterationCount, 0, likeTheSlice, m_scan->filteredOnHost},
            .isPartial = sirt != nullptr && iterationCount < wanted.method.iterations};
}

Array IncrementalReconstruction::upTo(std::int64_t viewCount, Backend& backend, const Progress& progress) {
    if (viewCount == m_scan->filtered.viewCount()) {
        return m_scan->complete;
    }
    if (m_partialViews == 0 || viewCount < m_partialViews) {
        m_partial.assign(m_scan->complete.count(), 0);
        m_partialViews = 0;
    }
    // In fixed blocks, so that the bytes do not depend on the angles that were shown before.
    constexpr std::int64_t viewsPerBlock = 16;
    const auto add = [&](std::vector<float>& sums, IndexRange views) {
        const Array more =
            m_scan->fbp->backProject(backend, m_scan->filtered, m_scan->slice, views, ignoreProgress)->values();
        std::ranges::transform(sums, more.as<float>(), sums.begin(), std::plus());
    };
    for (; m_partialViews + viewsPerBlock <= viewCount; m_partialViews += viewsPerBlock) {
        progress(static_cast<double>(m_partialViews) / static_cast<double>(viewCount));
        add(m_partial, {m_partialViews, m_partialViews + viewsPerBlock});
    }
    std::vector<float> sums = m_partial;
    if (viewCount > m_partialViews) {
        add(sums, {m_partialViews, viewCount});
    }
    // So that the first views are as bright as the finished slice, and not lost below its window.
    const float gain = static_cast<float>(m_scan->filtered.viewCount()) / static_cast<float>(viewCount);
    return mapped(m_scan->complete, [&](float, std::size_t index) { return gain * sums[index]; });
}

} // namespace raysum
