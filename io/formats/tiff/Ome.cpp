#include "core/Error.h"
#include "core/Format.h"
#include "io/formats/tiff/Descriptions.h"
#include "io/formats/tiff/OmeXml.h"
#include "io/formats/tiff/Tiff.h"
#include "io/support/MessageText.h"
#include "io/support/TextHeader.h"
#include "io/support/samples/ContiguousReader.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace raysum::tiff {
namespace {

Path sibling(const Path& path, const QString& name) {
    const std::optional<Path> found = findBeside(path, QString(name).replace('\\', '/').section('/', -1));
    if (!found) {
        throw Error(formatted("it belongs with the file {}, which is not in its folder", quoted(name)));
    }
    return *found;
}

std::size_t countFileNames(const OmeDocument& document) {
    std::set<QString> names;
    for (const OmeImage& image : document.images) {
        for (const OmeRun& run : image.runs) {
            names.insert(run.fileName);
        }
    }
    return names.size();
}

/// The files that a description names. The first is the one that was opened.
class FileSet {
public:
    FileSet(const Path& path, const OmeDocument& document, const Progress& progress)
        : m_ownId(document.fileId), m_alone(countFileNames(document) <= 1), m_progress(progress), m_paths{path},
          m_pages{scanPages(path, progress)} {}

    /// The opened file is known by its identifier, or by being the only one, since it may have been renamed.
    std::size_t indexOf(const OmeRun& run) {
        if (m_alone || run.fileName.isEmpty() || (!m_ownId.isEmpty() && run.fileId == m_ownId)) {
            return 0;
        }
        const auto [entry, isNew] = m_indices.try_emplace(run.fileName, m_paths.size());
        if (isNew) {
            m_progress(0);
            m_paths.push_back(sibling(m_paths.front(), run.fileName));
            try {
                m_pages.push_back(scanPages(m_paths.back(), m_progress));
            } catch (const Error& error) {
                throw Error(formatted("in {}, {}", nameOf(m_paths.back()), error.what()));
            }
        }
        return entry->second;
    }

    [[nodiscard]] const std::vector<Page>& pages(std::size_t file) const { return m_pages[file]; }
    [[nodiscard]] const std::vector<Path>& paths() const { return m_paths; }

private:
    QString m_ownId;
    bool m_alone;
    const Progress& m_progress;
    std::vector<Path> m_paths;
    std::vector<std::vector<Page>> m_pages;
    std::map<QString, std::size_t> m_indices;
};

OmeDocument readDocument(const Path& path, const QString& description) {
    OmeDocument document = parseOme(description);
    if (!document.metadataFile.isEmpty()) {
        constexpr std::size_t longest = 1U << 28U;
        const Path other = sibling(path, document.metadataFile);
        const FilePrefix start = readFilePrefix(other, std::min<std::size_t>(fileSize(other), longest));
        document.images = parseOme(startsAsTiff(start) ? readTags(other).description : decodeText(start.bytes)).images;
    }
    if (document.images.empty()) {
        throw Error("its OME description has no image");
    }
    std::ranges::stable_sort(document.images, std::greater(), [](const OmeImage& image) {
        return static_cast<double>(image.width * image.height) * static_cast<double>(image.size.z);
    });
    return document;
}

/// How many planes apart the neighbours along each axis are.
OmeIndex stridesOf(const QString& order, const OmeIndex& size) {
    OmeIndex strides;
    std::int64_t stride = 1;
    for (const QChar letter : order.sliced(2)) {
        const auto axis = letter == 'Z' ? &OmeIndex::z : (letter == 'C' ? &OmeIndex::channel : &OmeIndex::time);
        strides.*axis = stride;
        stride *= size.*axis;
    }
    return strides;
}

/// The planes that the files have, by their number in the image's own order.
std::map<std::int64_t, Plane> findPlanes(const OmeImage& image, const OmeIndex& size, FileSet& files) {
    const std::int64_t total = sizeProduct(sizeProduct(size.z, size.channel), size.time);
    const OmeIndex strides = stridesOf(image.order, size);
    std::map<std::int64_t, Plane> planes;
    for (const OmeRun& run : image.runs) {
        if (run.first.z >= size.z || run.first.channel >= size.channel || run.first.time >= size.time) {
            continue;
        }
        const std::size_t file = files.indexOf(run);
        const std::vector<Page>& pages = files.pages(file);
        const std::int64_t first =
            run.first.z * strides.z + run.first.channel * strides.channel + run.first.time * strides.time;
        const std::int64_t count =
            std::min({run.count.value_or(total), total - first, std::ssize(pages) - run.firstPage});
        for (std::int64_t index = 0; index < count; ++index) {
            planes[first + index] = {pages[run.firstPage + index], file};
        }
    }
    if (std::ssize(planes) < total) {
        throw Error(formatted("it is incomplete: its OME description announces {}, but only {} can be found",
                              counted(total, "plane"), planes.size()));
    }
    return planes;
}

TiffStack stackOf(OmeImage image, FileSet& files) {
    if (image.runs.empty()) {
        image.runs.emplace_back();
    }
    // SizeC counts each sample of a pixel as a channel.
    const std::vector<Page>& pages = files.pages(files.indexOf(image.runs.front()));
    const PageLayout layout = pages[std::min<std::size_t>(image.runs.front().firstPage, pages.size() - 1)].layout;
    OmeIndex size = image.size;
    size.channel = std::max<std::int64_t>(1, size.channel / layout.samples);

    const std::map<std::int64_t, Plane> planes = findPlanes(image, size, files);
    const OmeIndex from = stridesOf(image.order, size);
    TiffStack stack{.files = files.paths(), .slices = size.z, .innerFrames = size.channel, .paletteIsForDisplay = true};
    for (std::int64_t index = 0; index < std::ssize(planes); ++index) {
        const Plane& plane = planes.at(index % size.channel * from.channel + index / size.channel % size.z * from.z +
                                       index / size.channel / size.z * from.time);
        if (plane.page.layout != layout || layout.width != image.width || layout.height != image.height) {
            throw Error("its pages differ in size or type from what its OME description says");
        }
        stack.planes.push_back(plane);
    }
    stack.frameDimensions = {{size.channel, true}};
    stack.header.frameAxes.channels = image.channels;
    std::ranges::copy(std::views::values(image.timesS), std::back_inserter(stack.header.frameAxes.timesS));
    setTimeStep(stack.header, image.timeStepS.value_or(0), "s");
    takeChannelsAsSlices(stack, size.channel);
    for (const Axis axis : allAxes) {
        setSpacing(stack, axis, image.step[axis], image.unit[axis]);
    }
    return stack;
}

std::string describeImages(const std::vector<OmeImage>& images) {
    constexpr std::size_t mostListed = 10;
    std::string list;
    for (std::size_t index = 0; index < images.size() && index < mostListed; ++index) {
        const OmeImage& image = images[index];
        list += formatted("{}: {} ({}x{}x{}); ", index, quoted(image.name), image.width, image.height, image.size.z);
    }
    return images.size() > mostListed ? list + "..." : list.substr(0, list.size() - 2);
}

} // namespace

bool isOme(const QString& description) {
    static const QRegularExpression root(R"(<(\w+:)?OME[\s>])");
    return description.trimmed().startsWith('<') && description.contains(root);
}

bool omeSpansFiles(const QString& description) {
    const OmeDocument document = parseOme(description);
    return !document.metadataFile.isEmpty() || countFileNames(document) > 1;
}

TiffStack omeStack(const Path& path, const QString& description, std::optional<int> series, const Progress& progress) {
    const OmeDocument document = readDocument(path, description);
    const std::vector<OmeImage>& images = document.images;
    requireSeries(series, std::ssize(images));
    FileSet files(path, document, progress);
    TiffStack stack = stackOf(images[series.value_or(0)], files);
    stack.header.seriesCount = static_cast<int>(images.size());
    if (!series && images.size() > 1) {
        stack.header.warnings.push_back(formatted("opened the largest of {} images; --series picks another. {}",
                                                  images.size(), describeImages(images)));
    }
    return stack;
}

std::vector<ListedSeries> listImages(const Path& path, const SourceSettings& options) {
    const QString description = isGzipFile(path) ? QString() : readTags(path).description;
    if (!isOme(description)) {
        return {};
    }
    std::vector<ListedSeries> listed;
    for (const OmeImage& image : readDocument(path, description).images) {
        SourceSettings source = options;
        source.series = static_cast<int>(listed.size());
        listed.push_back(
            {source,
             image.name.isEmpty() ? formatted("Image {}", listed.size()) : image.name.simplified().toStdString(),
             {image.width, image.height, image.size.z},
             [=] { return openStack(omeStack(path, description, source.series, ignoreProgress)); }});
    }
    return listed;
}

} // namespace raysum::tiff
