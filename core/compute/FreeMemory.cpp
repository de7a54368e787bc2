#include "core/compute/FreeMemory.h"

#include <sys/resource.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

namespace raysum {
namespace {

using Path = std::filesystem::path;

constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

/// The number on the first line that starts with `key`.
std::optional<std::int64_t> bytesIn(const Path& path, std::string_view key = {}) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(key)) {
            const std::size_t start = std::min(line.find_first_not_of(" \t", key.size()), line.size());
            std::int64_t number = 0;
            if (std::from_chars(line.data() + start, line.data() + line.size(), number).ec == std::errc()) {
                return line.ends_with("kB") ? number * 1024 : number;
            }
        }
    }
    return std::nullopt;
}

/// What a version of control groups calls its files and counters.
struct GroupNames {
    const char* mount;
    const char* limit;
    const char* usage;
    const char* activeCache;
    const char* inactiveCache;
};

constexpr GroupNames version1{"sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                              "total_active_file ", "total_inactive_file "};
constexpr GroupNames version2{"sys/fs/cgroup", "memory.max", "memory.current", "active_file ", "inactive_file "};

std::int64_t roomInGroup(const Path& folder, const GroupNames& names) {
    const std::optional<std::int64_t> limit = bytesIn(folder / names.limit);
    if (!limit || *limit > unlimited / 2) {
        return unlimited;
    }
    // Cached files count as used, but give way.
    const Path counters = folder / "memory.stat";
    return *limit - bytesIn(folder / names.usage).value_or(0) + bytesIn(counters, names.activeCache).value_or(0) +
           bytesIn(counters, names.inactiveCache).value_or(0);
}

std::int64_t roomInGroups(const Path& root) {
    std::int64_t room = unlimited;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        const bool isVersion2 = line.starts_with("0::");
        const std::size_t start = line.find(":/");
        if (start == std::string::npos || (!isVersion2 && line.find(":memory:") == std::string::npos)) {
            continue;
        }
        // A limit on any group above this one binds too. A container sees its own group at the top.
        const GroupNames& names = isVersion2 ? version2 : version1;
        Path folder = root / names.mount;
        room = std::min(room, roomInGroup(folder, names));
        for (const Path& part : Path(line.substr(start + 2))) {
            folder /= part;
            room = std::min(room, roomInGroup(folder, names));
        }
    }
    return room;
}

std::int64_t roomUnderLimit(int resource, const Path& root, std::string_view usage) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur > static_cast<rlim_t>(unlimited / 2)) {
        return unlimited;
    }
    return static_cast<std::int64_t>(limit.rlim_cur) - bytesIn(root / "proc/self/status", usage).value_or(0);
}

} // namespace

std::int64_t freeMemoryBytes(const Path& root) {
    const std::int64_t room =
        std::min({bytesIn(root / "proc/meminfo", "MemAvailable:").value_or(unlimited), roomInGroups(root),
                  roomUnderLimit(RLIMIT_AS, root, "VmSize:"), roomUnderLimit(RLIMIT_DATA, root, "VmData:")});
    return std::max<std::int64_t>(room, 0);
}

} // namespace raysum
