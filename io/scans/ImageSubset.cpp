#include "io/scans/ImageSubset.h"

#include <tbb/parallel_for.h>

#include <numeric>

namespace raysum::scans {
namespace {

/// `values` are any number of runs as long as `sums`, and each is added to those.
void addRealValues(const Array& values, const Rescale& rescale, std::span<double> sums) {
    constexpr std::int64_t pieceLength = 1 << 12;
    const std::int64_t length = std::ssize(sums);
    tbb::parallel_for(std::int64_t{0}, length, pieceLength, [&](std::int64_t first) {
        visitVoxelType(values.type(), [&]<typename T>(T) {
            for (std::span<const T> run = values.as<T>(); !run.empty(); run = run.subspan(length)) {
                for (std::int64_t at = first; at < std::min(first + pieceLength, length); ++at) {
                    sums[at] += rescale.slope * static_cast<double>(run[at]) + rescale.intercept;
                }
            }
        });
    });
}

} // namespace

ImageSubset ImageSubset::allOf(std::shared_ptr<ImageStack> stack, StoredAxes axes) {
    const Size3 size = stack->header().size;
    std::vector<std::int64_t> indices(size[axes.z]);
    std::iota(indices.begin(), indices.end(), std::int64_t{0});
    return {std::move(stack), axes, {0, size[axes.x]}, {0, size[axes.y]}, std::move(indices)};
}

ImageSubset ImageSubset::cropped(const Box& box) const {
    return {stack,
            axes,
            {columns.begin + box.x.begin, columns.begin + box.x.end},
            {rows.begin + box.y.begin, rows.begin + box.y.end},
            {indices.begin() + box.z.begin, indices.begin() + box.z.end}};
}

ImageSubset ImageSubset::transposed() const {
    return {stack, {axes.y, axes.x, axes.z}, rows, columns, indices};
}

void ImageSubset::read(IndexRange someRows, IndexRange pictures, const Strided& target,
                       const Progress& progress) const {
    Box box;
    box[axes.x] = columns;
    box[axes.y] = {rows.begin + someRows.begin, rows.begin + someRows.end};
    const auto doneAt = [&](std::int64_t picture) {
        return static_cast<double>(picture - pictures.begin) / static_cast<double>(pictures.count());
    };
    // A run of neighbours in the stack at a time.
    for (std::int64_t first = pictures.begin; first < pictures.end;) {
        std::int64_t end = first + 1;
        while (end < pictures.end && indices[end] == indices[end - 1] + 1) {
            ++end;
        }
        box[axes.z] = {indices[first], indices[end - 1] + 1};
        Strided place = target.from({0, 0, first - pictures.begin});
        for (const Axis axis : allAxes) {
            place.strides[axes[axis]] = target.strides[axis];
        }
        stack->read(box, place, partOf(progress, {doneAt(first), doneAt(end)}));
        first = end;
    }
}

Array meanOf(const std::vector<ImageSubset>& sets, bool overRows, const Progress& progress) {
    constexpr std::int64_t valuesPerRead = 1 << 25;
    Array mean({overRows ? 1 : sets.front().size().y, sets.front().size().x}, ScalarType::Float32);
    std::vector<double> sums(mean.count());
    std::int64_t count = 0;
    for (std::size_t index = 0; index < sets.size(); ++index) {
        const ImageSubset& set = sets[index];
        const Size3 size = set.size();
        const std::int64_t step = ceilDivide(valuesPerRead, size.x * size.y);
        for (std::int64_t first = 0; first < size.z; first += step) {
            progress((static_cast<double>(index) + static_cast<double>(first) / static_cast<double>(size.z)) /
                     static_cast<double>(sets.size()));
            const IndexRange pictures{first, std::min(first + step, size.z)};
            Array values({pictures.count(), size.y, size.x}, set.type());
            set.read({0, size.y}, pictures, {values.bytes(), {1, size.x, size.x * size.y}, set.type()}, ignoreProgress);
            addRealValues(values, set.stack->header().rescale, sums);
            count += values.count() / mean.count();
        }
    }
    std::ranges::transform(sums, mean.as<float>().begin(),
                           [count](double sum) { return static_cast<float>(sum / static_cast<double>(count)); });
    return mean;
}

} // namespace raysum::scans
