#include "io/reading/Files.h"

#include "core/Error.h"

#include <QStringList>

#include <cerrno>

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

std::ifstream openForReading(const Path& path) {
    std::error_code error;
    const auto kind = status(path, error).type();
    if (kind == std::filesystem::file_type::not_found) {
        throw Error("there is no such file or folder");
    }
    // Opening a pipe would wait for ever.
    if (!error && kind != std::filesystem::file_type::regular) {
        throw Error("it is not a regular file");
    }
    std::ifstream file(path, std::ios::binary);
    if (!file) {
        throw Error(errno == EACCES ? "you have no permission to read it" : std::generic_category().message(errno));
    }
    return file;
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
