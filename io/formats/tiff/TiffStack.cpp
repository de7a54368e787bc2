#include "io/formats/tiff/TiffStack.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/RowReader.h"
#include "io/formats/tiff/TiffPixels.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"
#include "io/support/samples/ContiguousReader.h"

#include <tbb/parallel_for.h>
#include <tiff.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace raysum::tiff {
namespace {

class StackReader final : public RowReader {
public:
    explicit StackReader(TiffStack stack) : RowReader(stack.header), m_stack(std::move(stack)) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        const std::int64_t bytes = header().bytesPerSlice();
        tbb::parallel_for(slices.begin, slices.end, [&](std::int64_t z) {
            readSlice(frame, z, std::span(voxels + (z - slices.begin) * bytes, bytes));
        });
    }

    std::optional<Size3> readUnit() override {
        if (m_stack.layout().samples > 1 || m_stack.layout().needsRendering()) {
            return std::nullopt;
        }
        const Plane& first = m_stack.planes.front();
        return Size3{header().size.x, rowsDecodedTogether(m_stack.files[first.file], first.page), 1};
    }

    void readRows(Frame frame, IndexRange rows, IndexRange slices, std::byte* voxels) override {
        const std::int64_t bytes = header().bytesPerSlice() / header().size.y * rows.count();
        tbb::parallel_for(slices.begin, slices.end, [&](std::int64_t z) {
            usePlane(planeOf(frame, z), [&](const Path& path, const Page& page) {
                decodeRows(path, page, rows, std::span(voxels + (z - slices.begin) * bytes, bytes));
            });
        });
    }

private:
    void readSlice(Frame frame, std::int64_t z, std::span<std::byte> voxels) const {
        if (m_stack.samplesAreSlices) {
            decode(m_stack.planes.front(), static_cast<int>(z), voxels);
            return;
        }
        decode(planeOf(frame, z), m_stack.isColor() ? frame.color : std::optional(frame.index % m_stack.channels()),
               voxels);
    }

    [[nodiscard]] const Plane& planeOf(Frame frame, std::int64_t z) const {
        const int channels = m_stack.channels();
        const std::int64_t inner = frame.index / channels % m_stack.innerFrames;
        const std::int64_t outer = frame.index / channels / m_stack.innerFrames;
        return m_stack.planes.at((outer * m_stack.slices + z) * m_stack.innerFrames + inner);
    }

    void decode(const Plane& plane, std::optional<int> sample, std::span<std::byte> voxels) const {
        usePlane(plane, [&](const Path& path, const Page& page) { decodePage(path, page, sample, voxels); });
    }

    void usePlane(const Plane& plane, const std::function<void(const Path&, const Page&)>& use) const {
        const Path& path = m_stack.files[plane.file];
        try {
            use(path, plane.page);
        } catch (const Error& error) {
            if (plane.file == 0) {
                throw;
            }
            throw Error(formatted("in {}, {}", nameOf(path), error.what()));
        }
    }

    TiffStack m_stack;
};

bool isDefaultResolution(double pixelsPerUnit, double unitMm) {
    const double perInch = pixelsPerUnit * 25.4 / unitMm;
    return pixelsPerUnit == 1 || std::ranges::any_of(std::array{72, 96, 144, 300},
                                                     [&](int usual) { return std::abs(perInch - usual) < 0.05; });
}

} // namespace

TiffStack plainStack(const Path& path, const std::vector<Page>& pages) {
    const bool onlyAuxiliary = std::ranges::all_of(pages, &Page::auxiliary);
    const auto counts = [&](const Page& page) { return onlyAuxiliary || !page.auxiliary; };
    std::map<PageLayout, double> pixels;
    for (const Page& page : pages) {
        pixels[page.layout] += counts(page) ? static_cast<double>(page.layout.width * page.layout.height) : 0;
    }
    const PageLayout chosen =
        std::ranges::max_element(pages, {}, [&](const Page& page) { return pixels[page.layout]; })->layout;

    TiffStack stack{.files = {path}};
    for (const Page& page : pages) {
        if (counts(page) && page.layout == chosen) {
            stack.planes.push_back({page});
        }
    }
    stack.slices = std::ssize(stack.planes);
    if (const std::int64_t others = std::ranges::count_if(pages, counts) - stack.slices; others > 0) {
        stack.header.warnings.push_back(formatted("left out {} of another size or type", counted(others, "page")));
    }
    return stack;
}

void requirePlanes(TiffStack& stack, std::int64_t count) {
    const Page first = stack.planes.front().page;
    const std::int64_t bytes = first.layout.byteCount();
    std::int64_t present = std::ssize(stack.planes);
    if (present == 1 && first.denseOffset) {
        present = (fileSize(stack.files.front()) - *first.denseOffset) / bytes;
    }
    if (present < count) {
        throw Error(formatted("it is truncated, or its description is wrong: {} are announced, but it has only {}",
                              counted(count, "image"), present));
    }
    for (std::int64_t index = std::ssize(stack.planes); index < count; ++index) {
        stack.planes.push_back({first});
        stack.planes.back().page.denseOffset = *first.denseOffset + index * bytes;
    }
}

bool takeChannelsAsSlices(TiffStack& stack, std::int64_t channels) {
    // ImageJ shows no more as a composite.
    constexpr std::int64_t mostChannels = 7;
    if (channels != std::ssize(stack.planes) || channels <= mostChannels) {
        return false;
    }
    stack.slices = channels;
    stack.innerFrames = 1;
    stack.frameDimensions.clear();
    stack.header.warnings.push_back(formatted("its {} channels of one slice each were taken as slices", channels));
    return true;
}

void applyResolution(const Tags& tags, TiffStack& stack) {
    if (!tags.unitMm || (isDefaultResolution(tags.resolution.x, *tags.unitMm) &&
                         isDefaultResolution(tags.resolution.y, *tags.unitMm))) {
        return;
    }
    for (const Axis axis : {Axis::X, Axis::Y}) {
        stack.header.spacingMm[axis] = knownSpacing(*tags.unitMm / tags.resolution[axis]);
    }
}

void setSpacing(TiffStack& stack, Axis axis, double step, const QString& unit) {
    stack.header.spacingMm[axis].reset();
    if (unit.trimmed().isEmpty() || unit.startsWith("pixel", Qt::CaseInsensitive) || !knownSpacing(step)) {
        return;
    }
    if (const std::optional<double> millimetres = millimetresPer(unit)) {
        stack.header.spacingMm[axis] = knownSpacing(step * *millimetres);
        return;
    }
    const std::string warning = formatted("a spacing is unknown, since {} is no known unit of length", quoted(unit));
    if (std::ranges::count(stack.header.warnings, warning) == 0) {
        stack.header.warnings.push_back(warning);
    }
}

std::unique_ptr<ImageReader> openStack(TiffStack stack) {
    const PageLayout& layout = stack.layout();
    ImageInfo& header = stack.header;
    sizeProduct(layout.byteCount(), stack.slices);
    header.files = stack.files;
    header.size = {layout.width, layout.height, stack.slices};
    header.type = layout.sampleType().voxelType();
    header.shownInverted = layout.photometric == PHOTOMETRIC_MINISWHITE;
    if (!stack.samplesAreSlices) {
        const std::int64_t frames = std::ssize(stack.planes) / stack.slices * stack.channels();
        header.frameCount = static_cast<int>(std::min<std::int64_t>(frames, std::numeric_limits<int>::max()));
        stack.frameDimensions.insert(stack.frameDimensions.begin(), {stack.channels(), true});
        setFrameDimensions(header, stack.frameDimensions);
        if (stack.isColor()) {
            header.hounsfield = false;
            markAsColor(header);
            // Where each channel is a colour picture, its luminance stands for it.
            header.frameAxes.isColor = header.frameAxes.channelCount == 1;
        }
    }
    if (layout.photometric == PHOTOMETRIC_PALETTE && !stack.paletteIsForDisplay) {
        header.warnings.emplace_back("its palette was not applied: the values are the indices");
    }
    const MissingValues missing = stack.missing;
    return withMissingAsNan(std::make_unique<StackReader>(std::move(stack)), missing);
}

} // namespace raysum::tiff
