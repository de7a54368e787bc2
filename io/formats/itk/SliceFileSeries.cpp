// The GE or Siemens files of a folder, sorted into series and stacked by their positions.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/itk/SliceFile.h"
#include "io/formats/tiff/Tiff.h"
#include "io/support/DirectionCosines.h"
#include "io/support/MessageText.h"
#include "io/support/samples/ContiguousReader.h"

#include <algorithm>

namespace raysum {
namespace {

using SliceFiles = std::vector<SliceFile>;

bool belongTogether(const SliceFile& a, const SliceFile& b) {
    const auto keyOf = [](const SliceFile& file) {
        const ItkSliceHeader& header = file.header;
        return std::tuple(file.format, header.study, header.series, header.columns, header.rows,
                          knownSpacing(header.voxelMm.x), knownSpacing(header.voxelMm.y), file.intercept, file.placed);
    };
    constexpr double rounding = 1e-3;
    return keyOf(a) == keyOf(b) && length(a.axes.x - b.axes.x) < rounding && length(a.axes.y - b.axes.y) < rounding;
}

struct SliceFileScan {
    std::vector<SliceFiles> series; ///< The largest first.
    std::vector<std::string> faults;
};

SliceFileScan scanSliceFiles(const std::vector<Path>& paths, const Progress& progress) {
    SliceFileScan scan;
    for (const Path& path : paths) {
        progress(0);
        bool recognised = false;
        try {
            recognised = sliceFileFormat(readFilePrefix(path, 5000)).has_value();
            if (const std::optional<SliceFile> file = recognised ? readSliceFile(path) : std::nullopt) {
                const auto found = std::ranges::find_if(
                    scan.series, [&](const SliceFiles& files) { return belongTogether(files.front(), *file); });
                (found == scan.series.end() ? scan.series.emplace_back() : *found).push_back(*file);
            }
        } catch (const Error& error) {
            if (recognised) {
                requireOnDisk(path);
                scan.faults.push_back(formatted("in {}, {}", nameOf(path), error.what()));
            }
        }
    }
    std::ranges::stable_sort(scan.series, std::greater(), &SliceFiles::size);
    return scan;
}

/// The files at each position along the normal, by echo and number.
std::vector<SliceFiles> byPosition(SliceFiles files) {
    constexpr double roundingMm = 0.01;
    const auto depthMm = [normal = files.front().axes.z](const SliceFile& file) { return dot(file.centerMm, normal); };
    std::ranges::stable_sort(files, {}, depthMm);
    std::vector<SliceFiles> positions;
    for (const SliceFile& file : files) {
        if (positions.empty() || depthMm(file) - depthMm(positions.back().front()) > roundingMm) {
            positions.emplace_back();
        }
        positions.back().push_back(file);
    }
    for (SliceFiles& images : positions) {
        if (images.size() != positions.front().size()) {
            throw Error("its series is incomplete: some positions have more images than others");
        }
        std::ranges::stable_sort(images, {},
                                 [](const SliceFile& file) { return std::pair(file.header.echo, file.header.number); });
    }
    return positions;
}

ImageInfo describeSliceFiles(const std::vector<SliceFiles>& positions) {
    const SliceFile& first = positions.front().front();
    const ItkSliceHeader& stated = first.header;
    ImageInfo header{
        .size = {stated.columns, stated.rows, std::ssize(positions)},
        .rescale = {1, first.intercept},
        .spacingMm = {knownSpacing(stated.voxelMm.x), knownSpacing(stated.voxelMm.y), knownSpacing(stated.voxelMm.z)}};
    // Without its usual intercept, a CT may have either scale.
    header.hounsfield = stated.isCt && first.intercept == 0 ? std::nullopt : std::optional(stated.isCt);
    if (first.placed) {
        const auto half = [&](Axis axis) {
            return 0.5 * static_cast<double>(header.size[axis] - 1) * stated.voxelMm[axis] * first.axes[axis];
        };
        setAxisDirections(header, first.axes, first.centerMm - half(Axis::X) - half(Axis::Y), true);
    }
    if (positions.size() > 1) {
        std::vector<Vec3> offsetsMm(positions.size());
        std::ranges::transform(positions, offsetsMm.begin(), [&](const SliceFiles& images) {
            return inFrame(first.axes, images.front().centerMm - first.centerMm);
        });
        header.spacingMm.z = offsetsMm.back().z / static_cast<double>(positions.size() - 1);
        header.slicePositionMm = [offsetsMm](std::int64_t slice) { return offsetsMm[slice]; };
    }
    if (std::ranges::adjacent_find(positions.front(), {}, [](const SliceFile& file) { return file.header.echo; }) !=
        positions.front().end()) {
        header.warnings.emplace_back("its images of one echo at one position were dealt into frames by their numbers");
    }
    if (first.format == ItkFormat::SiemensVision && stated.columns >= 2 * stated.acquiredColumns) {
        header.warnings.emplace_back("its images are larger than their acquisition matrix; if they are mosaics, the "
                                     "tiles were not unpacked, and the spacing is wrong");
    }
    return header;
}

std::unique_ptr<ImageReader> stackSliceFiles(const SliceFileScan& scan, const SliceFiles& files, int seriesCount) {
    const std::vector<SliceFiles> positions = byPosition(files);
    ImageInfo header = describeSliceFiles(positions);
    header.seriesCount = seriesCount;
    if (!scan.faults.empty()) {
        header.warnings.push_back(formatted("left out {} that cannot be read: {}",
                                            counted(std::ssize(scan.faults), "file"), scan.faults.front()));
    }
    ContiguousLayout layout{.sample = {SampleType::Kind::Signed, 2},
                            .order = std::endian::big,
                            .innerFrames = std::ssize(positions.front())};
    for (const SliceFiles& images : positions) {
        for (const SliceFile& file : images) {
            layout.files.push_back({file.path, file.pixelOffset});
        }
    }
    return openContiguous(std::move(header), std::move(layout));
}

/// With the other files of its series in its folder.
std::unique_ptr<ImageReader> openSliceFile(const Path& path, const SourceSettings& options, const Progress& progress) {
    tiff::requireSeries(options.series, 1);
    const std::optional<SliceFile> own = readSliceFile(path);
    if (!own) {
        throw Error("it has changed since it was opened");
    }
    const SliceFileScan scan = scanSliceFiles(visibleFiles(absolute(path).parent_path()), progress);
    const auto found =
        std::ranges::find_if(scan.series, [&](const SliceFiles& files) { return belongTogether(files.front(), *own); });
    return stackSliceFiles(scan, found == scan.series.end() ? SliceFiles{*own} : *found, 1);
}

std::unique_ptr<ImageReader> openSliceFileFolder(const Path& folder, const SourceSettings& options,
                                                 const Progress& progress) {
    const SliceFileScan scan = scanSliceFiles(visibleFiles(folder), progress);
    if (scan.series.empty()) {
        return scan.faults.empty() ? nullptr : throw Error(scan.faults.front());
    }
    tiff::requireSeries(options.series, std::ssize(scan.series));
    const int count = static_cast<int>(scan.series.size());
    auto reader = stackSliceFiles(scan, scan.series.at(options.series.value_or(0)), count);
    if (!options.series && count > 1) {
        reader->warn(formatted("the largest of its {} series was opened; --series picks another", count));
    }
    return reader;
}

} // namespace

Format geAndSiemensFormat() {
    return {"GE and Siemens",
            {"*.MR", "*.CT", "I.[0-9]*"},
            [](const FilePrefix& start) { return sliceFileFormat(start).has_value(); },
            openSliceFile,
            openSliceFileFolder};
}

} // namespace raysum
