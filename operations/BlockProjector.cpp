#include "operations/BlockProjector.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "core/compute/HostImage.h"
#include "core/cpu/CpuBackend.h"
#include "core/projection/Project.h"
#include "core/statistics/RawValueSelection.h"

#include <algorithm>

namespace raysum {
namespace {

/// Copies values to a place in an array whose type is the same, or Float64.
void copyInto(const Array& values, Array& whole, std::int64_t first) {
    if (values.type() == whole.type()) {
        std::copy_n(values.bytes(), values.byteCount(), whole.bytes() + first * bytesPerValue(whole.type()));
        return;
    }
    for (std::int64_t index = 0; index < values.count(); ++index) {
        whole.as<double>()[first + index] = values.valueAt(index);
    }
}

/// With the masked copy that leaves padding out.
std::int64_t bytesPerVoxel(const VolumeInfo& volume) {
    return static_cast<std::int64_t>(bytesPerValue(volume.type) +
                                     (volume.padding ? bytesPerValue(exactFloatType(volume.type)) : 0));
}

/// Whether the results of consecutive slabs along the rays give that of all.
bool mergesSlabs(ProjectionMode mode) {
    return isAdditive(mode) || mode == ProjectionMode::Max || mode == ProjectionMode::Min;
}

void mergeSlab(ProjectionMode mode, const Array& values, Array& whole) {
    if (whole.type() == ScalarType::Int64) {
        const std::span<std::int64_t> totals = whole.as<std::int64_t>();
        std::ranges::transform(totals, values.as<std::int64_t>(), totals.begin(), std::plus());
        return;
    }
    const bool adds = isAdditive(mode);
    for (std::int64_t index = 0; double& total : whole.as<double>()) {
        const double value = values.valueAt(index++);
        total =
            adds ? total + value : (mode == ProjectionMode::Max ? std::fmax(total, value) : std::fmin(total, value));
    }
}

/// The first voxel of a block is not that of the volume.
void addToDepths(Array& depths, std::int64_t firstIndex) {
    for (double& depth : depths.as<double>()) {
        depth += static_cast<double>(firstIndex);
    }
}

} // namespace

BlockProjector::BlockProjector(VolumeLoader& loader, std::int64_t bytesPerBlock, ComputeContext& context)
    : m_loader(loader), m_volume(loader.info()), m_voxelsPerBlock(bytesPerBlock / bytesPerVoxel(m_volume)),
      m_context(context) {}

Array BlockProjector::project(const ProjectionRequest& request, const Progress& progress) {
    return projectInBlocks(request, paddingRule(m_volume, reductionOf(request)), progress);
}

Array BlockProjector::emptyResult(const ProjectionRequest& request, PaddingRule padding) const {
    VolumeInfo projected = m_volume;
    projected.type = padding == PaddingRule::LeftOut ? exactFloatType(m_volume.type) : m_volume.type;
    return {resultShape(m_volume.size(), request), resultType(projected, request)};
}

Array BlockProjector::projectInBlocks(const ProjectionRequest& request, PaddingRule padding, const Progress& progress) {
    const auto* along = std::get_if<AxisProjectionRequest>(&request);
    const bool givesIndices = along != nullptr && along->reduction.mode == ProjectionMode::Depth;
    if (along != nullptr) {
        if (along->axis == Axis::Z && givesIndices) {
            return findDepthsAlongZ(along->slab, padding, progress);
        }
        if (along->axis == Axis::Z && mergesSlabs(along->reduction.mode)) {
            return mergeAlongZ(*along, padding, progress);
        }
    } else if (const auto& rays = std::get<RayProjectionRequest>(request); !rays.rowsAreSlices()) {
        throw Error(formatted("{} does not fit in memory, and a cone beam or a free view needs all of it at once; use "
                              "--downsample, --crop or --beam fan",
                              m_volume.name));
    } else if (rays.layout == RayLayout::Sinogram && rays.rows.count() > 1) {
        return projectSlabSum(rays, padding, progress);
    }
    Array whole = emptyResult(request, padding);
    const std::vector<Block> blocks = planBlocks(m_volume.size(), request, {.voxelCount = m_voxelsPerBlock});
    const auto share = 1 / static_cast<double>(blocks.size());
    std::int64_t filled = 0;
    for (double done = 0; const Block& block : blocks) {
        const Array values = projectBox(block.box, block.request, padding, partOf(progress, {done, done + share}));
        done += share;
        copyInto(values, whole, filled);
        filled += values.count();
    }
    if (givesIndices) {
        addToDepths(whole, along->slab.begin);
    }
    return whole;
}

Array BlockProjector::projectBox(const Box& box, const ProjectionRequest& request, PaddingRule padding,
                                 const Progress& progress) {
    return projectWhole(m_loader.readPart(box, partOf(progress, {0, 0.5})), request, padding,
                        partOf(progress, {0.5, 1}));
}

Array BlockProjector::projectWhole(const Volume& volume, const ProjectionRequest& request, PaddingRule padding,
                                   const Progress& progress) {
    Array values;
    m_context.run([&](Backend& backend) {
        const UploadedVolume block =
            maskVolume(backend, uploadVolume(backend, volume, ignoreProgress), {}, ignoreProgress, padding);
        values = raysum::project(backend, block, request, progress)->values();
    });
    return values;
}

// Blocks across these rays would each read every slice of the file.
Array BlockProjector::mergeAlongZ(AxisProjectionRequest request, PaddingRule padding, const Progress& progress) {
    Array whole = emptyResult(request, padding);
    const auto [axis, slab, reduction] = request;
    if (reduction.mode == ProjectionMode::Xray) {
        request.reduction.mode = ProjectionMode::Integral; // Transmissions do not add up, but their integrals do.
    }
    const auto share = [&](std::int64_t z) {
        return static_cast<double>(z - slab.begin) / static_cast<double>(slab.count());
    };
    Box box = wholeBox(m_volume.size());
    for (const IndexRange& slices : splitRange(slab, m_voxelsPerBlock / whole.count())) {
        box.z = slices;
        request.slab = {0, slices.count()};
        const Array values =
            projectBox(box, request, padding, partOf(progress, {share(slices.begin), share(slices.end)}));
        if (slices.begin == slab.begin) {
            copyInto(values, whole, 0);
        } else {
            mergeSlab(reduction.mode, values, whole);
        }
    }
    if (reduction.mode == ProjectionMode::Xray) {
        HostImage integrals(whole);
        CpuBackend().applyTransmission(integrals, reduction.muPerMm);
    }
    return whole;
}

Array BlockProjector::findDepthsAlongZ(IndexRange slab, PaddingRule padding, const Progress& progress) {
    Array whole = emptyResult(AxisProjectionRequest{Axis::Z, slab, {ProjectionMode::Depth}}, padding);
    const std::span<double> depths = whole.as<double>();
    std::ranges::fill(depths, missingValue<double>);
    std::vector<double> maxima(depths.size(), Max<double>::none);
    const auto share = [&](std::int64_t z) {
        return static_cast<double>(z - slab.begin) / static_cast<double>(slab.count());
    };
    Box box = wholeBox(m_volume.size());
    for (const IndexRange& slices : splitRange(slab, m_voxelsPerBlock / whole.count())) {
        box.z = slices;
        const Progress ofBlock = partOf(progress, {share(slices.begin), share(slices.end)});
        const Volume block = m_loader.readPart(box, partOf(ofBlock, {0, 0.5}));
        const auto reduce = [&](ProjectionMode mode, Interval part) {
            return projectWhole(block, AxisProjectionRequest{Axis::Z, {0, slices.count()}, {mode}}, padding,
                                partOf(ofBlock, part));
        };
        const Array blockMaxima = reduce(ProjectionMode::Max, {0.5, 0.75});
        const Array blockDepths = reduce(ProjectionMode::Depth, {0.75, 1});
        for (std::size_t ray = 0; ray < depths.size(); ++ray) {
            if (const double largest = blockMaxima.as<double>()[ray]; largest > maxima[ray]) {
                maxima[ray] = largest;
                depths[ray] = blockDepths.as<double>()[ray] + static_cast<double>(slices.begin);
            }
        }
    }
    return whole;
}

Array BlockProjector::projectSlabSum(const RayProjectionRequest& sinogram, PaddingRule padding,
                                     const Progress& progress) {
    const AxisProjectionRequest summing = slabSumRequest(sinogram);
    const bool keepsMissing = !isAdditive(sinogram.reduction.mode) && (!isInteger(m_volume.type) || m_volume.padding);
    const double share = keepsMissing ? 0.5 : 1;
    Array sums(resultShape(m_volume.size(), summing), ScalarType::Float64);
    copyInto(projectInBlocks(summing, padding, partOf(progress, {0, share})), sums, 0);
    if (keepsMissing) {
        keepMissingValues(sums, project(AxisProjectionRequest{summing.axis, summing.slab, {ProjectionMode::Max}},
                                        partOf(progress, {share, 1})));
    }
    return projectWhole(Volume(sums, {.geometry = {.spacingMm = slabSumSpacingMm(m_volume.spacingMm(), summing.axis)}}),
                        slabSumSinogram(sinogram), padding, partOf(progress, {1, 1}));
}

} // namespace raysum
