#pragma once

#include "io/LoadVolume.h"

#include <QList>
#include <QTemporaryDir>
#include <QtEndian>

namespace raysum::test {

struct NamedFile {
    QString name;
    QByteArray bytes;
};

using Files = QList<NamedFile>;

/// A temporary folder that holds some files.
class TempFiles {
public:
    explicit TempFiles(const Files& files);

    [[nodiscard]] std::string path(const QString& name) const;

    /// Opens a file of the folder, or the folder itself for an empty name.
    [[nodiscard]] Volume load(const QString& name, SourceSettings options = {}) const;

    /// The message of the Error that loading throws; empty if it succeeds.
    [[nodiscard]] QString validationError(const QString& name, const SourceSettings& options = {}) const;

private:
    QTemporaryDir m_folder;
};

/// Size, type, spacing and real values, such as "2x1x2 int16, 0.5 0.75 ? mm: 1 2 3 4".
QString describe(const Volume& volume);

/// The side of the patient that each axis runs towards, such as "LPS"; empty without an orientation.
QString orientationLetters(const Volume& volume);

/// Whether the volume warns of `subject`; for an empty subject, whether it has no warning.
bool warnsOf(const Volume& volume, const QString& subject);

template <typename T>
QByteArray bytesOf(const std::vector<T>& values, bool bigEndian = false) {
    QByteArray bytes(static_cast<qsizetype>(values.size() * sizeof(T)), '\0');
    if (bigEndian) {
        qToBigEndian<T>(values.data(), std::ssize(values), bytes.data());
    } else {
        qToLittleEndian<T>(values.data(), std::ssize(values), bytes.data());
    }
    return bytes;
}

QByteArray gzip(const QByteArray& bytes);
QByteArray bzip2(QByteArray bytes);

} // namespace raysum::test
