#include "io/formats/zarr/Store.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"
#include "io/support/bytes/ByteStream.h"
#include "io/support/bytes/ZipMount.h"

#include <QJsonDocument>
#include <QRegularExpression>

#include <algorithm>
#include <array>

namespace raysum::zarr {
namespace {

constexpr std::array metadataNames{"zarr.json", ".zarray", ".zgroup", ".zattrs"};

QJsonObject parseObject(const Path& path) {
    constexpr std::int64_t mostBytes = 32 << 20;
    const auto file = fileStream(path);
    const std::int64_t size = fileSize(path);
    if (size > mostBytes) {
        throw Error(formatted("it has {}, but metadata may have at most {}", byteSize(static_cast<double>(size)),
                              byteSize(mostBytes)));
    }
    QByteArray text(size, Qt::Uninitialized);
    file->read(std::as_writable_bytes(std::span(text)));
    QJsonParseError error;
    QJsonDocument document = QJsonDocument::fromJson(text);
    if (document.isNull()) {
        // Python writes these without the quotes that JSON needs.
        static const QRegularExpression bare(R"((?<=[\s:,\[])(NaN|-?Infinity)(?=\s*[,\]}]))");
        document = QJsonDocument::fromJson(QString::fromUtf8(text).replace(bare, R"("\1")").toUtf8(), &error);
    }
    if (!document.isObject()) {
        throw Error(document.isNull() ? "it is not valid JSON: " + error.errorString().toStdString()
                                      : "it is no JSON object");
    }
    return document.object();
}

std::optional<QJsonObject> readMetadata(Node& node, const char* name) {
    const Path path = node.folder / name;
    if (!isStored(path)) {
        return std::nullopt;
    }
    node.metadataFiles.push_back(path);
    try {
        return parseObject(path);
    } catch (const Error& error) {
        throw Error(
            formatted("{}: {}", quoted(QString::fromStdString(nameOf(node.folder) + '/' + name)), error.what()));
    }
}

void requireVersion(const QJsonObject& metadata, int version) {
    if (metadata["zarr_format"] != version) {
        throw Error(formatted("its metadata give the Zarr version {}, where {} belongs",
                              quoted(metadata["zarr_format"].toVariant().toString()), version));
    }
}

} // namespace

bool isMetadataFile(const Path& path) {
    return std::ranges::any_of(metadataNames, [&](const char* name) { return path.filename() == name; });
}

bool isStored(const Path& path) {
    if (const std::optional<PathInZip> zipped = PathInZip::find(path)) {
        return zipped->entry() != nullptr || zipped->isFolder();
    }
    std::error_code error;
    return symlink_status(path, error).type() != std::filesystem::file_type::not_found;
}

bool isAbsent(const Path& path) {
    const Path above = path.parent_path();
    return !isStored(path) && (above.empty() || isFolder(above) || isAbsent(above));
}

std::optional<Node> readNode(const Path& folder) {
    Node node{.folder = folder};
    if (const std::optional<QJsonObject> metadata = readMetadata(node, "zarr.json")) {
        node.version = 3;
        requireVersion(*metadata, 3);
        node.array = (*metadata)["node_type"] == "array" ? metadata : std::nullopt;
        node.attributes = (*metadata)["attributes"].toObject();
    } else if (const std::optional<QJsonObject> array = readMetadata(node, ".zarray")) {
        node.array = array;
        requireVersion(*node.array, 2);
        node.attributes = readMetadata(node, ".zattrs").value_or(QJsonObject());
    } else if (const std::optional<QJsonObject> attributes = readMetadata(node, ".zattrs")) {
        node.attributes = *attributes;
    } else if (!readMetadata(node, ".zgroup")) {
        return std::nullopt;
    }
    node.attributes = node.attributes.value("ome").toObject(node.attributes);
    return node;
}

Path folderBelow(const Path& folder, const QString& path) {
    QStringList parts = path.split('/', Qt::SkipEmptyParts);
    parts.removeAll(".");
    if (parts.isEmpty() || parts.contains("..") || path.startsWith('/') || path.contains('\\') ||
        path.contains(QChar::Null)) {
        throw Error(formatted("its metadata name the path {}, which is not inside the store", quoted(path)));
    }
    return folder / pathFromUtf8(parts.join('/').toStdString());
}

Path storeRoot(const Path& folder) {
    if (PathInZip::find(folder)) {
        return folder;
    }
    std::error_code error;
    Path root = weakly_canonical(folder, error);
    const auto isGroup = [&](const Path& above) {
        return std::ranges::any_of(metadataNames, [&](const char* name) { return exists(above / name, error); });
    };
    while (root.has_relative_path() && isGroup(root.parent_path())) {
        root = root.parent_path();
    }
    return root;
}

} // namespace raysum::zarr
