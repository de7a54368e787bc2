#pragma once

#include <cstddef>
#include <span>

namespace raysum {

/// The system clears a page when it is first written. Another core can wait for that while one unpacks a file.
void touchPages(std::span<std::byte> bytes);

/// Chunks lie side by side, so the cores that decode them would all wait for the same pages.
void touchPagesInParallel(std::span<std::byte> bytes);

/// As touchPages(), for pages that another core may be writing already, where the system offers that.
void populatePages(std::span<std::byte> bytes);

} // namespace raysum
