#include "io/SeriesList.h"

#include "core/Error.h"
#include "core/image/Downsample.h"
#include "core/phantoms/Phantoms.h"
#include "io/FormatRegistry.h"
#include "io/support/ErrorContext.h"

#include <algorithm>

namespace raysum {
namespace {

std::optional<Volume> thumbnailOf(const ListedSeries& series) {
    constexpr std::int64_t widest = 256;
    try {
        const auto reader = series.open();
        const Size3 size = reader->header().size;
        Volume slice = emptyVolume(reader->header(), {size.x, size.y, 1});
        reader->readSlices({}, {size.z / 2, size.z / 2 + 1}, slice.voxels.bytes());
        const std::int64_t block = ceilDivide(std::max(size.x, size.y), widest);
        return block > 1 ? downsample(slice, {block, block, 1}, ignoreProgress) : slice;
    } catch (const Error&) {
        return std::nullopt;
    }
}

} // namespace

std::vector<SeriesInfo> listSeries(const SourceSettings& source, const Progress& progress) {
    if (isPhantom(source.path)) {
        return {};
    }
    try {
        constexpr double listed = 0.5;
        const std::vector<ListedSeries> found = findAllSeries(source, partOf(progress, {0, listed}));
        std::vector<SeriesInfo> infos;
        for (const ListedSeries& series : found) {
            partOf(progress, {listed, 1})(static_cast<double>(infos.size()) / static_cast<double>(found.size()));
            infos.push_back({series.source, series.description, series.size, thumbnailOf(series)});
        }
        return infos;
    } catch (...) {
        rethrowWithContext(source.path);
    }
}

} // namespace raysum
