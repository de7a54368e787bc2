#pragma once

#include "io/formats/Format.h"

namespace raysum::pictures {

/// What the slices of one volume have in common.
struct SliceKind {
    bool tiff = false;
    Size3 size;
    ValueType type = ValueType::UInt8;
    int frameCount = 1;
    bool colour = false;

    bool operator==(const SliceKind&) const = default;
};

SliceKind kindOf(const VolumeHeader& header, bool tiff);

/// Opens one file of a folder.
std::unique_ptr<VolumeReader> openPicture(const Path& path, bool tiff);

/// A file of a folder, after a look at its header.
struct Entry {
    Path path;
    QString pattern;               ///< The name without its numbers.
    std::optional<SliceKind> kind; ///< None for a file that is no picture, or a damaged one.
    std::string fault;
};

/// The files of a folder in natural order, without the hidden ones.
std::vector<Path> visibleFiles(const Path& folder);

bool hasPictureName(const Path& path);

std::vector<Entry> survey(const std::vector<Path>& paths, const Progress& progress);

/// The sets of pictures that each make a volume, the one with the most slices first.
/// Their pictures are of one kind, and where half of those are numbered, they share a name too.
std::vector<std::vector<Entry>> findSeries(const std::vector<Entry>& entries);

/// The first place where the numbers in the names do not rise by their usual step: the slice after it.
std::optional<Path> findGap(const std::vector<Entry>& slices);

} // namespace raysum::pictures
