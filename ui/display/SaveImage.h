#pragma once

#include "operations/settings/CommandLineWriter.h"

#include <QImage>

namespace raysum {

/// The extensions that saveImage() writes, such as ".png".
std::vector<std::string> imageFileExtensions();

/// Writes the format that the extension names. Throws Error, and then leaves the path as it was.
/// The file notes the command that makes the same picture.
void saveImage(const std::string& path, QImage image, const CommandInvocation& madeBy);

} // namespace raysum
