#pragma once

#include "operations/settings/Options.h"

#include <QJsonArray>

namespace raysum {

bool hasExtension(const std::string& path, const std::string& extension);

/// Checks, before any long work, that -o has one of the extensions, can be written, and is not an input.
void requireOutput(const Options& options, const std::vector<std::string>& extensions);

/// Checks that a file can be written, and is not part of the source or of the mask.
void requireSafeToWrite(const Options& options, const std::string& path);

QJsonArray jsonShape(const Shape& shape);
QJsonArray jsonStrings(const std::vector<std::string>& strings);

} // namespace raysum
