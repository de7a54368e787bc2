#include "io/LoadVolume.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "core/phantoms/Phantoms.h"
#include "io/formats/Format.h"
#include "io/reading/Hounsfield.h"
#include "io/reading/NamedErrors.h"
#include "io/reading/Regrid.h"
#include "io/reading/Wording.h"

#include <tbb/task_arena.h>

#include <algorithm>

namespace raysum {
namespace {

void readVoxels(VolumeReader& reader, int frame, Array& voxels, const Progress& progress) {
    // Small enough to cancel promptly, with a slice for every core that may decode one.
    constexpr std::int64_t chunkBytes = 16 << 20;
    const std::int64_t sliceBytes = reader.header().bytesPerSlice();
    const std::int64_t sliceCount = reader.header().size.z;
    const std::int64_t step = std::max<std::int64_t>(chunkBytes / sliceBytes, tbb::this_task_arena::max_concurrency());
    for (std::int64_t z = 0; z < sliceCount; z += step) {
        progress(static_cast<double>(z) / static_cast<double>(sliceCount));
        reader.readSlices(frame, {z, std::min(z + step, sliceCount)}, voxels.bytes() + z * sliceBytes);
    }
}

SlicePositionsMm slicePositions(const VolumeHeader& header) {
    SlicePositionsMm positions;
    for (std::int64_t z = 0; header.slicePositionMm && z < header.size.z; ++z) {
        positions.push_back(header.slicePositionMm(z));
    }
    return positions;
}

Volume readVolume(const SourceOptions& source, const Progress& progress) {
    constexpr double opened = 0.1;
    const auto reader = openReader(source, partOf(progress, {0, opened}));
    const VolumeHeader& header = reader->header();
    if (source.frame < 0 || source.frame >= header.frameCount) {
        throw UsageError(formatted("there is no --frame {}: it has {}, counted from 0", source.frame,
                                   counted(header.frameCount, "frame")));
    }
    Volume volume = emptyVolume(header, header.size);
    volume.name = nameOf(pathFromUtf8(source.path));

    const SlicePositionsMm positions = slicePositions(header);
    const std::optional<std::string> irregularity = describeIrregularity(positions, volume.spacingMm());
    const bool resample = irregularity && !source.asStored;
    const double read = resample ? 0.6 : 1;
    readVoxels(*reader, source.frame, volume.voxels, partOf(progress, {opened, read}));
    volume.hounsfield = header.hounsfield ? *header.hounsfield : looksLikeHounsfield(volume);
    if (resample) {
        volume = regrid(volume, positions, partOf(progress, {read, 1}));
    }
    if (irregularity) {
        volume.warnings.push_back(*irregularity + (resample ? "; they were resampled onto a regular grid"
                                                            : "; as stored, they do not show true shapes"));
    }
    return volume;
}

Volume readVolumeNamingErrors(const SourceOptions& source, const Progress& progress) {
    try {
        return readVolume(source, progress);
    } catch (...) {
        rethrowNaming(source.path);
    }
}

} // namespace

Volume loadVolume(const SourceOptions& source, const Progress& progress) {
    if (isPhantom(source.path) && (source.frame != 0 || source.series.value_or(0) != 0)) {
        throw UsageError(formatted("{} has no other --frame or --series than 0", source.path));
    }
    Volume volume =
        isPhantom(source.path) ? makePhantom(source.path, progress) : readVolumeNamingErrors(source, progress);
    if (source.spacingMm) {
        volume.statedSpacingMm = {source.spacingMm->x, source.spacingMm->y, source.spacingMm->z};
    }
    return volume;
}

std::vector<std::string> volumeFilePatterns() {
    std::vector<std::string> patterns;
    for (const Format& format : volumeFormats()) {
        patterns.insert(patterns.end(), format.filePatterns.begin(), format.filePatterns.end());
    }
    return patterns;
}

} // namespace raysum
