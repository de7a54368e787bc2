#include "core/compute/HostImage.h"
#include "core/cpu/ParallelChunks.h"
#include "core/cpu/reconstruction/BackProjectRow.h"
#include "core/cpu/reconstruction/BackProjectView.h"
#include "core/cpu/reconstruction/CpuReconstructor.h"

#include <tbb/parallel_for.h>

namespace raysum {
namespace {

struct BackProjectionJob {
    Array sinograms;
    IndexRange rows;
    const ScanGeometry* geometry;
    IndexRange views;
    std::vector<PixelToDetector> maps;

    [[nodiscard]] const float* line(std::int64_t row, std::int64_t view) const {
        return &sinograms.as<float>()[((row - rows.begin) * geometry->viewCount() + views.begin + view) *
                                      geometry->detector.columnCount];
    }
};

/// Parallel rays, with a pixel in each lane.
void backProjectSlice(const BackProjectionJob& job, std::int64_t row, float* slice, const Progress& progress) {
    const std::int64_t columnCount = job.geometry->detector.columnCount;
    const std::int64_t viewCount = job.views.count();
    std::vector<float> padded(viewCount * (columnCount + 3));
    const auto paddedLine = [&](std::int64_t view) { return &padded[view * (columnCount + 3) + 1]; };
    for (std::int64_t view = 0; view < viewCount; ++view) {
        std::copy_n(job.line(row, view), columnCount, paddedLine(view));
    }

    const SliceGrid& plane = job.geometry->plane;
    const std::int64_t across = ceilDivide(plane.nu, PixelTile::width);
    const auto fillTile = [&](std::int64_t task) {
        PixelTile tile{blockOf({0, plane.nu}, PixelTile::width, task % across),
                       blockOf({0, plane.nv}, PixelTile::height, task / across)};
        for (std::int64_t view = 0; view < viewCount; ++view) {
            backProjectRow({paddedLine(view), static_cast<std::size_t>(columnCount)}, job.maps[view], tile);
        }
        for (std::int64_t line = 0; line < tile.v.count(); ++line) {
            std::copy_n(&tile.sums[line * PixelTile::width], tile.u.count(),
                        slice + (tile.v.begin + line) * plane.nu + tile.u.begin);
        }
    };
    runInChunks(across * ceilDivide(plane.nv, PixelTile::height),
                static_cast<double>(viewCount * PixelTile::width * PixelTile::height), progress, fillTile);
}

/// Some rows of all the job's views, as [view, column, row].
class TransposedViews {
public:
    TransposedViews(const BackProjectionJob& job, IndexRange rows)
        : m_rows(rows), m_columnCount(job.geometry->detector.columnCount), m_margin(job.geometry->isCone() ? 1 : 0),
          m_stride(ceilDivide(rows.count() + 3 * m_margin, VoxelTile::depth) * VoxelTile::depth),
          // A vector may reach beyond the last column.
          m_values({job.views.count() * (m_columnCount + 2) + 1, m_stride}, ScalarType::Float32) {
        std::ranges::fill(m_values.as<float>().last(m_stride), 0);
        tbb::parallel_for(std::int64_t{0}, job.views.count(), [&](std::int64_t view) {
            float* first = &m_values.as<float>()[view * (m_columnCount + 2) * m_stride];
            std::fill_n(first, (m_columnCount + 2) * m_stride, 0);
            for (std::int64_t row = rows.begin; row < rows.end; ++row) {
                const float* line = job.line(row, view);
                for (std::int64_t column = 0; column < m_columnCount; ++column) {
                    first[(column + 1) * m_stride + m_margin + row - rows.begin] = line[column];
                }
            }
        });
    }

    [[nodiscard]] TransposedView operator[](std::int64_t view) const {
        return {reinterpret_cast<const float*>(m_values.bytes()) + (view * (m_columnCount + 2) + 1) * m_stride +
                    m_margin,
                m_stride, m_rows};
    }

    [[nodiscard]] std::int64_t stride() const { return m_stride; }

private:
    IndexRange m_rows;
    std::int64_t m_columnCount;
    std::int64_t m_margin;
    std::int64_t m_stride;
    Array m_values;
};

/// Any beam, with a slice in each lane.
void backProjectSlices(const BackProjectionJob& job, IndexRange slices, float* volume, const Progress& progress) {
    const ScanGeometry& geometry = *job.geometry;
    const TransposedViews views(job, geometry.rowsFor(slices));
    const std::int64_t nu = geometry.plane.nu;
    const std::int64_t nv = geometry.plane.nv;
    const std::int64_t across = ceilDivide(nu, VoxelTile::side);
    const std::int64_t perLayer = across * ceilDivide(nv, VoxelTile::side);
    const auto fillTile = [&](std::int64_t task) {
        VoxelTile tile{blockOf({0, nu}, VoxelTile::side, task % across),
                       blockOf({0, nv}, VoxelTile::side, task % perLayer / across),
                       blockOf(slices, VoxelTile::depth, task / perLayer)};
        std::vector<float> line(views.stride() + VoxelTile::depth);
        for (std::int64_t view = 0; view < job.views.count(); ++view) {
            backProjectView(views[view], geometry, job.maps[view], tile, line.data());
        }
        for (std::int64_t slice = 0; slice < tile.slices.count(); ++slice) {
            for (std::int64_t v = 0; v < tile.v.count(); ++v) {
                float* to = volume + ((tile.slices.begin - slices.begin + slice) * nv + tile.v.begin + v) * nu;
                for (std::int64_t u = 0; u < tile.u.count(); ++u) {
                    to[tile.u.begin + u] = tile.sums[(v * VoxelTile::side + u) * VoxelTile::depth + slice];
                }
            }
        }
    };
    runInChunks(perLayer * ceilDivide(slices.count(), VoxelTile::depth),
                static_cast<double>(job.views.count() * std::ssize(VoxelTile().sums)) / 2, progress, fillTile);
}

} // namespace

ImagePtr CpuReconstructor::backProject(const Sinograms& sinograms, const ScanGeometry& geometry, IndexRange slices,
                                       IndexRange views, const Progress& progress) {
    requireMatchingGeometry(sinograms, geometry, slices, views);
    const BackProjectionJob job{sinograms.values->values(), sinograms.rows, &geometry, views,
                                pixelToDetectorMaps(geometry, views)};
    Array volume(stackShape(slices.count(), geometry.plane.nv, geometry.plane.nu), ScalarType::Float32);
    if (geometry.diverges() || !hasFewSlices(geometry)) {
        backProjectSlices(job, slices, volume.as<float>().data(), progress);
    } else {
        const auto share = [&](std::int64_t done) {
            return static_cast<double>(done) / static_cast<double>(slices.count());
        };
        for (std::int64_t done = 0; done < slices.count(); ++done) {
            backProjectSlice(job, slices.begin + done,
                             &volume.as<float>()[done * geometry.plane.nv * geometry.plane.nu],
                             partOf(progress, {share(done), share(done + 1)}));
        }
    }
    return std::make_shared<HostImage>(volume);
}

} // namespace raysum
