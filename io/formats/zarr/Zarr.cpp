// Zarr 2 and 3, and OME-Zarr's images, plates and collections in them.

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/formats/zarr/Multiscale.h"
#include "io/formats/zarr/Rendering.h"
#include "io/support/ArrayAxes.h"
#include "io/support/MessageText.h"
#include "io/support/MissingValues.h"

#include <QJsonArray>

#include <set>

namespace raysum::zarr {
namespace {

/// One of a group's multiscales, or a bare array.
struct StoredImage {
    QString path; ///< Below the folder that was opened; empty for that itself.
    qsizetype multiscale = 0;
};

class ImageList {
public:
    explicit ImageList(const Node& root) : m_folder(root.folder) {
        const QJsonObject& attributes = root.attributes;
        if (root.array) {
            m_images.emplace_back();
        } else if (attributes.contains("multiscales")) {
            for (qsizetype index = 0; index < attributes["multiscales"].toArray().size(); ++index) {
                add({{}, index});
            }
        } else if (attributes.contains("plate")) {
            addPlate(attributes["plate"]);
        } else if (attributes.contains("bioformats2raw.layout")) {
            addCollection();
        } else {
            addPaths({}, attributes["well"]["images"].toArray(attributes["labels"].toArray()));
        }
    }

    [[nodiscard]] const std::vector<StoredImage>& images() const { return m_images; }

private:
    void add(const StoredImage& image) {
        constexpr std::size_t mostImages = 100'000;
        if (m_images.size() == mostImages) {
            throw Error(formatted("it lists more than {} images; open the folder of one", mostImages));
        }
        m_images.push_back(image);
    }

    void addPaths(const QString& prefix, const QJsonArray& entries) {
        for (const QJsonValue entry : entries) {
            add({prefix + entry.toString(entry["path"].toString())});
        }
    }

    void addPlate(const QJsonValue& plate) {
        std::set<Path> seen;
        for (const QJsonValue entry : plate["wells"].toArray()) {
            const QString path = entry["path"].toString();
            const Path folder = folderBelow(m_folder, path);
            // Copies of a plate often have only some of its wells.
            if (const std::optional<Node> well = seen.insert(folder).second ? readNode(folder) : std::nullopt) {
                addPaths(path + '/', well->attributes["well"]["images"].toArray());
            }
        }
    }

    /// bioformats2raw lists its images, or else numbers them.
    void addCollection() {
        if (const std::optional<Node> ome = readNode(m_folder / "OME")) {
            addPaths({}, ome->attributes["series"].toArray());
        }
        if (m_images.empty()) {
            while (isStored(m_folder / std::to_string(m_images.size()))) {
                add({QString::number(m_images.size())});
            }
        }
    }

    Path m_folder;
    std::vector<StoredImage> m_images;
};

[[noreturn]] void refuseGroup(const Path& folder) {
    std::vector<Path> members = folderEntries(folder);
    std::erase_if(members, [](const Path& entry) { return !isFolder(entry); });
    sortNaturally(members);
    QStringList names;
    for (const Path& member : members) {
        names << QString::fromStdString(nameOf(member));
    }
    throw Error("it is a Zarr group without an OME-Zarr image" +
                (names.isEmpty() ? "" : "; open one of the folders in it: " + quotedList(names)));
}

std::unique_ptr<ImageReader> openBareArray(ImageInfo header, ArrayLayout layout) {
    const ArrayAxes axes(layout.shape);
    std::ranges::copy(axes.header().warnings, std::back_inserter(header.warnings));
    header.frameAxes = axes.header().frameAxes;
    Dimensions dimensions{.space = {axes.dimension(Axis::X), axes.dimension(Axis::Y), axes.dimension(Axis::Z)}};
    if (axes.isColor(layout.voxelType())) {
        dimensions.color = layout.shape.size() - 1;
    }
    for (std::size_t index = layout.shape.size(); index-- > 0;) {
        const auto& [x, y, z] = dimensions.space;
        if (index != x && index != y && index != z && index != dimensions.color) {
            dimensions.frames.push_back(index);
        }
    }
    return openArray(std::move(header), std::move(layout), std::move(dimensions));
}

bool isLevelOfImage(const Path& folder) {
    try {
        const std::optional<Node> above = readNode((folder / "..").lexically_normal());
        return above && above->attributes.contains("multiscales");
    } catch (const Error&) {
        return false; // The array opens without it.
    }
}

/// Whether a dimension's name, in Zarr 3's field or xarray's, says otherwise than its place.
bool hasMisplacedDimension(const Node& node, const ArrayAxes& axes) {
    const QJsonArray names =
        node.array->value("dimension_names").toArray(node.attributes["_ARRAY_DIMENSIONS"].toArray());
    const QStringList known{"x", "y", "z", "c", "channel", "t", "time"};
    return std::ranges::any_of(allAxes, [&](Axis axis) {
        const std::optional<std::size_t> dimension = axes.dimension(axis);
        const QString name = dimension ? names.at(static_cast<qsizetype>(*dimension)).toString().toLower() : QString();
        return known.contains(name) && name != QChar(axisLetter(axis));
    });
}

/// Follows the CF conventions for packed and missing values, as xarray writes them.
std::unique_ptr<ImageReader> openWithAttributes(ImageInfo header, const Node& node) {
    ArrayLayout layout = layoutOf(node.folder, node.version, *node.array);
    if (isLevelOfImage(node.folder)) {
        header.warnings.emplace_back("it is a level of an OME-Zarr image, read without that image's axes and spacing; "
                                     "open the folder above it, with --level");
    } else if (hasMisplacedDimension(node, ArrayAxes(layout.shape))) {
        header.warnings.emplace_back("its dimensions are read in the order z, y, x, although their names differ");
    }
    const auto numberOr = [&](const char* name, double fallback) {
        const double number = node.attributes[name].toDouble();
        return std::isnormal(number) ? number : fallback;
    };
    header.rescale = {numberOr("scale_factor", 1), numberOr("add_offset", 0)};
    MissingValues missing{
        .fillValues = {node.attributes["_FillValue"].toDouble(NAN), node.attributes["missing_value"].toDouble(NAN)}};
    // In Zarr 2, xarray keeps _FillValue in the array's own field, where other writers put a plain 0.
    if (node.attributes.contains("_ARRAY_DIMENSIONS") && layout.fillValue != 0) {
        missing.fillValues.push_back(layout.fillValue);
    }
    return withMissingAsNan(openBareArray(std::move(header), std::move(layout)), missing);
}

std::unique_ptr<ImageReader> openImage(ImageInfo header, const Node& root, const StoredImage& image, int level) {
    const std::optional<Node> node = image.path.isEmpty() ? root : readNode(folderBelow(root.folder, image.path));
    if (!node) {
        throw Error(formatted("its image {} is missing", quoted(image.path)));
    }
    header.files = node->metadataFiles;
    header.files.insert(header.files.end(), {storeRoot(root.folder), node->folder});
    if (node->array) {
        return openWithAttributes(std::move(header), *node);
    }
    header.frameAxes.channels = channelsOf(node->attributes);
    header.segments = segmentsOf(node->attributes);
    return openMultiscale(std::move(header), node->folder, node->attributes["multiscales"][image.multiscale].toObject(),
                          level);
}

std::string descriptionOf(const StoredImage& image) {
    return "Image " + (image.path.isEmpty() ? std::to_string(image.multiscale) : quoted(image.path));
}

std::unique_ptr<ImageReader> openStore(const Path& folder, const SourceSettings& options,
                                       const Progress& /*progress*/) {
    const std::optional<Node> root = readNode(folder);
    if (!root) {
        return nullptr;
    }
    if (!options.dataset.empty()) {
        throw UsageError("--dataset does not apply to Zarr; open the array's own folder");
    }
    const std::vector<StoredImage> images = ImageList(*root).images();
    if (images.empty()) {
        refuseGroup(folder);
    }
    const int series = options.series.value_or(0);
    if (series < 0 || series >= std::ssize(images)) {
        throw UsageError(formatted("there is no --series {}: it has {}, counted from 0", series,
                                   counted(std::ssize(images), "image")));
    }
    ImageInfo header{.seriesCount = static_cast<int>(images.size())};
    if (images.size() > 1 && !options.series) {
        header.warnings.push_back(
            formatted("it holds {} images, of which the first is read; --series picks another", images.size()));
    }
    return openImage(std::move(header), *root, images[series], options.level.value_or(0));
}

Path storeFolderOf(const Path& path) {
    if (isFolder(path)) {
        return path;
    }
    return path.has_parent_path() ? path.parent_path() : ".";
}

std::unique_ptr<ImageReader> openByMetadata(const Path& file, const SourceSettings& options, const Progress& progress) {
    return openStore(storeFolderOf(file), options, progress);
}

/// The coarsest level that still fills a thumbnail.
int previewLevel(const std::vector<ImageGeometry>& levels) {
    constexpr std::int64_t wideEnough = 256;
    int level = 0;
    while (level + 1 < std::ssize(levels) &&
           std::max(levels[level + 1].size.x, levels[level + 1].size.y) >= wideEnough) {
        ++level;
    }
    return level;
}

std::vector<ListedSeries> listImages(const Path& path, const SourceSettings& options, const Progress& progress) {
    const std::optional<Node> root = readNode(storeFolderOf(path));
    const std::vector<StoredImage> images = root ? ImageList(*root).images() : std::vector<StoredImage>();
    std::vector<ListedSeries> listed;
    for (const StoredImage& image : images) {
        progress(static_cast<double>(listed.size()) / static_cast<double>(images.size()));
        SourceSettings source = options;
        source.series = static_cast<int>(listed.size());
        ImageInfo header;
        try {
            header = openImage({}, *root, image, 0)->header();
        } catch (const Error&) {
            header = {}; // Opening it tells the cause, and the others may be sound.
        }
        listed.push_back(
            {source, descriptionOf(image), header.size,
             [root, image, level = previewLevel(header.levels)] { return openImage({}, *root, image, level); }});
    }
    return listed;
}

bool isZarrMetadata(const FilePrefix& start) {
    return isMetadataFile(start.path);
}

} // namespace
} // namespace raysum::zarr

namespace raysum {

Format zarrFormat() {
    return {"Zarr",
            {"zarr.json", ".zattrs", ".zarray"},
            zarr::isZarrMetadata,
            zarr::openByMetadata,
            zarr::openStore,
            zarr::listImages};
}

} // namespace raysum
