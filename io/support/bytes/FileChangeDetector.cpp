#include "io/support/bytes/FileChangeDetector.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/bytes/Files.h"

namespace raysum {

void FileChangeDetector::add(const Path& path) {
    if (std::error_code error; is_regular_file(path, error)) {
        m_stamps.try_emplace(path, file_size(path, error), last_write_time(path, error));
    }
}

void FileChangeDetector::requireUnchanged() const {
    for (const auto& [path, stamp] : m_stamps) {
        if (std::error_code error; Stamp(file_size(path, error), last_write_time(path, error)) != stamp) {
            throw Error(formatted("{} has {} since it was opened; open it again", nameOf(path),
                                  exists(path, error) ? "changed" : "been moved or deleted"));
        }
    }
}

} // namespace raysum
