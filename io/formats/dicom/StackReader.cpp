#include "io/formats/dicom/StackReader.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/DirectionCosines.h"

#include <QStringList>

#include <tbb/parallel_for.h>

#include <algorithm>

namespace raysum::dicom {
namespace {

ScalarType storedType(const Slice& slice) {
    return slice.file->pixels.format.sample.voxelType();
}

bool sharesOneScale(const Series& series) {
    return std::ranges::all_of(series, [&](const Slice& slice) {
        return slice.image().rescale == series.front().image().rescale &&
               storedType(slice) == storedType(series.front());
    });
}

/// The narrowest type that holds the real values of slices with different scales.
ScalarType realType(const Series& series) {
    const bool wide = std::ranges::any_of(series, [](const Slice& slice) {
        return storedType(slice) != ScalarType::Float32 && bytesPerValue(storedType(slice)) > 2;
    });
    return wide ? ScalarType::Float64 : ScalarType::Float32;
}

template <typename Real>
void applyRescale(const Array& stored, Rescale rescale, std::byte* voxels) {
    visitVoxelType(stored.type(), [&]<typename T>(T) {
        std::ranges::transform(stored.as<T>(), reinterpret_cast<Real*>(voxels), [rescale](T value) {
            return static_cast<Real>(rescale.slope * value + rescale.intercept);
        });
    });
}

std::optional<bool> statedHounsfield(const Slice& slice) {
    if (slice.image().statesHounsfield) {
        return true;
    }
    const bool mayBeCt = QStringList{"CT", "OT", "SC", ""}.contains(slice.file->modality);
    return mayBeCt ? std::nullopt : std::optional(false);
}

ImageInfo describeStack(const DicomStack& stack, std::vector<std::string> warnings) {
    const Slice& first = *std::ranges::find_if_not(stack.slices.front(), &Slice::isBlank);
    const PixelFormat& format = first.file->pixels.format;
    ImageInfo header{.size = {format.columns, format.rows, std::ssize(stack.slices)},
                     .type = storedType(first),
                     .frameCount = static_cast<int>(stack.slices.front().size()),
                     .rescale = first.image().rescale,
                     .spacingMm = first.image().spacingMm,
                     .hounsfield = statedHounsfield(first),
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
    if (format.isColor()) {
        header.warnings.emplace_back(luminanceNote);
    }
    return header;
}

[[noreturn]] void blame(const Slice& slice, std::string_view cause) {
    throw Error(formatted("in {}, {}", nameOf(slice.file->pixels.path), cause));
}

class StackReader final : public ImageReader {
public:
    StackReader(ImageInfo header, DicomStack stack, bool rescaleEach)
        : ImageReader(std::move(header)), m_stack(std::move(stack)), m_rescaleEach(rescaleEach) {}

    void readSlices(int frame, IndexRange slices, std::byte* voxels) override {
        const std::int64_t sliceBytes = header().bytesPerSlice();
        tbb::parallel_for(slices.begin, slices.end, [&](std::int64_t z) {
            const Slice& slice = m_stack.slices[z][frame];
            try {
                readSlice(slice, std::span(voxels + (z - slices.begin) * sliceBytes, sliceBytes));
            } catch (const Error& error) {
                blame(slice, error.what());
            }
        });
    }

private:
    void readSlice(const Slice& slice, std::span<std::byte> voxels) const {
        if (slice.isBlank()) {
            std::ranges::fill(voxels, std::byte{0});
            return;
        }
        if (!m_rescaleEach) {
            decodeImage(slice.file->pixels, slice.index, voxels);
            return;
        }
        Array stored({header().size.y, header().size.x}, storedType(slice));
        decodeImage(slice.file->pixels, slice.index, {stored.bytes(), stored.byteCount()});
        const auto apply = header().type == ScalarType::Float64 ? applyRescale<double> : applyRescale<float>;
        apply(stored, slice.image().rescale, voxels.data());
    }

    DicomStack m_stack;
    bool m_rescaleEach;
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
    const bool rescaleEach = !sharesOneScale(series);
    if (rescaleEach) {
        header.type = realType(series);
        header.rescale = {};
    }
    return std::make_unique<StackReader>(std::move(header), std::move(stack), rescaleEach);
}

} // namespace raysum::dicom
