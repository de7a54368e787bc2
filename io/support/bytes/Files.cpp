#include "io/support/bytes/Files.h"

#include "core/Error.h"

#include <QStringList>

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace raysum {
namespace {

std::optional<Path> entryInAnyCase(const Path& folder, const QString& name) {
    std::error_code error;
    if (Path exact = folder / pathFromUtf8(name.toStdString()); exists(exact, error)) {
        return exact;
    }
    // macOS stores an accent apart from its letter.
    const auto folded = [](const QString& text) {
        return text.normalized(QString::NormalizationForm_C).toCaseFolded();
    };
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (folded(QString::fromStdString(nameOf(entry.path()))) == folded(name)) {
            return entry.path();
        }
    }
    return std::nullopt;
}

std::optional<Path> fileInAnyCase(const Path& folder, const QString& name) {
    std::optional<Path> path = name.startsWith('/') ? Path("/") : folder;
    for (const QString& part : name.split('/', Qt::SkipEmptyParts)) {
        path = path ? entryInAnyCase(*path, part) : std::nullopt;
    }
    std::error_code error;
    return path && is_regular_file(*path, error) ? path : std::nullopt;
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

std::unique_ptr<std::istream> openForReading(const Path& path) {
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
    return static_cast<std::int64_t>(file_size(path));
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
