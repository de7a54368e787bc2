#include "io/support/AtomicFile.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/FormatRegistry.h"
#include "io/support/FileNames.h"
#include "io/support/MessageText.h"
#include "io/support/OutputTransaction.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>

#include <cerrno>
#include <filesystem>
#include <map>
#include <optional>
#include <ranges>

#include <sys/stat.h>
#include <unistd.h>

namespace raysum {
namespace {

class WriteFailed : public std::exception {};

/// A disk that fills up takes a part of a write, and QSaveFile sees no error in that. Writing the rest brings the error
/// and its cause. Open it unbuffered, or the buffer's writes would not pass here.
class CheckedSaveFile final : public QSaveFile {
public:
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

void open(QSaveFile& file, const std::string& path) {
    requireUtf8Name(path);
    requireUtf8Name(linkTarget(path));
    file.setFileName(QString::fromStdString(path));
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

/// The same for all names of one file, and for all links to it.
using FileIdentity = std::pair<dev_t, ino_t>;

std::optional<FileIdentity> identityOf(const Path& path) {
    struct stat status{};
    return stat(path.c_str(), &status) == 0 ? std::optional(FileIdentity(status.st_dev, status.st_ino)) : std::nullopt;
}

/// A file in the folder may be a link that leads out of it, and a link elsewhere may lead in.
bool liesWithin(const Path& file, const FileIdentity& folder) {
    std::error_code error;
    for (Path path : {canonical(file, error), canonical(absolute(file, error).parent_path(), error)}) {
        for (; path.has_relative_path(); path = path.parent_path()) {
            if (identityOf(path) == folder) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

void requireWritable(const std::string& path) {
    QSaveFile trial;
    open(trial, path);
}

void requireRoom(const std::string& path, double leastBytes) {
    std::error_code error;
    const Path named = linkTarget(path);
    const Path target = named.has_filename() ? named : named.parent_path();
    const std::filesystem::space_info disk = space(is_directory(target, error) ? target : target.parent_path(), error);
    const auto freeBytes = static_cast<double>(geteuid() == 0 ? disk.free : disk.available);
    // Some file systems in user space state no size.
    if (!error && disk.capacity > 0 && leastBytes > freeBytes) {
        throw Error(formatted("cannot write {}: it needs at least {}, and its disk has {} free", path,
                              byteSize(leastBytes), byteSize(freeBytes)));
    }
}

void requireOtherThan(const std::string& input, const std::string& path, std::string_view noun,
                      std::vector<Path> within) {
    within.emplace_back(path);
    std::map<FileIdentity, Path> replaced;
    for (const Path& file : within) {
        if (const auto identity = identityOf(file)) {
            replaced.emplace(*identity, file);
        }
    }
    if (replaced.empty()) {
        return; // Listing the parts opens the input, which is slow for a large folder.
    }
    const auto refuseToReplace = [&](const Path& file, std::string_view part) {
        throw Error(formatted("{} is {}{}, and would be overwritten; choose another name", file.string(), part, noun));
    };
    if (const auto identity = identityOf(input); identity && replaced.contains(*identity)) {
        refuseToReplace(replaced.at(*identity), "");
    }
    for (const Path& part : filesOfAllSeries(input)) {
        const auto identity = identityOf(part);
        if (identity && replaced.contains(*identity)) {
            refuseToReplace(replaced.at(*identity), "a part of ");
        }
        if (!identity || !isFolder(part)) {
            continue;
        }
        for (const Path& file : replaced | std::views::values) {
            if (liesWithin(file, *identity)) {
                refuseToReplace(file, "a part of ");
            }
        }
    }
}

void requireOutside(const std::string& input, const std::string& folder, std::string_view noun) {
    if (const auto identity = identityOf(folder); identity && identityOf(input) && liesWithin(input, *identity)) {
        throw Error(
            formatted("{} {} {}; choose another folder", folder, identityOf(input) == identity ? "is" : "holds", noun));
    }
}

void writeAtomically(const std::string& path, const std::function<void(QIODevice&)>& write) {
    const auto owner = std::make_shared<CheckedSaveFile>();
    CheckedSaveFile& file = *owner;
    open(file, path);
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
    OutputTransaction::onCommit([owner] {
        if (!owner->commit()) {
            refuse(*owner, owner->errorString());
        }
    });
}

void writeBytes(QIODevice& file, std::span<const std::byte> bytes) {
    if (file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)) != std::ssize(bytes)) {
        throw WriteFailed();
    }
}

} // namespace raysum
