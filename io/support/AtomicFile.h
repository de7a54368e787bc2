#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

class QIODevice;

namespace raysum {

/// Throws Error, naming the cause, if `path` cannot be written. Call it before long work.
void requireWritable(const std::string& path);

/// Throws Error, with both figures, if the disk has less room for `path`. An earlier file stays until the new one is
/// whole, so its room does not count.
void requireRoom(const std::string& path, double leastBytes);

/// Throws Error if `path`, or one of the files `within` that folder, is `input`, or a slice, a data file or a chunk of
/// any of its series. The `noun` says what the input is.
void requireOtherThan(const std::string& input, const std::string& path, std::string_view noun = "the source",
                      std::vector<std::filesystem::path> within = {});

/// Throws Error if `input` is the output `folder`, or lies anywhere within it.
void requireOutside(const std::string& input, const std::string& folder, std::string_view noun);

/// Gives `write` a temporary file, and renames it to `path` once it is whole, or when the thread's OutputTransaction
/// commits. Throws Error if any write failed.
void writeAtomically(const std::string& path, const std::function<void(QIODevice&)>& write);

/// For `write`: ends it at a failure, so that a full disk stops long work at once.
void writeBytes(QIODevice& file, std::span<const std::byte> bytes);

} // namespace raysum
