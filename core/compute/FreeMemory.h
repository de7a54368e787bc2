#pragma once

#include <cstdint>
#include <filesystem>

namespace raysum {

/// How much more this process can allocate without swapping or being killed: the least that the system, its control
/// groups and its own limits allow. The system's files are looked for under `root`.
std::int64_t freeMemoryBytes(const std::filesystem::path& root = "/");

} // namespace raysum
