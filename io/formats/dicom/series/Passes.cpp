#include "io/formats/dicom/series/Passes.h"

#include "io/formats/dicom/series/Frames.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

namespace raysum::dicom {
namespace {

/// The images of acquisitions that have much the same positions.
struct Slab {
    std::vector<std::size_t> images;
    std::set<std::size_t> positions;

    [[nodiscard]] std::size_t first() const { return *positions.begin(); }
    [[nodiscard]] std::size_t last() const { return *positions.rbegin(); }
};

/// In the order in which they start.
std::vector<Slab> findSlabs(const Series& series, const Positions& positions) {
    std::map<std::tuple<double, double, double>, Slab> byAcquisition;
    for (std::size_t index = 0; index < series.size(); ++index) {
        const AcquisitionOrder& order = series[index].image().order;
        Slab& slab = byAcquisition[{order.time, order.echo, order.acquisition}];
        slab.images.push_back(index);
        slab.positions.insert(positions.ofImage[index]);
    }
    std::vector<Slab> acquisitions;
    acquisitions.reserve(byAcquisition.size());
    for (auto& [key, slab] : byAcquisition) {
        acquisitions.push_back(std::move(slab));
    }
    std::ranges::stable_sort(acquisitions, std::greater(), [](const Slab& slab) { return slab.positions.size(); });
    std::vector<Slab> slabs;
    std::map<std::size_t, std::size_t> slabAt;
    for (const Slab& acquisition : acquisitions) {
        std::map<std::size_t, std::size_t> shared;
        std::size_t home = slabs.size();
        for (const std::size_t position : acquisition.positions) {
            const auto owner = slabAt.find(position);
            if (owner != slabAt.end() && 4 * ++shared[owner->second] >= 3 * acquisition.positions.size()) {
                home = owner->second;
            }
        }
        Slab& slab = home < slabs.size() ? slabs[home] : slabs.emplace_back();
        slab.images.insert(slab.images.end(), acquisition.images.begin(), acquisition.images.end());
        for (const std::size_t position : acquisition.positions) {
            slab.positions.insert(position);
            slabAt.try_emplace(position, home);
        }
    }
    std::ranges::stable_sort(slabs, {}, &Slab::first);
    return slabs;
}

/// Infinite for one position.
double finestGapMm(const std::set<std::size_t>& some, const Positions& positions) {
    double gapMm = std::numeric_limits<double>::infinity();
    for (auto below = some.begin(), above = std::next(below); above != some.end(); below = above++) {
        gapMm = std::min(gapMm, positions.depthsMm[*above] - positions.depthsMm[*below]);
    }
    return gapMm;
}

/// For slabs that share no position: whether together they have the spacing that the scan was meant to have.
bool areOneScan(const std::vector<Slab>& slabs, const Series& series, const Positions& positions) {
    const double gapMm = finestGapMm({positions.ofImage.begin(), positions.ofImage.end()}, positions);
    const auto isGap = [&](std::optional<double> otherMm) {
        return std::abs(otherMm.value_or(0) - gapMm) < 0.1 * gapMm;
    };
    const DicomImage& image = series.front().image();
    // The packages of an MR scan may leave room between their slices.
    const bool arePackages = series.front().file->modality == "MR" && image.thicknessMm.value_or(0) < gapMm;
    return arePackages || isGap(image.thicknessMm) || isGap(image.statedGapMm) ||
           std::ranges::any_of(slabs, [&](const Slab& slab) { return isGap(finestGapMm(slab.positions, positions)); });
}

/// Whether nearly all positions have as many images: the numbers of the acquisitions then cut across whole volumes.
bool areWholeVolumes(const Positions& positions) {
    std::vector<std::size_t> counts(positions.depthsMm.size());
    for (const std::size_t position : positions.ofImage) {
        ++counts[position];
    }
    return 4 * std::ranges::count(counts, std::ranges::max(counts)) > 3 * std::ssize(counts);
}

bool wouldMix(const std::vector<Slab>& slabs, const Series& series, const Positions& positions) {
    std::size_t reach = 0;
    std::size_t positionCount = 0;
    bool overlap = false;
    for (const Slab& slab : slabs) {
        overlap = overlap || slab.first() < reach;
        reach = std::max(reach, slab.last());
        positionCount += slab.positions.size();
    }
    const bool sharePositions = positionCount > positions.depthsMm.size();
    return overlap && !(sharePositions ? areWholeVolumes(positions) : areOneScan(slabs, series, positions));
}

} // namespace

std::vector<Series> separatePasses(const Series& series) {
    if (!series.front().image().positionMm || series.front().file->isSegmentation) {
        return {series};
    }
    const Positions positions = positionsOf(series);
    const std::vector<Slab> slabs = findSlabs(series, positions);
    if (!wouldMix(slabs, series, positions)) {
        return {series};
    }
    std::vector<Series> passes;
    std::vector<double> endsMm;
    for (const Slab& slab : slabs) {
        const double stepMm = slab.positions.size() > 1 ? finestGapMm(slab.positions, positions)
                                                        : series.front().image().spacingMm.z.value_or(0);
        const auto continues = [&](double endMm) {
            return std::abs(positions.depthsMm[slab.first()] - endMm - stepMm) < 0.25 * stepMm;
        };
        const std::size_t pass = std::ranges::find_if(endsMm, continues) - endsMm.begin();
        passes.resize(std::max(passes.size(), pass + 1));
        endsMm.resize(passes.size());
        endsMm[pass] = positions.depthsMm[slab.last()];
        for (const std::size_t index : slab.images) {
            passes[pass].push_back(series[index]);
        }
    }
    std::ranges::stable_sort(passes, {}, [](const Series& pass) { return pass.front().image().order; });
    return passes;
}

} // namespace raysum::dicom
