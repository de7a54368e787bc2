#pragma once

#include <functional>
#include <span>
#include <string>

class QIODevice;

namespace raysum {

/// Throws Error, naming the cause, if `path` cannot be written. Call it before long work.
void requireWritable(const std::string& path);

/// Throws Error if writing `path` would replace `source`, or a slice or a data file of any of its series.
void requireOtherThan(const std::string& source, const std::string& path);

/// Gives `write` a temporary file, and renames it to `path` once it is whole. Throws Error if any write failed.
void writeAtomically(const std::string& path, const std::function<void(QIODevice&)>& write);

/// For `write`: ends it at a failure, so that a full disk stops long work at once.
void writeBytes(QIODevice& file, std::span<const std::byte> bytes);

} // namespace raysum
