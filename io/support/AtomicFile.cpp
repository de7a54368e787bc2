#include "io/support/AtomicFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>

#include <cerrno>
#include <filesystem>
#include <optional>

#include <unistd.h>

namespace raysum {
namespace {

class WriteFailed : public std::exception {};

/// A disk that fills up takes a part of a write, and QSaveFile sees no error in that. Writing the rest brings the error
/// and its cause. Open it unbuffered, or the buffer's writes would not pass here.
class CheckedSaveFile final : public QSaveFile {
public:
    using QSaveFile::QSaveFile;

    /// The cause of the first failed write. A seek clears QSaveFile's own record.
    [[nodiscard]] const std::optional<QString>& failure() const { return m_failure; }

protected:
    qint64 writeData(const char* bytes, qint64 count) override {
        for (qint64 done = 0; done < count;) {
            const qint64 written = QSaveFile::writeData(bytes + done, count - done);
            if (written <= 0) {
                m_failure = m_failure.value_or(errorString());
                return -1;
            }
            done += written;
        }
        return count;
    }

private:
    std::optional<QString> m_failure;
};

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
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered)) {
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
    CheckedSaveFile file(QString::fromStdString(path));
    open(file);
    try {
        write(file);
    } catch (const WriteFailed&) {
        refuse(file, file.failure().value_or(file.errorString()));
    }
    if (file.failure()) {
        refuse(file, *file.failure());
    }
    // A disk on the network may only say now that it is full, and commit() would not listen.
    if (fsync(file.handle()) != 0 && (errno == ENOSPC || errno == EDQUOT || errno == EIO)) {
        refuse(file, qt_error_string(errno));
    }
    if (!file.commit()) {
        refuse(file, file.errorString());
    }
}

void writeBytes(QIODevice& file, std::span<const std::byte> bytes) {
    if (file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes)) {
        throw WriteFailed();
    }
}

} // namespace raysum
