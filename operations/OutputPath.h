#pragma once

#include <string>
#include <vector>

namespace raysum {

bool hasExtension(const std::string& path, const std::string& extension);

/// The extensions of values, and ".png" for a picture of them.
std::vector<std::string> valueOrPictureExtensions();

/// Checks that a file can be written, and is no part of an input. Empty inputs are passed over.
void requireSafeToWrite(const std::string& path, const std::vector<std::string>& inputs);

/// Checks that no input is among the frames in a movie's folder, which a new movie replaces or deletes.
void requireNoInputAmongFrames(const std::string& folder, const std::vector<std::string>& inputs);

/// requireSafeToWrite() before any long work, for -o, which must have one of the extensions.
void requireOutput(const std::string& path, const std::vector<std::string>& extensions,
                   const std::vector<std::string>& inputs);

} // namespace raysum
