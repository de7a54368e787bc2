#pragma once

#include "io/ImageReader.h"
#include "io/SourceSettings.h"
#include "io/support/bytes/FileChangeDetector.h"

namespace raysum::scans {

/// Values in memory whose neighbours along each axis lie `strides` values apart.
struct Strided {
    std::byte* first = nullptr;
    Size3 strides;
    ScalarType type = ScalarType::UInt8;

    [[nodiscard]] Strided from(const Size3& index) const {
        const std::int64_t offset = index.x * strides.x + index.y * strides.y + index.z * strides.z;
        return {first + offset * static_cast<std::int64_t>(bytesPerValue(type)), strides, type};
    }
};

/// On all cores.
void copyValues(const Strided& source, const Strided& target, const Size3& size);

/// One frame of a source as it is stored, of which any box can be read into any layout. Unlike a VolumeLoader it
/// reads only the box's rows where the format can, and never resamples. Every Error names the source and the cause.
class ImageStack {
public:
    /// `open` stands in for openReader().
    ImageStack(const SourceSettings& source, const std::function<std::unique_ptr<ImageReader>()>& open);
    ImageStack(const SourceSettings& source, const Progress& progress);

    [[nodiscard]] const std::string& path() const { return m_path; }
    [[nodiscard]] const ImageInfo& header() const { return m_header; }

    /// A smaller box than this costs as much to read.
    [[nodiscard]] Size3 readUnit() const { return m_rowUnit.value_or(m_header.size); }

    void read(const Box& box, const Strided& target, const Progress& progress);

private:
    void selectFrames(const SourceSettings& source);
    [[nodiscard]] Box partToRead(const Box& box) const;
    [[nodiscard]] std::int64_t slicesPerSlab(const Box& part) const;
    void readSlabs(const Box& box, const Strided& target, const Progress& progress);
    void readSlab(const Box& slab, bool continues, std::byte* voxels);

    std::string m_path;
    FileChangeDetector m_files;
    std::unique_ptr<ImageReader> m_reader;
    ImageInfo m_header;
    std::vector<Frame> m_frames; ///< Several if the time points of a single slice stand for slices.
    std::optional<Size3> m_rowUnit;
};

} // namespace raysum::scans
