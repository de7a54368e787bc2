#include "ui/model/LayerFiles.h"

#include "core/Error.h"
#include "io/VolumeLoader.h"

#include <cmath>

namespace raysum {
namespace {

/// Counts how often a voxel that is not 0 has the value of the one before it.
class RunCounter {
public:
    void add(const Volume& slice) {
        visitVoxelType(slice.type, [&]<typename T>(T) {
            double before = 0;
            for (const T stored : slice.voxels.as<T>()) {
                const double value = slice.rescale.slope * stored + slice.rescale.intercept;
                m_areLabels = m_areLabels && value >= 0 && value == std::floor(value);
                m_filledCount += value != 0 ? 1 : 0;
                m_repeatCount += value != 0 && value == before ? 1 : 0;
                before = value;
            }
        });
    }

    /// Slices with nothing in them have missed a small segment: a measured image has noise.
    [[nodiscard]] bool showsLabels() const { return m_areLabels && 2 * m_repeatCount >= m_filledCount; }

private:
    bool m_areLabels = true;
    std::int64_t m_filledCount = 0;
    std::int64_t m_repeatCount = 0;
};

} // namespace

LayerFile inspectLayerFile(const std::string& path, const Progress& progress) {
    constexpr std::int64_t mostSlices = 9;
    try {
        VolumeLoader loader({.path = path}, partOf(progress, {0, 0.5}));
        const std::int64_t count = std::min(loader.size().z, mostSlices);
        RunCounter runs;
        for (std::int64_t index = 0; index < count; ++index) {
            const std::int64_t z = (2 * index + 1) * loader.size().z / (2 * count);
            const double done = 0.5 + 0.5 * static_cast<double>(index) / static_cast<double>(count);
            runs.add(loader.read({z, z + 1}, partOf(progress, {done, done})));
        }
        return {path, runs.showsLabels(), loader.info().hounsfield, elementCount(shapeOf(loader.size()))};
    } catch (const Error&) {
        return {path};
    }
}

ViewerState stateOfFiles(std::vector<LayerFile> files) {
    const auto base = std::ranges::max_element(files, {}, [](const LayerFile& file) {
        return std::tuple(file.voxelCount > 0, !file.isLabelMap, file.isCt, file.voxelCount);
    });
    ViewerState state{.source = {.path = base->path}};
    files.erase(base);
    for (const LayerFile& file : files) {
        if (file.isLabelMap && state.layers.labels.path.empty()) {
            state.layers.labels.path = file.path;
        } else {
            state.layers.overlays.push_back({file.path});
        }
    }
    return state;
}

} // namespace raysum
