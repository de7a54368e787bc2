#include "operations/layers/PickedLabels.h"

#include <algorithm>

namespace raysum {

Selection withPickedLabels(Selection selection, const Volume& labels, std::span<const std::int64_t> picked) {
    if (picked.empty()) {
        return selection;
    }
    std::vector<double> wanted(picked.begin(), picked.end());
    std::ranges::sort(wanted);
    Array mask(labels.voxels.shape(), ScalarType::UInt8);
    const std::span<std::uint8_t> selected = mask.as<std::uint8_t>();
    visitVoxelType(labels.type, [&]<typename T>(T) {
        // Labels come in long runs.
        T last{};
        std::uint8_t isWanted = std::ranges::binary_search(wanted, 0.0) ? 1 : 0;
        std::ranges::transform(labels.voxels.as<T>(), selected.begin(), [&](T label) {
            if (label != last) {
                last = label;
                isWanted = std::ranges::binary_search(wanted, static_cast<double>(label)) ? 1 : 0;
            }
            return isWanted;
        });
    });
    if (const Volume* other = selection.mask.get()) {
        visitVoxelType(other->type, [&]<typename T>(T) {
            const auto [slope, intercept] = other->rescale;
            std::ranges::transform(other->voxels.as<T>(), selected, selected.begin(), [=](T stored, std::uint8_t is) {
                return slope * stored + intercept > 0 ? is : std::uint8_t{0};
            });
        });
    }
    selection.mask = std::make_shared<const Volume>(mask, VolumeInfo{.geometry = labels.geometry, .name = labels.name});
    return selection;
}

Volume onlyPicked(const Volume& labels, std::span<const std::int64_t> picked) {
    if (picked.empty()) {
        return labels;
    }
    const std::shared_ptr<const Volume> mask = withPickedLabels({}, labels, picked).mask;
    Array kept(labels.voxels.shape(), labels.type);
    visitVoxelType(labels.type, [&]<typename T>(T) {
        std::ranges::transform(labels.voxels.as<T>(), mask->voxels.as<std::uint8_t>(), kept.as<T>().begin(),
                               [](T label, std::uint8_t isPicked) { return isPicked != 0 ? label : T{}; });
    });
    return Volume(kept, labels.info());
}

std::vector<Segment> onlyPicked(std::vector<Segment> segments, std::span<const std::int64_t> picked) {
    std::erase_if(segments,
                  [&](const Segment& each) { return !picked.empty() && std::ranges::count(picked, each.label) == 0; });
    return segments;
}

} // namespace raysum
