#include "io/formats/raster/SliceFolder.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/RowReader.h"
#include "io/formats/raster/FolderScan.h"
#include "io/formats/raster/RasterDecoder.h"
#include "io/formats/raster/SkyScanLog.h"
#include "io/formats/tiff/Tiff.h"
#include "io/support/FrameMetadata.h"
#include "io/support/MessageText.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace raysum::raster {
namespace {

std::string quotedName(const Path& path) {
    return quoted(QString::fromStdString(nameOf(path)));
}

[[noreturn]] void refuse(const Path& slice, std::string_view cause) {
    throw Error(formatted("in {}, {}", nameOf(slice), cause));
}

/// Keeps no file open. It keeps the headers of those whose rows are read, since each of those is read many times.
class FolderReader final : public RowReader {
public:
    FolderReader(ImageInfo header, const SliceKind& kind, Background background)
        : RowReader(std::move(header)), m_kind(kind), m_background(background) {}

    void readSlices(Frame frame, IndexRange slices, std::byte* voxels) override {
        tbb::parallel_for(slices.begin, slices.end, [&](std::int64_t z) {
            const Path& path = header().files.at(fileOf(frame, z));
            try {
                openSlice(path)->readSlices({frame.index % m_kind.frameCount, frame.color}, {0, 1},
                                            voxels + (z - slices.begin) * header().bytesPerSlice());
            } catch (const Error& error) {
                refuse(path, error.what());
            }
        });
    }

    std::optional<Size3> readUnit() override { return readUnitOf(*openSlice(header().files.front())); }

    void readRows(Frame frame, IndexRange rows, IndexRange slices, std::byte* voxels) override {
        const std::int64_t rowBytes = header().bytesPerSlice() / header().size.y;
        m_opened.resize(header().files.size());
        tbb::parallel_for(slices.begin, slices.end, [&](std::int64_t z) {
            const std::size_t file = fileOf(frame, z);
            try {
                rowReaderOf(file).readRows({frame.index % m_kind.frameCount}, rows, {0, 1},
                                           voxels + (z - slices.begin) * rows.count() * rowBytes);
            } catch (const Error& error) {
                refuse(header().files[file], error.what());
            }
        });
    }

private:
    [[nodiscard]] std::size_t fileOf(Frame frame, std::int64_t z) const {
        return frame.index / m_kind.frameCount * header().size.z + z;
    }

    RowReader& rowReaderOf(std::size_t file) {
        if (!m_opened.at(file)) {
            std::unique_ptr<ImageReader> slice = openSlice(header().files[file]);
            if (!readUnitOf(*slice)) {
                throw Error("the pixels are stored in another way than in the first slice");
            }
            m_opened[file] = std::move(slice);
        }
        return dynamic_cast<RowReader&>(*m_opened[file]);
    }

    [[nodiscard]] std::unique_ptr<ImageReader> openSlice(const Path& path) const {
        auto slice = openRaster(path, m_kind.tiff, m_background);
        if (kindOf(slice->header(), m_kind.tiff) != m_kind) {
            throw Error("it has changed since it was opened");
        }
        if (slice->header().rescale != header().rescale) {
            throw Error("the values are calibrated differently from the first slice");
        }
        return slice;
    }

    SliceKind m_kind;
    Background m_background;
    std::vector<std::unique_ptr<ImageReader>> m_opened;
};

Transparency measureSlices(const std::vector<Path>& slices, const Progress& progress) {
    constexpr std::size_t filesPerStep = 64;
    std::vector<Transparency> each(slices.size());
    for (std::size_t done = 0; done < slices.size(); done += filesPerStep) {
        progress(1);
        tbb::parallel_for(done, std::min(done + filesPerStep, slices.size()), [&](std::size_t index) {
            try {
                each[index] = measureTransparency(slices[index]);
            } catch (const Error& error) {
                refuse(slices[index], error.what());
            }
        });
    }
    return std::accumulate(each.begin(), each.end(), Transparency());
}

/// All slices lie on one background, or their values could not be compared.
std::unique_ptr<ImageReader> openSlices(ImageInfo header, const SliceKind& kind, const Progress& progress) {
    const Transparency transparency = kind.tiff ? Transparency() : measureSlices(header.files, progress);
    if (const std::optional<std::string> warning = transparency.warning()) {
        header.warnings.push_back(*warning);
    }
    return std::make_unique<FolderReader>(std::move(header), kind, transparency.background());
}

/// A file that is named like the slices but cannot be read would leave a gap in the stack.
void refuseDamaged(const std::vector<Entry>& entries, const std::vector<Entry>& slices) {
    const bool numbered =
        !slices.empty() && std::ranges::count(slices, slices.front().pattern, &Entry::pattern) == std::ssize(slices);
    for (const Entry& entry : entries) {
        if (!entry.kind && (numbered ? entry.pattern == slices.front().pattern : hasRasterName(entry.path))) {
            refuse(entry.path, entry.error);
        }
    }
}

void warnOfLeftOut(const std::vector<Entry>& entries, const std::vector<Entry>& slices, ImageInfo& header) {
    std::set<Path> taken;
    for (const Entry& slice : slices) {
        taken.insert(slice.path);
    }
    std::map<std::string_view, std::vector<Path>> byReason;
    for (const Entry& entry : entries) {
        if (!taken.contains(entry.path)) {
            byReason[entry.kind ? "of another size, type or name" : "without a readable image"].push_back(entry.path);
        }
    }
    for (const auto& [reason, paths] : byReason) {
        header.warnings.push_back(formatted("left out {} {}: {}{}", counted(std::ssize(paths), "file"), reason,
                                            quotedName(paths.front()), paths.size() > 1 ? " and more" : ""));
    }
}

/// The subfolders that hold more than `least` files named like images.
std::vector<Path> richerSubfolders(const Path& folder, std::int64_t least, const Progress& progress) {
    constexpr int deepest = 4;
    std::map<Path, std::int64_t> counts;
    for (const Path& file : visibleFiles(folder, deepest, progress)) {
        if (hasRasterName(file)) {
            ++counts[file.parent_path()];
        }
    }
    std::vector<Path> found;
    for (const auto& [path, count] : counts) {
        if (count > least) {
            found.push_back(path);
        }
    }
    return found;
}

/// The folder itself, unless it has just a few images, as previews are, and a subfolder has more.
Path folderWithSlices(const Path& folder, const Progress& progress) {
    constexpr std::int64_t mostPreviews = 9;
    const std::int64_t own = std::ranges::count_if(visibleFiles(folder), hasRasterName);
    const std::vector<Path> others =
        own > mostPreviews ? std::vector<Path>() : richerSubfolders(folder, std::max<std::int64_t>(own, 1), progress);
    if (others.size() > 1 && own < 2) {
        throw Error(formatted("it has images in {} folders, such as {} and {}; open one of them", others.size(),
                              quotedName(others[0]), quotedName(others[1])));
    }
    return others.size() == 1 ? others.front() : folder;
}

/// One file of an OME-TIFF image that is split over the folder's files.
std::optional<Path> findSet(const std::vector<Path>& files) {
    const auto first = std::ranges::find_if(files, [](const Path& path) {
        return hasRasterName(path) && QString::fromStdString(nameOf(path)).contains(".tif", Qt::CaseInsensitive);
    });
    try {
        return first != files.end() && tiff::isPartOfSet(*first) ? std::optional(*first) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt; // The folder scan finds out whether that matters.
    }
}

void refuseStacks(const std::vector<Entry>& entries, std::int64_t sliceCount) {
    for (const Entry& entry : entries) {
        if (entry.kind && entry.kind->size.z > 1 && sliceCount < 2) {
            throw FolderWithoutSlices(
                formatted("it holds whole stacks, such as {}; open the file itself", quotedName(entry.path)));
        }
    }
}

/// How many sets there are to choose from. They come first.
int countSets(const std::vector<SliceSet>& series) {
    const auto count = std::ranges::count_if(series, [](const SliceSet& set) { return set.files.size() > 1; });
    return static_cast<int>(series.empty() ? 0 : std::max<std::int64_t>(1, count));
}

ImageInfo headerOf(const SliceSet& set) {
    ImageInfo header = openRaster(set.files.front().path, set.files.front().kind->tiff)->header();
    header.size.z = set.depth;
    if (set.channelCount > 1) {
        const int ownChannels = header.frameAxes.isColor ? 1 : header.frameAxes.channelCount;
        header.frameAxes = {};
        setFrameDimensions(header, {{header.channelStep},
                                    {ownChannels, true},
                                    {header.frameCount / ownChannels / header.channelStep},
                                    {set.channelCount, true}});
    }
    header.frameCount *= static_cast<int>(std::ssize(set.files) / set.depth);
    header.files.resize(set.files.size());
    std::ranges::transform(set.files, header.files.begin(), &Entry::path);
    if (header.sinogram && set.files.size() > 1) {
        header.warnings.push_back(formatted("the angles, centre and pitch of {} are taken for all its sinograms",
                                            quotedName(set.files.front().path)));
    }
    if (set.afterGap) {
        header.warnings.push_back(
            formatted("slices may be missing: the numbers jump before {}", quotedName(*set.afterGap)));
    }
    return header;
}

} // namespace

std::vector<ListedSeries> listSliceSets(const Path& folder, const SourceSettings& options, const Progress& progress) {
    const std::vector<Path> files = visibleFiles(folderWithSlices(folder, progress));
    if (const std::optional<Path> omeFile = findSet(files)) {
        return tiff::listImages(*omeFile, options);
    }
    const std::vector<SliceSet> series = findSeries(scanFiles(files, progress));
    std::vector<ListedSeries> listed;
    for (const SliceSet& set : std::span(series).first(countSets(series))) {
        SourceSettings source = options;
        source.series = static_cast<int>(listed.size());
        const SliceKind kind = *set.files.front().kind;
        listed.push_back({source,
                          formatted("{} to {}", nameOf(set.files.front().path), nameOf(set.files.back().path)),
                          {kind.size.x, kind.size.y, set.depth},
                          [set, kind] { return openSlices(headerOf(set), kind, ignoreProgress); }});
    }
    return listed;
}

std::unique_ptr<ImageReader> openSliceFolder(const Path& folder, const SourceSettings& options,
                                             const Progress& progress) {
    const Path source = folderWithSlices(folder, progress);
    std::unique_ptr<ImageReader> reader = openSliceFiles(visibleFiles(source), options, progress);
    if (reader && source != folder) {
        reader->warn("opened the slices in the subfolder " + quotedName(source));
    }
    return reader;
}

std::unique_ptr<ImageReader> openSliceFiles(const std::vector<Path>& files, const SourceSettings& options,
                                            const Progress& progress) {
    if (const std::optional<Path> omeFile = findSet(files)) {
        return tiff::open(*omeFile, options, progress);
    }
    const std::vector<Entry> entries = scanFiles(files, progress);
    const std::vector<SliceSet> series = findSeries(entries);
    refuseStacks(entries, series.empty() ? 0 : std::ssize(series.front().files));
    if (series.empty()) {
        refuseDamaged(entries, {});
        return nullptr;
    }
    tiff::requireSeries(options.series, std::ssize(series));
    const SliceSet& set = series[options.series.value_or(0)];
    const std::vector<Entry>& slices = set.files;
    refuseDamaged(entries, slices);
    // A lone image among other files is a preview of something else.
    if (!options.series && slices.size() == 1 &&
        std::ranges::any_of(entries, [](const Entry& entry) { return !entry.kind; })) {
        return nullptr;
    }

    ImageInfo header = headerOf(set);
    header.seriesCount = countSets(series);
    if (!options.series && header.seriesCount > 1) {
        header.warnings.push_back(formatted("opened the largest set of slices; --series 1 opens {} from {} on",
                                            counted(std::ssize(series[1].files), "other"),
                                            quotedName(series[1].files.front().path)));
    }
    applySkyScanLog(files, slices.front().path, header);
    warnOfLeftOut(entries, slices, header);
    return openSlices(std::move(header), *slices.front().kind, progress);
}

} // namespace raysum::raster
