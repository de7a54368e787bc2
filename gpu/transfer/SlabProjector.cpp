#include "gpu/transfer/SlabProjector.h"

#include "core/compute/BlockPlan.h"
#include "core/geometry/rays/VectorSearch.h"
#include "gpu/DeviceImage.h"
#include "gpu/VectorBeamLaunches.h"

#include <algorithm>
#include <future>
#include <utility>

namespace raysum::gpu {
namespace {

std::int64_t bytesPerTotal(const ProjectionPlan& plan) {
    if (plan.search != RaySearch::None) {
        return sizeof(RayHit);
    }
    std::int64_t byteCount = 0;
    visitReducer(reductionOf(plan.request).mode, [&](auto total) { byteCount = sizeof(total); });
    return byteCount;
}

/// Requests of at most so many rays, or of one row of one view, whose results follow each other in the whole one.
std::vector<RayProjectionRequest> partsOf(RayProjectionRequest request, ProjectionGeometry geometry,
                                          std::int64_t rayCount) {
    const std::vector<ViewGeometry> views = std::exchange(geometry.views, {});
    const IndexRange allViews{0, std::ssize(views)};
    const bool viewsComeFirst = request.layout == RayLayout::ProjectionStack;
    const IndexRange outer = viewsComeFirst ? allViews : request.rows;
    const IndexRange inner = viewsComeFirst ? request.rows : allViews;
    std::vector<RayProjectionRequest> parts;
    for (const IndexRange& ofOuter : splitRange(outer, rayCount / geometry.columnCount / inner.count())) {
        for (const IndexRange& ofInner : splitRange(inner, rayCount / geometry.columnCount)) {
            const IndexRange taken = viewsComeFirst ? ofOuter : ofInner;
            geometry.views = {views.begin() + taken.begin, views.begin() + taken.end};
            request.geometry = geometry;
            request.rows = viewsComeFirst ? ofInner : ofOuter;
            parts.push_back(request);
        }
    }
    return parts;
}

} // namespace

// Two slabs take a quarter each, and a part's result with its totals three eighths.
SlabProjector::SlabProjector(const Pools& pools, std::size_t byteCount)
    : m_pool(pools.device), m_byteCount(byteCount), m_dispatcher(pools.device, byteCount / 8),
      m_copier(pools.pinned, byteCount / 4) {}

Array SlabProjector::run(const ProjectionPlan& plan, const Image& voxels, const Progress& progress) const {
    const auto& request = std::get<RayProjectionRequest>(plan.request);
    const Size3 size = sizeOf(voxels.shape());
    const bool isOnHost = voxels.memory() == MemorySpace::Host;
    const std::int64_t bytesPerRay = std::int64_t{sizeof(float)} + (isOnHost ? bytesPerTotal(plan) : 0);
    const std::vector<RayProjectionRequest> parts =
        partsOf(request, request.vectors({.size = size, .spacingMm = plan.spacingMm}),
                static_cast<std::int64_t>(m_byteCount / 8 * 3) / bytesPerRay);
    // The first part is the largest.
    const auto result = m_pool.acquire<float>(resultShape(size, parts.front()), "a part of the result");
    auto* resultBytes = reinterpret_cast<std::byte*>(result.get());
    Array values(resultShape(size, request), ScalarType::Float32);
    std::byte* next = values.bytes();
    ProjectionPlan ofPart = plan;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Progress ofThis = partOf(progress, static_cast<std::int64_t>(index), std::ssize(parts));
        ofThis(0);
        ofPart.request = parts[index];
        if (isOnHost) {
            streamSlabs(ofPart, Volume(voxels.values()).voxels, resultBytes, ofThis);
        } else {
            m_dispatcher.run(ofPart, viewOf(voxels), resultBytes, ofThis);
        }
        const std::size_t byteCount = byteCountOf(resultShape(size, parts[index]), sizeof(float));
        m_copier.download(resultBytes, byteCount, next);
        next += byteCount;
    }
    return values;
}

void SlabProjector::streamSlabs(const ProjectionPlan& part, const Array& voxels, std::byte* result,
                                const Progress& progress) const {
    const Size3 size = sizeOf(voxels);
    const std::size_t sliceBytes = byteCountOf(pitchedLayout({size.x, size.y, 1}, voxels.type()));
    // A slab also holds the slice before its own and the one after them, for the samples in between.
    const std::vector<IndexRange> slabs =
        splitRange({0, size.z}, static_cast<std::int64_t>(m_byteCount / 4 / sliceBytes) - 2);
    const auto boxOf = [&](std::size_t index) {
        return Box{{0, size.x},
                   {0, size.y},
                   {std::max<std::int64_t>(slabs[index].begin - 1, 0), std::min(slabs[index].end + 1, size.z)}};
    };
    std::vector<std::shared_ptr<std::byte>> slots(std::min<std::size_t>(slabs.size(), 2));
    for (std::shared_ptr<std::byte>& slot : slots) {
        slot = m_pool.acquireBytes(sliceBytes * std::min(slabs.front().count() + 2, size.z), "a slab of the volume");
    }
    const auto totals = m_pool.acquireBytes(byteCountOf(resultShape(size, part.request), bytesPerTotal(part)),
                                            "the totals of the rays");
    const auto upload = [&](std::size_t index) {
        m_copier.upload(voxels, boxOf(index), slots[index % 2].get(), ignoreProgress);
    };

    upload(0);
    for (std::size_t index = 0; index < slabs.size(); ++index) {
        const Progress ofSlab = partOf(progress, static_cast<std::int64_t>(index), std::ssize(slabs));
        ofSlab(0);
        // It waits for its thread when an exception passes.
        std::future<void> nextSlab =
            index + 1 < slabs.size() ? std::async(std::launch::async, upload, index + 1) : std::future<void>();
        const auto [begin, end] = slabs[index];
        const VolumeSlab slab{.volumeSliceCount = size.z,
                              .firstSlice = boxOf(index).z.begin,
                              .ownSlices = {begin > 0 ? static_cast<double>(begin) - 0.5 : -HUGE_VAL,
                                            end < size.z ? static_cast<double>(end) - 0.5 : HUGE_VAL},
                              .totals = totals.get()};
        m_dispatcher.runOnSlab(part, pitchedLayout(sizeOf(boxOf(index)), voxels.type(), slots[index % 2].get()), slab,
                               result, ofSlab);
        if (nextSlab.valid()) {
            nextSlab.get();
        }
    }
}

} // namespace raysum::gpu
