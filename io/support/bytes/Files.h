#pragma once

#include <QString>

#include <filesystem>
#include <istream>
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

/// Opens a regular file for binary reading. Throws Error with the cause.
std::unique_ptr<std::istream> openForReading(const Path& path);

/// Throws std::filesystem::filesystem_error.
std::int64_t fileSize(const Path& path);

/// The file that a header names, beside that header. Allows for what Windows allows or leaves behind: another
/// letter case, backslashes, quotes, and the folder of another computer. It may have been gzipped since.
std::optional<Path> findBeside(const Path& header, const QString& name);

} // namespace raysum
