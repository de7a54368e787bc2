#include "io/formats/dicom/series/StackReader.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/dicom/image/Mosaic.h"
#include "io/formats/dicom/series/FrameMeaning.h"
#include "io/formats/dicom/series/SeriesValues.h"
#include "io/support/DirectionCosines.h"
#include "io/support/FrameMetadata.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace raysum::dicom {
namespace {

ImageInfo describeStack(const DicomStack& stack, std::vector<std::string> warnings) {
    const Slice& first = *std::ranges::find_if_not(stack.slices.front(), &Slice::isBlank);
    const PixelFormat& format = first.file->pixels.format;
    ImageInfo header{.size = {first.file->columns, first.file->rows, std::ssize(stack.slices)},
                     .frameCount = static_cast<int>(stack.slices.front().size()),
                     .spacingMm = first.image().spacingMm,
                     .shownInverted = format.photometric == "MONOCHROME1",
                     .warnings = std::move(warnings)};
    const DicomImage& image = first.image();
    if (image.positionMm && image.axes && (!stack.positionsMm.empty() || header.size.z == 1)) {
        setPosition(header, *image.positionMm, *image.axes);
    }
    // Without positions, nothing tells which way the stack runs through the patient.
    if (const std::vector<Vec3>& positions = stack.positionsMm; !positions.empty()) {
        header.relatesToPatient = true;
        setRowShear(header, image.shearCosine);
        if (positions.size() > 1) {
            header.spacingMm.z = (positions.back().z - positions.front().z) / static_cast<double>(positions.size() - 1);
            header.slicePositionMm = [positions](std::int64_t slice) { return positions[slice]; };
        }
    }
    header.warnings.insert(header.warnings.end(), stack.warnings.begin(), stack.warnings.end());
    header.warnings.insert(header.warnings.end(), first.file->warnings.begin(), first.file->warnings.end());
    describeFrames(stack, header);
    if (format.isColor()) {
        markAsColor(header);
    }
    return header;
}

[[noreturn]] void blame(const Slice& slice, std::string_view cause) {
    throw Error(formatted("in {}, {}", nameOf(slice.file->pixels.path), cause));
}

class StackReader final : public ImageReader {
public:
    StackReader(ImageInfo header, DicomStack stack, const SeriesValues& values)
        : ImageReader(std::move(header)), m_stack(std::move(stack)), m_values(values) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        const std::int64_t sliceBytes = header().bytesPerSlice();
        Mosaics mosaics;
        for (std::int64_t z = slices.begin; z < slices.end; ++z) {
            const Slice& slice = m_stack.slices[z][frame.index];
            if (!slice.isBlank() && slice.file->isMosaic && !mosaics.contains(slice.file)) {
                const PixelFormat& format = slice.file->pixels.format;
                Array& whole = mosaics[slice.file] = Array({format.rows, format.columns}, storedType(slice));
                decode({slice.file, 0}, frame.color, {whole.bytes(), whole.byteCount()});
            }
        }
        tbb::parallel_for(slices.begin, slices.end, [&](std::int64_t z) {
            readSlice(m_stack.slices[z][frame.index], frame.color, mosaics,
                      std::span(voxels + (z - slices.begin) * sliceBytes, sliceBytes));
        });
    }

private:
    /// Each decoded once for all its tiles.
    using Mosaics = std::map<SharedFile, Array>;

    static void decode(const Slice& slice, std::optional<int> color, std::span<std::byte> stored) {
        try {
            decodeImage(slice.file->pixels, slice.index, color, stored);
        } catch (const Error& error) {
            blame(slice, error.what());
        }
    }

    static void readStored(const Slice& slice, std::optional<int> color, const Mosaics& mosaics,
                           std::span<std::byte> stored) {
        if (slice.file->isMosaic) {
            const Array& whole = mosaics.at(slice.file);
            copyTile(*slice.file, slice.index, {whole.bytes(), whole.byteCount()}, stored);
        } else {
            decode(slice, color, stored);
        }
    }

    void readSlice(const Slice& slice, std::optional<int> color, const Mosaics& mosaics,
                   std::span<std::byte> voxels) const {
        if (slice.isBlank()) {
            std::ranges::fill(voxels, std::byte{0});
        } else if (m_values.convertsEachSlice()) {
            Array stored({header().size.y, header().size.x}, storedType(slice));
            readStored(slice, color, mosaics, {stored.bytes(), stored.byteCount()});
            m_values.convert(slice, stored, voxels.data());
        } else {
            readStored(slice, color, mosaics, voxels);
        }
    }

    DicomStack m_stack;
    SeriesValues m_values;
};

} // namespace

std::unique_ptr<ImageReader> openSeries(const Series& series, int seriesCount, std::vector<std::string> warnings) {
    for (const Slice& slice : series) {
        if (slice.file->error) {
            blame(slice, *slice.file->error);
        }
    }
    DicomStack stack = stackSeries(series);
    ImageInfo header = describeStack(stack, std::move(warnings));
    header.seriesCount = seriesCount;
    for (const Slice& slice : series) {
        header.files.push_back(slice.file->pixels.path);
    }
    const SeriesValues values(series);
    values.describe(series, header);
    return std::make_unique<StackReader>(std::move(header), std::move(stack), values);
}

} // namespace raysum::dicom
