#pragma once

#include "core/compute/Progress.h"
#include "core/image/SliceReadyCallback.h"
#include "io/ImageReader.h"
#include "io/LoadReport.h"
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
    /// Reads headers only, except that a phantom is made whole, and a CT is read whole to remove its table.
    VolumeLoader(SourceSettings options, const Progress& progress);

    /// For a source that has been made in memory.
    VolumeLoader(SourceSettings options, const Volume& volume);

    /// Replaces those of the settings. Throws UsageError.
    void setCropAndDownsample(const std::optional<Box>& crop, int downsample);

    /// Goes on to the frame, channel and time of `source`, without reading a file's headers again. Throws UsageError.
    void setFrame(const SourceSettings& source, const Progress& progress);

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] Size3 size() const;
    [[nodiscard]] ScalarType type() const;

    /// Of the whole opened volume. Where the file does not tell, `hounsfield` is judged from the slices read so far, or
    /// from the middle one if there are none.
    [[nodiscard]] VolumeInfo info();

    /// Its `files` are the version that was opened. A read that would give anything of another one throws Error.
    [[nodiscard]] LoadReport report() const;

    /// Nothing if the whole volume fits in free memory, else the bytes that are free for slabs of it.
    [[nodiscard]] std::optional<std::int64_t> slabBudgetBytes() const;

    /// Compressed files are fastest in rising order. Throws VolumeTooLarge if the slab does not fit in free memory.
    /// Where the file does not tell, `hounsfield` is judged from all slices read so far, without the crop.
    /// The observer is told of slices that are read in place and as they are stored.
    Volume read(IndexRange slices, const Progress& progress, const SliceReadyCallback& observer = {});

    /// The same for a part of each slice.
    Volume readPart(const Box& part, const Progress& progress, const SliceReadyCallback& observer = {});

private:
    [[noreturn]] void rethrowWithCause() const;
    void openFile(const Progress& progress);
    void openPhantom(const Progress& progress);
    void openInMemory(const Volume& volume, ImageInfo header);
    void readWithoutTable(const Progress& progress);
    [[nodiscard]] ChunkedReader* chunkedReader() const;
    [[nodiscard]] Box partToRead(const Box& box) const;
    [[nodiscard]] std::int64_t slicesPerSlab(const Box& box) const;
    [[nodiscard]] bool isInMemory(const Box& box) const;
    [[nodiscard]] double resultBytes(const Box& box, std::int64_t downsample) const;
    [[nodiscard]] double freeBytesWhileReading(const Box& box) const;
    void requireMemory(const Box& box) const;
    [[nodiscard]] std::string adviceOnLevel(double mostBytes) const;
    Array readBox(const Box& box, const Progress& progress, const SliceReadyCallback& observer);
    Array readInPlace(const Box& box, const Progress& progress, const SliceReadyCallback& observer);
    void readSlabs(const Box& box, const Progress& progress, const std::function<void(const Volume&)>& use);
    void readSlab(const Box& slab, std::byte* voxels, const Progress& progress);
    [[nodiscard]] VolumeInfo infoSoFar() const;

    SourceSettings m_options;
    std::string m_name;
    std::optional<Volume> m_inMemory;
    std::unique_ptr<ImageReader> m_reader;
    Frame m_frame;
    FileChangeDetector m_files;
    Box m_crop;
    HounsfieldDetector m_hounsfieldDetector;
    std::optional<bool> m_middleSliceIsCt;
};

} // namespace raysum
