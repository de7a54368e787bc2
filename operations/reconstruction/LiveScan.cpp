#include "operations/reconstruction/LiveScan.h"

#include "core/compute/HostImage.h"
#include "core/reconstruction/Fbp.h"
#include "operations/reconstruction/IterateBriefly.h"
#include "operations/reconstruction/Radiograph.h"

#include <QElapsedTimer>

namespace raysum {
namespace {

bool holdsRows(const Sinograms& held, IndexRange rows) {
    return held.values && held.rows.begin <= rows.begin && rows.end <= held.rows.end;
}

/// As `reconstruct --slices K:K+1` has it, so that both give the same bytes.
ScanGeometry geometryOfSlice(const ImageRequest& request) {
    ScanGeometry geometry = request.plan->geometry;
    geometry.slices = {request.ofScan->row, request.ofScan->row + 1};
    return geometry;
}

ImagePtr sliceOnHost(const Image& slice, float background) {
    const Array values = slice.values();
    return std::make_shared<HostImage>(realLines(values, {0, sizeOf(values).y}, {1, background}));
}

void addToSample(std::vector<float>& values, const Image& image) {
    constexpr int sampleSide = 256;
    const auto [width, height, memory, data] = image.pixels(MemorySpace::Host, sampleSide);
    values.insert(values.end(), data.get(), data.get() + std::int64_t{width} * height);
}

} // namespace

DisplayImage LiveScan::make(Backend& backend, const ImageRequest& request, const Progress& progress) {
    QElapsedTimer timer;
    timer.start();
    Kept& kept = keptFor(request);
    if (kept.backend != backend.kind()) {
        kept = {.backend = backend.kind()};
    }
    DisplayImage image{.backend = backend.kind(), .deviceName = backend.deviceName()};
    const bool isNew = kept.key != request.ofScan;
    if (request.ofScan->method.kind == ReconstructionMethod::Sirt) {
        iterate(image, backend, request, progress);
    } else {
        kept.sirt.reset();
        if (isNew) {
            kept.result = values(backend, request, progress);
            kept.key = request.ofScan;
        }
        image.result = kept.result;
    }
    image.projectionMs = static_cast<double>(timer.nsecsElapsed()) / 1e6;

    placeScanImage(image, request);
    image.pixels = image.result->pixels(request.memory, DisplayImage::longestSide);
    if (request.role != ImageRole::Profile) {
        sample(image, request, isNew, progress);
    }
    if (request.valuesOnHost && image.result->memory() == MemorySpace::Device) {
        image.result = std::make_shared<HostImage>(image.result->values());
    }
    return image;
}

Sinograms LiveScan::stored(IndexRange rows, const Progress& progress) {
    std::unique_lock lock(m_reading, std::defer_lock);
    while (!lock.try_lock_for(std::chrono::milliseconds(10))) {
        progress(0); // A job that waits for the other thread's read can still be cancelled.
    }
    if (!holdsRows(m_stored, rows)) {
        m_stored = {};
        m_stored = m_scan->read(rows, progress);
    }
    return m_stored;
}

Sinograms LiveScan::integrals(Backend& backend, const ImageRequest& request, IndexRange rows,
                              const Progress& progress) {
    const ScanPlan& plan = *request.plan;
    const ScanStage stage = request.ofScan->stage;
    const AxisTilt tilt(plan.geometry, plan.tiltDeg);
    const bool turns = plan.tiltDeg != 0;
    IndexRange needed = turns ? tilt.rowsFor(rows) : rows;
    Kept& kept = keptFor(request);
    if (kept.stage != stage || !holdsRows(kept.corrected, needed) || (!turns && kept.corrected.rows != needed)) {
        const std::int64_t spare = turns ? 4 : 0; // A tilted axis needs other rows as it moves.
        needed = {std::max<std::int64_t>(needed.begin - spare, 0),
                  std::min(needed.end + spare, plan.geometry.rowCount)};
        ScanPlan upright = plan;
        upright.tiltDeg = 0;
        upright.rings.reset();
        if (stage == ScanStage::WithoutStripes) {
            upright.rings = plan.rings.value_or(RingRemoval::forDetector(plan.geometry.detector.columnCount));
        }
        kept.corrected = {};
        kept.stage = stage;
        kept.corrected = upright.preprocess(backend, stored(upright.storedRowsFor(needed), partOf(progress, {0, 0.7})),
                                            needed, partOf(progress, {0.7, 1}));
    }
    return turns ? backend.reconstructor().correctTilt(kept.corrected, rows, tilt) : kept.corrected;
}

ImagePtr LiveScan::values(Backend& backend, const ImageRequest& request, const Progress& progress) {
    const ScanImageKey& key = *request.ofScan;
    const ScanInfo& info = m_scan->info();
    const IndexRange row{key.row, key.row + 1};
    const bool isRaw = key.stage == ScanStage::Raw;
    if (request.role == ImageRole::Projection) {
        return backend.upload(readRadiograph(*m_scan, {0, info.rowCount}, key.view, isRaw, progress), ignoreProgress);
    }
    if (request.role == ImageRole::Profile) {
        return std::make_shared<HostImage>(readRadiograph(*m_scan, row, key.view, isRaw, progress));
    }
    if (request.role == ImageRole::Sinogram && isRaw) {
        const Sinograms read = stored(request.plan->storedRowsFor(row), progress);
        const std::int64_t first = (key.row - read.rows.begin) * info.viewCount;
        return std::make_shared<HostImage>(
            realLines(read.values->values(), {first, first + info.viewCount}, info.rescale));
    }
    if (request.role == ImageRole::Sinogram) {
        return integrals(backend, request, row, progress).values;
    }
    const ScanPlan& plan = *request.plan;
    const ScanGeometry geometry = geometryOfSlice(request);
    const ImagePtr slice =
        Fbp(geometry, key.filter, plan.ends)
            .reconstruct(backend, integrals(backend, request, geometry.rowsFor(row), partOf(progress, {0, 0.5})), row,
                         partOf(progress, {0.5, 1}));
    return plan.background == 0 ? slice : sliceOnHost(*slice, plan.background);
}

void LiveScan::iterate(DisplayImage& image, Backend& backend, const ImageRequest& request, const Progress& progress) {
    Kept& kept = keptFor(request);
    const MethodSettings& method = request.ofScan->method;
    ScanImageKey key = *request.ofScan;
    key.method.iterations = 0; // More of them go on from those that are done.
    if (!kept.sirt || kept.key != key || kept.sirt->iterationCount() > method.iterations) {
        ScanGeometry geometry = geometryOfSlice(request);
        if (geometry.isCone()) { // Its rays would tie all slices together.
            geometry.beam.kind = BeamKind::Fan;
        }
        kept.sirt.reset();
        const Progress preparing = partOf(progress, {0, 0});
        kept.sirt = std::make_unique<Sirt>(backend, geometry, integrals(backend, request, geometry.slices, preparing),
                                           method.nonNegative, preparing);
        kept.key = key;
    }
    iterateBriefly(*kept.sirt, method.iterations, progress);
    image.result = sliceOnHost(*kept.sirt->estimate(), request.plan->background);
    image.isPartial = kept.sirt->iterationCount() < method.iterations;
    image.reconstructionInfo = {.reconstruction = {.method = method},
                                .iterationCount = kept.sirt->iterationCount(),
                                .residual = kept.sirt->norms().relative()};
}

void LiveScan::sample(DisplayImage& image, const ImageRequest& request, bool isNew, const Progress& progress) {
    Kept& kept = keptFor(request);
    ScanImageKey key = *request.ofScan;
    key.view = 0;
    key.axisColumn = key.tiltDeg = 0;
    const bool isProjection = request.role == ImageRole::Projection;
    if (kept.sampleKey == key && !kept.sirt && (isNew || isProjection)) {
        image.holdsContrast = !isProjection;
    } else {
        std::vector<float> sampled;
        // Fixed views give the projection one contrast for all angles.
        constexpr int viewCount = 4;
        const ScanInfo& info = m_scan->info();
        for (int index = 0; isProjection && index < viewCount; ++index) {
            addToSample(sampled,
                        HostImage(readRadiograph(*m_scan, {0, info.rowCount}, index * info.viewCount / viewCount,
                                                 key.stage == ScanStage::Raw, progress)));
        }
        if (!isProjection) {
            addToSample(sampled, *image.result);
        }
        kept.sample = std::make_shared<const ValueSample>(std::move(sampled));
        kept.sampleKey = key;
    }
    image.valueSample = kept.sample;
}

bool haveSameScanValues(const ImageRequest& first, const ImageRequest& second) {
    return first.ofScan && first.ofScan == second.ofScan && first.memory == second.memory &&
           first.valuesOnHost == second.valuesOnHost;
}

void placeScanImage(DisplayImage& image, const ImageRequest& request) {
    const ScanPlan& plan = *request.plan;
    image.request = request.request;
    image.layout = imagePlane(plan.grid, request.request);
    if (const RayProjectionRequest* rays = asProjection(request.request)) {
        image.view = rays->circular().vectors(plan.grid).views.front();
        if (plan.geometry.isCone()) {
            image.layout.rows.stepMm = plan.geometry.rowPitchMm;
        }
        // A few rows are stretched over the view, where they would be a line.
        constexpr int longestAspect = 16;
        image.layout.spatial = longestAspect * plan.geometry.rowCount > plan.geometry.detector.columnCount;
    }
}

} // namespace raysum
