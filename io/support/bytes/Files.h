#pragma once

#include "core/compute/Progress.h"

#include <QString>

#include <filesystem>
#include <istream>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace raysum {

using Path = std::filesystem::path;

Path pathFromUtf8(std::string_view text);

/// The last part of a path, in UTF-8. A folder given as "." or "scan/" has its real name.
std::string nameOf(const Path& path);

/// Sorts "slice2" before "slice10", in any locale.
void sortNaturally(std::vector<Path>& paths);

// What follows also serves the entries of a zip that is open: see ZipMount.

bool isFolder(const Path& path);

bool isRegularFile(const Path& path);

/// A folder's own files and subfolders, in no order. Empty if it cannot be read.
std::vector<Path> folderEntries(const Path& folder);

inline constexpr int anyDepth = std::numeric_limits<int>::max();

/// The files of a folder and of `depth` levels of its subfolders, in natural order, without what is hidden.
/// Throws std::filesystem::filesystem_error if the folder itself cannot be read.
std::vector<Path> visibleFiles(const Path& folder, int depth = 0, const Progress& progress = ignoreProgress);

/// For libraries that open files themselves. Throws Error for an entry of a zip.
void requireOnDisk(const Path& path);

/// Opens a regular file for binary reading. Throws Error with the cause.
std::unique_ptr<std::istream> openForReading(const Path& path);

/// Throws std::filesystem::filesystem_error.
std::int64_t fileSize(const Path& path);

/// The file that a header names, beside that header. Allows for what Windows allows or leaves behind: another
/// letter case, backslashes, quotes, and the folder of another computer. It may have been gzipped since.
std::optional<Path> findBeside(const Path& header, const QString& name);

} // namespace raysum
