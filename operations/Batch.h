#pragma once

#include "operations/settings/CommandLineWriter.h"

#include <span>

namespace raysum {

/// Stands for each source's name in the names of a command's other files.
inline constexpr std::string_view namePlaceholder = "{name}";

constexpr bool takesSeveralSources(Command command) {
    return command == Command::Project || command == Command::Sinogram || command == Command::Stats ||
           command == Command::Screenshot;
}

/// The name of a file or folder without its extensions: "a" for scans/a.ome.tif, and "a_0.5mm" for a_0.5mm.nii.gz.
std::string sourceName(const std::string& source);

/// With the source's name for each placeholder in the options of `list` that name files. If the source is one of
/// several, throws UsageError for an output without a placeholder.
CommandInvocation withSourceName(CommandInvocation invocation, const OptionList& list, bool isOneOfSeveral);

struct BatchFiles {
    std::string source;
    FileUse files;
};

/// Throws Error if two sources would write the same file, or one would write a file that any of them reads.
void requireSeparateOutputs(std::span<const BatchFiles> batch);

} // namespace raysum
