#include "io/support/bytes/Files.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"
#include "io/support/bytes/ZipMount.h"

#include <QStringList>

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace raysum {
namespace {

std::optional<Path> entryInAnyCase(const Path& folder, const QString& name) {
    if (Path exact = folder / pathFromUtf8(name.toStdString()); isRegularFile(exact) || isFolder(exact)) {
        return exact;
    }
    // macOS stores an accent apart from its letter.
    const auto folded = [](const QString& text) {
        return text.normalized(QString::NormalizationForm_C).toCaseFolded();
    };
    for (const Path& entry : folderEntries(folder)) {
        if (folded(QString::fromStdString(nameOf(entry))) == folded(name)) {
            return entry;
        }
    }
    return std::nullopt;
}

std::optional<Path> fileInAnyCase(const Path& folder, const QString& name) {
    std::optional<Path> path = name.startsWith('/') ? Path("/") : folder;
    for (const QString& part : name.split('/', Qt::SkipEmptyParts)) {
        path = path ? entryInAnyCase(*path, part) : std::nullopt;
    }
    return path && isRegularFile(*path) ? path : std::nullopt;
}

/// The path with every run of digits padded to one width.
std::u8string naturalKey(const Path& path) {
    constexpr std::size_t width = 24;
    const std::u8string text = path.u8string();
    std::u8string key;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t digits = std::min(text.find_first_not_of(u8"0123456789", at), text.size()) - at;
        const std::size_t length = std::max<std::size_t>(digits, 1);
        key.append(digits > 0 && digits < width ? width - digits : 0, u8'0').append(text, at, length);
        at += length;
    }
    return key;
}

bool isHidden(const Path& path) {
    return path.filename().u8string().starts_with('.');
}

void addFilesInZip(const Path& folder, int depth, std::vector<Path>& files) {
    for (Path& path : folderEntries(folder)) {
        if (!isHidden(path) && !isFolder(path)) {
            files.push_back(std::move(path));
        } else if (!isHidden(path) && depth > 0) {
            addFilesInZip(path, depth - 1, files);
        }
    }
}

void addFilesOnDisk(const Path& folder, int depth, const Progress& progress, std::vector<Path>& files) {
    namespace fs = std::filesystem;
    // The plain iterator reports a folder that cannot be read, where the other one would find it empty.
    if (fs::directory_iterator(folder) == fs::directory_iterator()) {
        return;
    }
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied);
         entry != fs::end(entry); ++entry) {
        const bool hidden = isHidden(entry->path());
        if (hidden || entry.depth() >= depth) {
            entry.disable_recursion_pending();
        }
        if (std::error_code error; entry->is_directory(error)) {
            progress(0);
        } else if (!hidden) {
            files.push_back(entry->path());
        }
    }
}

} // namespace

Path pathFromUtf8(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::string nameOf(const Path& path) {
    std::error_code error;
    const Path whole = absolute(path, error).lexically_normal();
    const std::u8string name = (whole.has_filename() ? whole : whole.parent_path()).filename().u8string();
    return {name.begin(), name.end()};
}

void sortNaturally(std::vector<Path>& paths) {
    std::vector<std::pair<std::u8string, Path>> keyed;
    keyed.reserve(paths.size());
    for (const Path& path : paths) {
        keyed.emplace_back(naturalKey(path), path);
    }
    std::ranges::sort(keyed);
    std::ranges::transform(keyed, paths.begin(), [](const auto& entry) { return entry.second; });
}

bool isFolder(const Path& path) {
    std::error_code error;
    const std::optional<PathInZip> zipped = PathInZip::find(path);
    return zipped ? zipped->isFolder() : is_directory(path, error);
}

bool isRegularFile(const Path& path) {
    std::error_code error;
    const std::optional<PathInZip> zipped = PathInZip::find(path);
    return zipped ? zipped->entry() != nullptr : is_regular_file(path, error);
}

std::vector<Path> folderEntries(const Path& folder) {
    std::vector<Path> paths;
    if (const std::optional<PathInZip> zipped = PathInZip::find(folder)) {
        for (const std::string_view name : zipped->children()) {
            paths.push_back(folder / pathFromUtf8(name));
        }
    } else {
        std::error_code error;
        std::ranges::copy(std::filesystem::directory_iterator(folder, error), std::back_inserter(paths));
    }
    return paths;
}

std::vector<Path> visibleFiles(const Path& folder, int depth, const Progress& progress) {
    std::vector<Path> files;
    if (PathInZip::find(folder)) {
        addFilesInZip(folder, depth, files);
    } else {
        addFilesOnDisk(folder, depth, progress, files);
    }
    sortNaturally(files);
    return files;
}

void requireOnDisk(const Path& path) {
    if (PathInZip::find(path)) {
        throw Error(formatted("it holds {}, whose format is not read inside a zip; unpack it first",
                              quoted(QString::fromStdString(nameOf(path)))));
    }
}

std::unique_ptr<std::istream> openForReading(const Path& path) {
    if (const std::optional<PathInZip> zipped = PathInZip::find(path); zipped && zipped->entry() != nullptr) {
        return zipped->open();
    }
    std::error_code error;
    const auto kind = status(path, error).type();
    if (kind == std::filesystem::file_type::not_found) {
        throw Error("there is no such file or folder");
    }
    // Opening a pipe would wait for ever.
    if (!error && kind != std::filesystem::file_type::regular) {
        throw Error("it is not a regular file");
    }
    auto file = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*file) {
        throw Error(errno == EACCES ? "you have no permission to read it" : std::generic_category().message(errno));
    }
    return file;
}

std::int64_t fileSize(const Path& path) {
    const std::optional<PathInZip> zipped = PathInZip::find(path);
    const ZipEntry* entry = zipped ? zipped->entry() : nullptr;
    return entry != nullptr ? entry->size : static_cast<std::int64_t>(file_size(path));
}

std::optional<Path> findBeside(const Path& header, const QString& name) {
    const Path folder = header.has_parent_path() ? header.parent_path() : Path(".");
    const QString cleaned = QString(name).replace('\\', '/').remove('"');
    const bool isAbsolute = cleaned.startsWith('/') || cleaned.mid(1, 2) == ":/";
    const QString moved = isAbsolute ? cleaned.section('/', -1) : cleaned;
    for (const QString& candidate : {name, cleaned, moved, QString(moved + ".gz")}) {
        if (auto path = fileInAnyCase(folder, candidate)) {
            return path;
        }
    }
    return std::nullopt;
}

} // namespace raysum
