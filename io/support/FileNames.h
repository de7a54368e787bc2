#pragma once

#include <filesystem>
#include <string>

namespace raysum {

/// Qt and JSON hold a name as Unicode, and would change one that is not UTF-8. Throws Error for such a name.
void requireUtf8Name(const std::string& path);

/// The absolute path of the file that writing to `path` makes or replaces, through any symbolic links.
std::filesystem::path linkTarget(const std::string& path);

} // namespace raysum
