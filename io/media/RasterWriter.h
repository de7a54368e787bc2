#pragma once

#include "core/compute/Progress.h"

#include <QImage>

#include <string>
#include <vector>

namespace raysum {

/// The extensions that saveImage() writes, such as ".png".
std::vector<std::string> imageFileExtensions();

/// Writes the format that the extension names. If it throws Error, or `progress` throws Cancelled, the path stays
/// as it was.
/// The file's metadata hold `command`, the command line that makes the same image.
void saveImage(const std::string& path, QImage image, const std::string& command,
               const Progress& progress = ignoreProgress);

} // namespace raysum
