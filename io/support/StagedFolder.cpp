#include "io/support/StagedFolder.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/FileNames.h"
#include "io/support/OutputTransaction.h"

#include <filesystem>
#include <ranges>
#include <span>

namespace raysum {
namespace {

constexpr const char* stagingLockName = "raysum.lock";

[[noreturn]] void refuseFolder(const std::string& path, std::string_view cause) {
    throw Error(formatted("cannot write {}: {}", path, cause));
}

void removeAbandonedStaging(const QDir& parent) {
    for (const QString& name : parent.entryList({".raysum-??????"}, QDir::Dirs | QDir::Hidden | QDir::NoSymLinks)) {
        QDir staging(parent.filePath(name));
        QLockFile lock(staging.filePath(stagingLockName));
        lock.setStaleLockTime(0); // Only the end of its owner frees a lock, however old it is.
        if (staging.exists(stagingLockName) && lock.tryLock()) {
            lock.unlock();
            staging.removeRecursively();
        }
    }
}

} // namespace

// Qt would take "link/.." for the folder that the link lies in, and so replace files that were not checked.
QString outputFolderOf(const std::string& path) {
    const std::string folder = linkTarget(path);
    requireUtf8Name(folder);
    return QDir::cleanPath(QString::fromStdString(folder));
}

// The folder itself if it exists, since its parent may lie on another disk or be read-only.
QString stagingParentOf(const std::string& path) {
    const QFileInfo target(outputFolderOf(path));
    if (target.isDir()) {
        return target.filePath();
    }
    if (target.exists()) {
        refuseFolder(path, "it is a file, and such a name stands for a folder");
    }
    if (!target.dir().exists()) {
        refuseFolder(path, "there is no folder " + target.path().toStdString());
    }
    return target.path();
}

StagedFolder::StagedFolder(std::string path)
    : m_path(std::move(path)), m_folder(outputFolderOf(m_path)), m_staging(stagingParentOf(m_path) + "/.raysum-XXXXXX"),
      m_lock(m_staging.filePath(stagingLockName)), m_staged(m_staging.filePath("new")) {
    // A temporary folder is private, unlike one inside it.
    if (!m_staging.isValid() || !QDir(m_staging.path()).mkdir("new")) {
        refuseFolder(m_path, "no folder can be made there");
    }
    removeAbandonedStaging(QFileInfo(m_staging.path()).dir());
    m_lock.tryLock(); // A folder without a lock is never taken for abandoned.
}

void StagedFolder::append(const QString& name, QByteArrayView bytes) const {
    requireNoInterruption();
    QFile file(m_staged.filePath(name));
    bool isSound = file.open(QIODevice::Append | QIODevice::Unbuffered);
    // A full disk first causes a short write, and only the next write gives the error.
    while (isSound && !bytes.isEmpty()) {
        const qint64 written = file.write(bytes.data(), bytes.size());
        isSound = written > 0;
        bytes.slice(isSound ? written : 0);
    }
    if (isSound) {
        file.close(); // A disk on the network may only say now that it is full.
    }
    if (!isSound || file.error() != QFileDevice::NoError) {
        refuseFolder(m_path, file.errorString().toStdString());
    }
}

void StagedFolder::commit(const QStringList& earlier) const {
    if (!m_folder.exists()) {
        moveAllOrNone({{m_staged.path(), m_folder.path()}});
        return;
    }
    // All earlier files go first, so the folder never has those of two results.
    Moves moves;
    for (const QString& name : earlier) {
        moves.emplace_back(m_folder.filePath(name), m_staging.filePath(name));
    }
    for (const QString& name : m_staged.entryList(QDir::Files)) {
        moves.emplace_back(m_staged.filePath(name), m_folder.filePath(name));
    }
    moveAllOrNone(moves);
}

/// After a failure or an interruption, it moves back what it has moved.
void StagedFolder::moveAllOrNone(const Moves& moves) const {
    for (std::size_t done = 0; done < moves.size(); ++done) {
        std::error_code error;
        std::filesystem::rename(moves[done].first.toStdString(), moves[done].second.toStdString(), error);
        if (error || OutputTransaction::isInterrupted()) {
            for (const auto& [from, to] : std::span(moves).first(error ? done : done + 1) | std::views::reverse) {
                std::error_code ignored;
                std::filesystem::rename(to.toStdString(), from.toStdString(), ignored);
            }
            requireNoInterruption();
            refuseFolder(m_path, error.message());
        }
    }
}

void StagedFolder::requireNoInterruption() const {
    if (OutputTransaction::isInterrupted()) {
        refuseFolder(m_path, "it was interrupted");
    }
}

} // namespace raysum
