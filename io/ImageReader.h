#pragma once

#include "core/compute/Progress.h"
#include "core/image/Volume.h"
#include "io/FrameAxes.h"
#include "io/SinogramMetadata.h"

#include <filesystem>
#include <functional>

namespace raysum {

/// What a source says about its volume, known before any voxel is read.
struct ImageInfo {
    Size3 size;
    ScalarType type = ScalarType::UInt8; ///< Of the voxels that the reader delivers.
    int frameCount = 1;
    FrameAxes frameAxes; ///< What the file states; frameAxesOf() adds the rest, and the number of time points.
    int channelStep = 1; ///< How many frames apart the channels of a time point lie.
    std::optional<double> timeStepS; ///< For a file that does not list its times.
    std::vector<StoredSegment> segments;
    int seriesCount = 1; ///< How many series or datasets the source holds.
    Rescale rescale;
    std::optional<Interval> padding;          ///< As in VolumeInfo, among the values that the reader delivers.
    PerAxis<std::optional<double>> spacingMm; ///< For z, the mean gap along the slices' normal.

    // See DirectionCosines.h for the functions that set these.
    std::optional<Vec3> originMm; ///< The centre of the first voxel.
    Orientation direction = identityOrientation;
    bool relatesToPatient = false;

    /// Where a slice lies: along its rows, along its columns, and along its normal, which rises with the index.
    /// Empty where the format cannot express anything but a regular grid.
    std::function<Vec3(std::int64_t slice)> slicePositionMm;
    double rowShiftMm = 0; ///< In sheared slices: how much further along x each row starts than the one before.

    std::optional<bool> hounsfield; ///< None where the file does not tell.
    bool shownInverted = false;
    std::optional<SinogramMetadata> sinogram;
    std::vector<std::string> warnings;

    /// Those with its voxels, at least where they are not the source itself. A folder stands for all that is in it.
    std::vector<std::filesystem::path> files;
    std::int64_t slicesPerRead = 1; ///< Reading fewer at a time unpacks the same data again.

    /// The grids of a pyramid, finest first; empty for other sources. They share one space even where the spacing is
    /// unknown, since they then keep the file's own numbers.
    std::vector<ImageGeometry> levels;

    [[nodiscard]] ImageGeometry geometry() const;

    [[nodiscard]] std::int64_t bytesPerSlice() const {
        return size.x * size.y * static_cast<std::int64_t>(bytesPerValue(type));
    }
};

/// What the header says, with room for `size` voxels, whose values are undefined.
Volume emptyVolume(const ImageInfo& header, const Size3& size);

/// What a reader is asked for.
struct Frame {
    int index = 0;
    std::optional<int> color; ///< Red, green or blue of a colour file, from 0; none for luminance.

    bool operator==(const Frame&) const = default;
};

/// An opened source. Its errors name the cause only: loadVolume() adds the source's name.
class ImageReader {
public:
    explicit ImageReader(ImageInfo header) : m_header(std::move(header)) {}
    virtual ~ImageReader() = default;
    ImageReader(const ImageReader&) = delete;
    ImageReader& operator=(const ImageReader&) = delete;

    [[nodiscard]] const ImageInfo& header() const { return m_header; }

    void warn(std::string warning) { m_header.warnings.push_back(std::move(warning)); }

    /// Fills `voxels` with whole slices, in this machine's byte order. Compressed files are fastest in rising order.
    virtual void readSlices(Frame frame, IndexRange slices, std::byte* voxels) = 0;

private:
    ImageInfo m_header;
};

/// A source in chunks, of which a box needs only some. A layer of them is `slicesPerRead` thick.
class ChunkedReader : public ImageReader {
public:
    using ImageReader::ImageReader;

    struct Request {
        Frame frame;
        Box box;
        bool continues = false; ///< The slices after the box come next, so the chunks that it cuts are worth keeping.
    };

    /// Fills `voxels` with the box, in this machine's byte order.
    virtual void readBox(const Request& request, std::byte* voxels, const Progress& progress) = 0;

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) final;
};

} // namespace raysum
