#include "operations/reconstruction/ReconstructInMemory.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/FreeMemory.h"
#include "operations/reconstruction/ReconstructVolume.h"

namespace raysum {
namespace {

Array collectSlices(VolumeJob job, const MeasuredScan& scan, ComputeContext& context, const Progress& progress) {
    const ScanGeometry& geometry = job.plan.geometry;
    Array voxels({geometry.slices.count(), geometry.plane.nv, geometry.plane.nu}, ScalarType::Float32);
    float* next = voxels.as<float>().data();
    job.read = [&scan](IndexRange rows, const Progress& ofRows) { return scan.read(rows, ofRows); };
    job.take = [&next](const Array& slices) { next = std::ranges::copy(slices.as<float>(), next).out; };
    reconstructVolume(job, context, progress);
    return voxels;
}

} // namespace

OpenedVolume reconstructInMemory(const OpenedScan& scan, const ReconstructionSettings& settings,
                                 const BackendChoice& backend, const Progress& progress) {
    const ImageGeometry& grid = scan.plan->grid;
    const std::string& name = scan.files->info().name;
    const double byteCount = sizeof(float) * static_cast<double>(elementCount(shapeOf(grid.size)));
    // The rest is for the blocks of rows, and then for the views.
    if (const auto free = static_cast<double>(freeMemoryBytes()); byteCount > 0.7 * free) {
        throw Error(formatted("the volume of {} takes {:.1f} GiB, and only {:.1f} are free. Scan > Reconstruct to File "
                              "and raysum reconstruct write it a few slices at a time",
                              name, byteCount / 0x1p30, free / 0x1p30));
    }

    OpenedVolume opened{.report = {.stored = grid}};
    ComputeContext context(backend, [&](const std::string& warning) { opened.report.warnings.push_back(warning); });
    const Array voxels = collectSlices({*scan.plan, settings.filter, settings.method}, *scan.files, context, progress);
    opened.volume = Volume(voxels, {.geometry = grid, .name = name + " (reconstructed)"});
    // Only now, or it would take the room that the blocks were sized for.
    if (const std::unique_ptr<VolumeUpload> upload = context.backend().beginUpload()) {
        upload->addSlices(opened.volume.voxels, grid.size.z);
        opened.onGpu = upload->finish(opened.volume.voxels);
    }
    return opened;
}

Volume previewSlice(const OpenedScan& scan, std::int64_t side, const Progress& progress) {
    VolumeJob job{.plan = *scan.plan, .filter = FilterType::Hann};
    ScanGeometry& geometry = job.plan.geometry;
    side = std::min(side, geometry.plane.nu);
    const double pixelMm = geometry.plane.suMm * static_cast<double>(geometry.plane.nu) / static_cast<double>(side);
    geometry.plane = {side, side, pixelMm, pixelMm};
    geometry.slices = {geometry.rowCount / 2, geometry.rowCount / 2 + 1};
    ComputeContext cpu({}, [](const std::string&) {});
    return Volume(collectSlices(job, *scan.files, cpu, progress));
}

} // namespace raysum
