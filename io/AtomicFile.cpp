#include "io/AtomicFile.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "io/formats/Format.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>

#include <filesystem>

namespace raysum {
namespace {

class WriteFailed : public std::exception {};

[[noreturn]] void refuse(const QSaveFile& file, const QString& cause) {
    throw Error(formatted("cannot write {}: {}", file.fileName().toStdString(), cause.toStdString()));
}

void open(QSaveFile& file) {
    const QFileInfo target(file.fileName());
    if (target.isDir()) {
        refuse(file, "it is a folder");
    }
    if (!target.dir().exists()) {
        refuse(file, "there is no folder " + target.path());
    }
    // The rename would replace a device or a pipe with a plain file.
    if (target.exists() && !target.isFile()) {
        refuse(file, "it is not a regular file");
    }
    if (!file.open(QIODevice::WriteOnly)) {
        refuse(file, file.errorString());
    }
}

} // namespace

void requireWritable(const std::string& path) {
    QSaveFile trial(QString::fromStdString(path));
    open(trial);
}

void requireOtherThan(const std::string& source, const std::string& path) {
    if (std::error_code missing; std::filesystem::equivalent(source, path, missing)) {
        throw Error(formatted("{} is the source, and would be overwritten; choose another name", path));
    }
    if (std::error_code missing;
        is_regular_file(pathFromUtf8(path), missing) && readsFile(pathFromUtf8(source), pathFromUtf8(path))) {
        throw Error(formatted("{} is a part of the source, and would be overwritten; choose another name", path));
    }
}

void writeAtomically(const std::string& path, const std::function<void(QIODevice&)>& write) {
    QSaveFile file(QString::fromStdString(path));
    open(file);
    try {
        write(file);
    } catch (const WriteFailed&) {
        refuse(file, file.errorString());
    }
    // commit() alone overlooks a failure to write the last buffered bytes in some versions of Qt.
    if (!file.flush() || !file.commit()) {
        refuse(file, file.errorString());
    }
}

void writeBytes(QIODevice& file, std::span<const std::byte> bytes) {
    if (file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes)) {
        throw WriteFailed();
    }
}

} // namespace raysum
