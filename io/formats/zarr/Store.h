#pragma once

#include "io/support/bytes/Files.h"

#include <QJsonObject>

namespace raysum::zarr {

/// A group or an array of Zarr 2 or 3: a folder with metadata.
struct Node {
    Path folder;
    int version = 2;
    std::optional<QJsonObject> array; ///< None for a group.
    QJsonObject attributes;           ///< OME's, whichever version holds them.
    std::vector<Path> metadataFiles;
};

/// By its name, which is all that tells it from other JSON.
bool isMetadataFile(const Path& path);

/// Also true of a broken link, and of what cannot be reached: those are stored, but unreadable.
bool isStored(const Path& path);

/// Whether a chunk was never written. Not so where a file or a broken link has taken the place of its folder.
bool isAbsent(const Path& path);

/// None for a folder without metadata. Throws Error if they are damaged.
std::optional<Node> readNode(const Path& folder);

/// The folder that a path in the metadata names. Throws Error unless it lies below `folder`.
Path folderBelow(const Path& folder, const QString& path);

/// The outermost group around a node, or the node itself.
Path storeRoot(const Path& folder);

} // namespace raysum::zarr
