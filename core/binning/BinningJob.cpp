#include "core/binning/BinningJob.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/compute/BlockPlan.h"
#include "core/image/Padding.h"

namespace raysum {
namespace {

std::uint64_t mostHits(const BinningJob& job) {
    const BinningInput input = job.input();
    const auto side = [&](Axis axis) { return std::min(input.size[axis], job.map.bin); };
    return job.map.kind == CellMap::Kind::Same ? side(Axis::X) * side(Axis::Y) * side(Axis::Z) : input.count();
}

ScalarType resultTypeOf(const BinningJob& job, const ExponentRange& exponents) {
    const auto fitsInt32 = [&](int carryBits) {
        return isInteger(job.values.type()) && exponents.lowBit >= 0 && exponents.highBit + carryBits <= 31;
    };
    switch (job.rule) {
    case Aggregation::Count:
        return bitWidth(mostHits(job)) <= 31 ? ScalarType::Int32 : ScalarType::Float64;
    case Aggregation::Sum:
        return fitsInt32(bitWidth(mostHits(job) - 1)) ? ScalarType::Int32 : ScalarType::Float64;
    case Aggregation::Mean:
        return ScalarType::Float64;
    default:
        if (job.rescale == Rescale()) {
            return job.values.type();
        }
        return fitsInt32(0) && !job.padding ? ScalarType::Int32 : ScalarType::Float64;
    }
}

} // namespace

BinningInput BinningJob::input() const {
    const Size3 size = sizeOf(values);
    return {values.bytes(),
            values.type(),
            rescale,
            size,
            reinterpret_cast<const double*>(positions.bytes()),
            padding.value_or(Interval{1, 0})};
}

AccumulationPlan planOf(const BinningJob& job, const ExponentRange& exponents) {
    const std::optional<Interval> padding = realPadding(job.padding, job.rescale, ScalarType::Float64);
    const AccumulationPlan plan{job.map,
                                job.map.size(),
                                job.rule,
                                SumLayout::of(exponents, mostHits(job)),
                                resultTypeOf(job, exponents),
                                padding ? padding->low : 0};
    // In floating point, since the number of cells can overflow.
    const double bytes = static_cast<double>(plan.size.x) * static_cast<double>(plan.size.y) *
                         static_cast<double>(plan.size.z) * static_cast<double>(bytesPerValue(plan.resultType));
    if (const auto freeBytes = static_cast<double>(job.freeBytes); bytes >= freeBytes) {
        throw Error(formatted("a grid of {}×{}×{} voxels takes {:.3g} GiB of memory, but only {:.3g} GiB are free; "
                              "choose a smaller size or a coarser spacing",
                              plan.size.x, plan.size.y, plan.size.z, bytes / 0x1p30, freeBytes / 0x1p30));
    }
    return plan;
}

std::vector<IndexRange> passesOf(const AccumulationPlan& plan, std::size_t accumulatorBytes) {
    const auto fitting =
        static_cast<std::int64_t>(accumulatorBytes / sizeof(std::uint64_t) / plan.wordsPerAccumulator());
    return splitRange({0, plan.cellCount()}, fitting);
}

BinningResult binningResult(const BinningJob& job, ImagePtr voxels, const ExponentRange& exponents,
                            const CellCounts& counts) {
    const auto placed = static_cast<std::int64_t>(counts.placed);
    const auto hit = static_cast<std::int64_t>(counts.hitCells);
    BinningResult result{.voxels = std::move(voxels)};
    result.counts = {.placed = placed,
                     .outside = job.values.count() - static_cast<std::int64_t>(exponents.notFinite) - placed,
                     .empty = elementCount(result.voxels->shape()) - hit,
                     .collisions = placed - hit};
    const auto warn = [&](std::string_view what, std::uint64_t count) {
        if (count > 0) {
            result.warnings.push_back(formatted("{}: {}", what, count));
        }
    };
    warn("values left out because they are NaN or infinite", job.padding ? 0 : exponents.notFinite);
    warn("sums of whole numbers that pass 2^53 and are rounded", counts.roundedSums);
    warn("sums that pass the range of float64 and are infinite", counts.infiniteSums);
    return result;
}

} // namespace raysum
