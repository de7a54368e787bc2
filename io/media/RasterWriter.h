#pragma once

#include <QImage>

#include <string>
#include <vector>

namespace raysum {

/// The extensions that saveImage() writes, such as ".png".
std::vector<std::string> imageFileExtensions();

/// Writes the format that the extension names. Throws Error, and then leaves the path as it was.
/// The file's metadata hold `command`, the command line that makes the same image.
void saveImage(const std::string& path, QImage image, const std::string& command);

} // namespace raysum
