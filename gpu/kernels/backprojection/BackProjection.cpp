#include "gpu/kernels/backprojection/BackProjection.h"

#include "core/reconstruction/Reconstructor.h"

namespace raysum::gpu {

void launchBackProjection(const BackProjectionJob& job, const ScanGeometry& geometry, cudaStream_t stream) {
    const double columnsPerPixel = std::hypot(geometry.plane.suMm, geometry.plane.svMm) / geometry.pitchAtAxisMm();
    const bool few = hasFewSlices(geometry);
    const bool isLaunched = geometry.diverges()
                                ? geometry.isCone() && !few && launchConeTiles(job, columnsPerPixel, geometry, stream)
                                : (!few && launchParallelStack(job, columnsPerPixel, stream)) ||
                                      launchParallelSlices(job, columnsPerPixel, stream);
    if (!isLaunched) {
        launchDirectBackProjection(job, geometry.isCone(), few, stream);
    }
}

} // namespace raysum::gpu
