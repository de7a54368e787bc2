#pragma once

#include <QImage>

namespace raysum {

/// The extensions that saveImage() writes, such as ".png".
std::vector<std::string> imageFileExtensions();

/// Writes the format that the extension names. Throws Error, and then leaves the path as it was.
void saveImage(const std::string& path, const QImage& image);

} // namespace raysum
