#include "io/formats/dicom/Folder.h"

#include "core/Error.h"
#include "io/reading/ByteStream.h"

#include <tbb/parallel_for.h>

#include <algorithm>

namespace raysum::dicom {
namespace {

struct Entry {
    SharedFile file;
    bool stray = false;
};

Entry readEntry(const Path& path) {
    try {
        // Not through readFileStart(), since a gzipped file is of no use here.
        std::string start(signatureBytes, '\0');
        start.resize(fileStream(path)->readUpTo(std::as_writable_bytes(std::span(start))));
        if (!startsAsDicom(start)) {
            return {.stray = true};
        }
        return {std::make_shared<File>(readFile(path))};
    } catch (const Error&) {
        return {};
    }
}

std::vector<Path> listFiles(const Path& folder, Depth depth, const Progress& progress) {
    namespace fs = std::filesystem;
    std::vector<Path> paths;
    // The plain iterator reports a folder that cannot be read, where the other one would find it empty.
    if (depth == Depth::WithSubfolders && fs::directory_iterator(folder) == fs::directory_iterator()) {
        return paths;
    }
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied);
         entry != fs::end(entry); ++entry) {
        const std::u8string name = entry->path().filename().u8string();
        const bool hidden = name.starts_with('.');
        if (hidden || depth == Depth::ThisFolder) {
            entry.disable_recursion_pending();
        }
        std::error_code error;
        if (entry->is_directory(error)) {
            progress(0);
        } else if (!hidden && name != u8"DICOMDIR" && name != u8"dicomdir") {
            paths.push_back(entry->path());
        }
    }
    sortNaturally(paths);
    return paths;
}

} // namespace

Folder scanFolder(const Path& folder, Depth depth, const Progress& progress) {
    constexpr std::size_t filesPerStep = 64;
    const std::vector<Path> paths = listFiles(folder, depth, progress);
    std::vector<Entry> entries(paths.size());
    for (std::size_t first = 0; first < paths.size(); first += filesPerStep) {
        progress(static_cast<double>(first) / static_cast<double>(paths.size()));
        tbb::parallel_for(first, std::min(first + filesPerStep, paths.size()),
                          [&](std::size_t index) { entries[index] = readEntry(paths[index]); });
    }
    Folder contents;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        if (entries[index].file) {
            contents.images.push_back(entries[index].file);
        } else {
            (entries[index].stray ? contents.strays : contents.unreadable).push_back(paths[index]);
        }
    }
    return contents;
}

} // namespace raysum::dicom
