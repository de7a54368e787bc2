#include "core/compute/BlockPlan.h"

#include "core/geometry/rays/Beams.h"

#include <algorithm>

namespace raysum {
namespace {

/// The axis of the volume along which the first dimension of the result runs.
std::optional<Axis> rowAxis(const ProjectionRequest& request) {
    if (beamKindOf(request) == BeamKind::Cone) {
        return std::nullopt;
    }
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request)) {
        return planeAxes(along->axis).v;
    }
    if (const auto* view = std::get_if<ViewRequest>(&request)) {
        return view->rotationAxis;
    }
    const auto& sinogram = std::get<SinogramRequest>(request);
    return sinogram.eachSlice ? std::optional(sinogram.rotationAxis) : std::nullopt;
}

} // namespace

Block wholeBlock(const Size3& size, const ProjectionRequest& request) {
    Block part{wholeBox(size), request};
    if (beamKindOf(request) == BeamKind::Cone) {
        const auto* view = std::get_if<ViewRequest>(&request);
        const SinogramRequest rows = view != nullptr ? asSinograms(size, *view) : std::get<SinogramRequest>(request);
        part.rows = {0, rows.eachSlice ? rows.slices.count() : std::ssize(rows.anglesDeg)};
        return part;
    }
    if (auto* along = std::get_if<AxisProjectionRequest>(&part.request)) {
        part.box[along->axis] = along->slab;
        along->slab = {0, along->slab.count()};
    } else if (auto* sinogram = std::get_if<SinogramRequest>(&part.request)) {
        part.box[sinogram->rotationAxis] = sinogram->slices;
        part.rows = {0, std::ssize(sinogram->anglesDeg)};
        sinogram->slices = {0, sinogram->slices.count()};
    }
    if (const auto axis = rowAxis(request)) {
        part.rows = {0, part.box[*axis].count()};
    }
    return part;
}

std::vector<Block> planBlocks(const Size3& size, const ProjectionRequest& request, std::int64_t mostVoxels,
                              std::int64_t mostRows) {
    const Block whole = wholeBlock(size, request);
    const std::optional<Axis> axis = rowAxis(request);
    if (!axis) {
        return {whole};
    }
    const auto [u, v] = planeAxes(*axis);
    const std::int64_t step =
        std::max<std::int64_t>(1, std::min(mostRows, mostVoxels / (whole.box[u].count() * whole.box[v].count())));
    std::vector<Block> parts;
    for (std::int64_t row = 0; row < whole.rows.end; row += step) {
        Block& part = parts.emplace_back(whole);
        part.rows = {row, std::min(row + step, whole.rows.end)};
        part.box[*axis] = {whole.box[*axis].begin + row, whole.box[*axis].begin + part.rows.end};
        if (auto* sinogram = std::get_if<SinogramRequest>(&part.request)) {
            sinogram->slices = {0, part.rows.count()};
        }
    }
    return parts;
}

} // namespace raysum
