#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

namespace raysum {

/// The sizes and dates that some files had, by which a reader knows that all it has read is of one version.
class FileChangeDetector {
public:
    /// A file keeps its first stamp. Folders and missing files get none.
    void add(const std::filesystem::path& path);

    /// Throws Error, with the cause only, if a file has changed or gone.
    void requireUnchanged() const;

private:
    using Stamp = std::pair<std::uintmax_t, std::filesystem::file_time_type>;

    std::map<std::filesystem::path, Stamp> m_stamps;
};

} // namespace raysum
