#pragma once

#include "core/options/SourceOptions.h"
#include "core/volume/SliceObserver.h"
#include "core/work/Progress.h"
#include "io/reading/Hounsfield.h"
#include "io/reading/VolumeReader.h"
#include "io/reading/bytes/FileStamps.h"

namespace raysum {

/// The file's own indices behind some of a cropped and downsampled volume's.
constexpr IndexRange storedRange(const IndexRange& range, const IndexRange& crop, std::int64_t downsample) {
    return {crop.begin + range.begin * downsample, std::min(crop.begin + range.end * downsample, crop.end)};
}

/// One frame of a file, a folder or a phantom, opened once and then read in slabs along z. Sizes and slabs are those
/// after resampling, the crop and downsampling. Every Error names the source and the cause. For one thread at a time.
class VolumeSource {
public:
    /// Reads headers only, except that a phantom is made whole.
    VolumeSource(SourceOptions options, const Progress& progress);

    [[nodiscard]] Size3 size() const;
    [[nodiscard]] ValueType type() const;

    /// The version of its files that was opened. A read that would give anything of another one throws Error.
    [[nodiscard]] const FileStamps& stamps() const { return m_stamps; }

    /// Compressed files are fastest in rising order. Throws VolumeTooLarge if the slab does not fit in free memory.
    /// Where the file does not tell, `hounsfield` is judged from all slices read so far, without the crop.
    /// The observer is told of slices that are read whole and as they are stored.
    Volume read(IndexRange slices, const Progress& progress, const SliceObserver& observer = {});

    /// The same for a part of each slice.
    Volume readPart(const Box& part, const Progress& progress, const SliceObserver& observer = {});

private:
    [[noreturn]] void rethrowWithCause() const;
    void openFile(const Progress& progress);
    void openPhantom(const Progress& progress);
    void requireMemory(const Box& box) const;
    Volume readBox(const Box& box, const Progress& progress, const SliceObserver& observer);
    Volume readInPlace(IndexRange slices, const Progress& progress, const SliceObserver& observer);
    void readSlabs(IndexRange slices, const Progress& progress, const std::function<void(const Volume&)>& use);
    void applyOptions(Volume& volume) const;

    SourceOptions m_options;
    std::string m_name;
    std::optional<Volume> m_phantom;
    std::unique_ptr<VolumeReader> m_reader;
    FileStamps m_stamps;
    Box m_crop;
    HounsfieldEvidence m_evidence;
};

struct StampedVolume {
    Volume volume;
    FileStamps stamps;
};

/// Reads the whole of a source, and notes which version of its files that was.
StampedVolume loadStamped(const SourceOptions& options, const Progress& progress, const SliceObserver& observer = {});

} // namespace raysum
