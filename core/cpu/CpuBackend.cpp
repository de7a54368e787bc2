#include "core/cpu/CpuBackend.h"

#include "core/compute/HostImage.h"
#include "core/cpu/AxisProjection.h"
#include "core/cpu/ConeBeamProjection.h"
#include "core/cpu/SearchProjection.h"
#include "core/cpu/VectorProjection.h"
#include "core/projection/Project.h"
#include "core/projection/Transmission.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace raysum {
namespace {

Array projectVoxels(const ProjectionPlan& plan, const Volume& volume, const AxisProjectionRequest& request,
                    const Progress& progress) {
    const bool keepsMissing = plan.transform.keepsMissing && !isInteger(volume.type);
    const double summing = keepsMissing ? 0.5 : 1;
    Array result = projectAlongAxis(volume, request, plan.resultType, partOf(progress, {0, summing}));
    if (keepsMissing) {
        keepMissingValues(result, projectAlongAxis(volume, {request.axis, request.slab, {ProjectionMode::Max}},
                                                   ScalarType::Float64, partOf(progress, {summing, 1})));
    }
    return result;
}

Array projectVoxels(const ProjectionPlan& plan, const Volume& volume, const RayProjectionRequest& request,
                    const Progress& progress) {
    Array result(resultShape(volume.size(), request), ScalarType::Float32);
    const RayJob job{&volume, plan.transform, request};
    if (!request.isCircular()) {
        projectVectors(job, result, progress);
    } else if (request.circular().beam.kind == BeamKind::Parallel) {
        projectParallelBeam(job, result, progress);
    } else {
        projectConeBeam(job, result, progress);
    }
    return result;
}

template <typename Real>
void transmit(std::span<Real> values, double muPerMm) {
    tbb::parallel_for(std::size_t{0}, values.size(),
                      [=](std::size_t index) { values[index] = transmission(values[index], muPerMm); });
}

} // namespace

std::string CpuBackend::deviceName() const {
    const int threads = tbb::this_task_arena::max_concurrency();
    return std::to_string(threads) + (threads == 1 ? " thread" : " threads");
}

ImagePtr CpuBackend::upload(const Array& values, const Progress& /*progress*/) {
    return std::make_shared<HostImage>(values);
}

ImagePtr CpuBackend::prepareVolume(const ImagePtr& voxels, const Progress& progress) {
    return upload(voxels->values(), progress);
}

std::shared_ptr<Image> CpuBackend::project(const ProjectionPlan& plan, const Image& voxels, const Progress& progress) {
    const Volume volume(voxels.values(), {.geometry = {.spacingMm = plan.spacingMm}, .rescale = plan.rescale});
    if (plan.search != RaySearch::None) {
        return std::make_shared<HostImage>(searchRays(plan, volume, progress));
    }
    return std::make_shared<HostImage>(
        std::visit([&](const auto& request) { return projectVoxels(plan, volume, request, progress); }, plan.request));
}

void CpuBackend::applyTransmission(Image& integrals, double muPerMm) {
    if (Array values = integrals.values(); values.type() == ScalarType::Float32) {
        transmit(values.as<float>(), muPerMm);
    } else {
        transmit(values.as<double>(), muPerMm);
    }
}

} // namespace raysum
