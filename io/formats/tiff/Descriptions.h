#pragma once

#include "io/formats/tiff/TiffStack.h"

namespace raysum::tiff {

// What programs write into the first page's description, to say how the pages make up a volume.

bool isImageJ(const QString& description);
void applyImageJ(const Tags& tags, TiffStack& stack);

/// The JSON of Python's tifffile. Any other description changes nothing.
void applyShape(const QString& description, TiffStack& stack);

bool isOme(const QString& description);

/// Whether OME-XML speaks of more files than its own.
bool omeSpansFiles(const QString& description);

/// One image of an OME-TIFF file. They are counted from the largest.
TiffStack omeStack(const Path& path, const QString& description, std::optional<int> series, const Progress& progress);

} // namespace raysum::tiff
