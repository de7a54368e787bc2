#pragma once

#include "core/compute/Progress.h"
#include "core/image/SliceReadyCallback.h"
#include "io/ImageReader.h"
#include "io/SourceSettings.h"
#include "io/support/HounsfieldDetector.h"
#include "io/support/bytes/FileChangeDetector.h"

namespace raysum {

/// The file's own indices behind some of a cropped and downsampled volume's.
constexpr IndexRange storedRange(const IndexRange& range, const IndexRange& crop, std::int64_t downsample) {
    return {crop.begin + range.begin * downsample, std::min(crop.begin + range.end * downsample, crop.end)};
}

/// One frame of a file, a folder or a phantom, opened once and then read in slabs along z. Sizes and slabs are those
/// after resampling, the crop and downsampling. Every Error names the source and the cause. For one thread at a time.
class VolumeLoader {
public:
    /// Reads headers only, except that a phantom is made whole.
    VolumeLoader(SourceSettings options, const Progress& progress);

    [[nodiscard]] Size3 size() const;
    [[nodiscard]] ScalarType type() const;

    /// The version of its files that was opened. A read that would give anything of another one throws Error.
    [[nodiscard]] const FileChangeDetector& stamps() const { return m_stamps; }

    /// Compressed files are fastest in rising order. Throws VolumeTooLarge if the slab does not fit in free memory.
    /// Where the file does not tell, `hounsfield` is judged from all slices read so far, without the crop.
    /// The observer is told of slices that are read whole and as they are stored.
    Volume read(IndexRange slices, const Progress& progress, const SliceReadyCallback& observer = {});

    /// The same for a part of each slice.
    Volume readPart(const Box& part, const Progress& progress, const SliceReadyCallback& observer = {});

private:
    [[noreturn]] void rethrowWithCause() const;
    void openFile(const Progress& progress);
    void openPhantom(const Progress& progress);
    void requireMemory(const Box& box) const;
    Volume readBox(const Box& box, const Progress& progress, const SliceReadyCallback& observer);
    Volume readInPlace(IndexRange slices, const Progress& progress, const SliceReadyCallback& observer);
    void readSlabs(IndexRange slices, const Progress& progress, const std::function<void(const Volume&)>& use);
    void applyOptions(Volume& volume) const;

    SourceSettings m_options;
    std::string m_name;
    std::optional<Volume> m_phantom;
    std::unique_ptr<ImageReader> m_reader;
    FileChangeDetector m_stamps;
    Box m_crop;
    HounsfieldDetector m_hounsfieldDetector;
};

struct StampedVolume {
    Volume volume;
    FileChangeDetector stamps;
};

/// Reads the whole of a source, and notes which version of its files that was.
StampedVolume loadStamped(const SourceSettings& options, const Progress& progress,
                          const SliceReadyCallback& observer = {});

} // namespace raysum
