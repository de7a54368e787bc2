#pragma once

#include <QDir>
#include <QLockFile>
#include <QTemporaryDir>

#include <string>
#include <vector>

namespace raysum {

/// The folder that writing to `path` makes or fills, through any symbolic links.
QString outputFolderOf(const std::string& path);

/// Where temporary files for that folder go. Throws Error if it cannot be a folder.
QString stagingParentOf(const std::string& path);

/// Files for a folder, which lie in a hidden one until all are whole. What a killed program leaves of it is removed by
/// the next one that writes there. Every Error names `path` and the cause.
class StagedFolder {
public:
    explicit StagedFolder(std::string path);

    /// Adds to the end of a file, which it makes if there is none.
    void append(const QString& name, QByteArrayView bytes) const;

    /// Removes the folder's `earlier` files and moves the new ones in, or else changes nothing. Other files stay.
    void commit(const QStringList& earlier) const;

private:
    using Moves = std::vector<std::pair<QString, QString>>;

    void moveAllOrNone(const Moves& moves) const;
    void requireNoInterruption() const;

    std::string m_path;
    QDir m_folder;
    QTemporaryDir m_staging;
    QLockFile m_lock;
    QDir m_staged;
};

} // namespace raysum
