#include "core/cpu/simd/Tile.h"

#include "core/cpu/simd/CopyVoxels.h"
#include "core/projection/Reducers.h"

#include <algorithm>

namespace raysum {
namespace {

// Lines an odd number of cache lines apart do not evict each other.
std::int64_t oddCacheLines(std::int64_t floatCount) {
    constexpr std::int64_t floatsPerCacheLine = 16;
    return (ceilDivide(floatCount, floatsPerCacheLine) / 2 * 2 + 1) * floatsPerCacheLine;
}

} // namespace

void Tile::load(const TileSource& source, IndexRange slices, IndexRange steps, IndexRange wanted) {
    const IndexRange across{wanted.begin - margin, wanted.end + margin};
    m_steps = steps;
    m_across = across;
    m_lineStride = oddCacheLines(across.count());
    m_sliceStride = oddCacheLines(m_lineStride * steps.count());
    if (const std::int64_t needed = m_sliceStride * slices.count() + slack; m_values.count() < needed) {
        m_values = Array({needed + needed / 2}, ScalarType::Float32);
    }

    const Volume& volume = *source.volume;
    const IndexRange inside{std::max<std::int64_t>(wanted.begin, 0),
                            std::min(wanted.end, volume.size()[source.acrossAxis])};
    const float outside = source.transform.keepsMissing ? missingValue<float> : 0;
    float* values = m_values.as<float>().data();
    for (std::int64_t slice = 0; slice < slices.count(); ++slice) {
        for (std::int64_t step = 0; step < steps.count(); ++step) {
            float* line = values + slice * m_sliceStride + step * m_lineStride;
            std::fill_n(line, inside.begin - across.begin, outside);
            std::fill_n(line + (inside.end - across.begin), across.end - inside.end, outside);
        }
    }

    VoxelBox box;
    box.range[source.sliceAxis] = slices;
    box.range[source.stepAxis] = steps;
    box.range[source.acrossAxis] = inside;
    box.copyStrides[source.sliceAxis] = m_sliceStride;
    box.copyStrides[source.stepAxis] = m_lineStride;
    box.copyStrides[source.acrossAxis] = 1;
    copyVoxels(volume, source.transform, box, values + (inside.begin - across.begin));
}

} // namespace raysum
