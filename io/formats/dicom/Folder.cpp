#include "io/formats/dicom/Folder.h"

#include "core/Error.h"
#include "io/support/bytes/ByteStream.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace raysum::dicom {
namespace {

/// A folder with just this file.
Folder readEntry(const Path& path) {
    try {
        const FilePrefix start = readFilePrefix(path, signatureBytes);
        if (start.bytes.empty()) {
            return {.empty = {path}};
        }
        if (!startsAsDicom(start.bytes)) {
            return {.strays = {path}};
        }
        return {.images = {std::make_shared<DicomFile>(readFile(path))}};
    } catch (const NotAnImage&) {
        return {.strays = {path}};
    } catch (const Error& error) {
        return {.unreadable = {{path, error.what()}}};
    }
}

} // namespace

bool isDiscIndex(const Path& path) {
    const QString name = QString::fromStdString(nameOf(path));
    return name.section(';', 0, 0).remove('.').compare("DICOMDIR", Qt::CaseInsensitive) == 0;
}

Folder scanFolder(const Path& folder, Depth depth, const Progress& progress) {
    constexpr std::size_t filesPerStep = 64;
    std::vector<Path> paths = visibleFiles(folder, depth == Depth::WithSubfolders ? anyDepth : 0, progress);
    std::erase_if(paths, isDiscIndex);
    std::vector<Folder> entries(paths.size());
    for (std::size_t first = 0; first < paths.size(); first += filesPerStep) {
        progress(static_cast<double>(first) / static_cast<double>(paths.size()));
        tbb::parallel_for(first, std::min(first + filesPerStep, paths.size()),
                          [&](std::size_t index) { entries[index] = readEntry(paths[index]); });
    }
    Folder contents;
    for (const Folder& entry : entries) {
        std::ranges::copy(entry.images, std::back_inserter(contents.images));
        std::ranges::copy(entry.empty, std::back_inserter(contents.empty));
        std::ranges::copy(entry.unreadable, std::back_inserter(contents.unreadable));
        std::ranges::copy(entry.strays, std::back_inserter(contents.strays));
    }
    return contents;
}

} // namespace raysum::dicom
