#pragma once

#include "io/ImageWriter.h"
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

struct OpenedFile : Volume {
    LoadReport report;
};

OpenedFile openWhole(const SourceSettings& source);

/// A temporary folder that holds some files.
class TempFiles {
public:
    explicit TempFiles(const Files& files);

    [[nodiscard]] std::string path(const QString& name) const;

    /// Opens a file of the folder, or the folder itself for an empty name.
    [[nodiscard]] OpenedFile load(const QString& name, SourceSettings options = {}) const;

    /// The message of the Error that loading throws; empty if it succeeds.
    [[nodiscard]] QString validationError(const QString& name, const SourceSettings& options = {}) const;

private:
    QTemporaryDir m_folder;
};

/// Whether the source needs `file`, so that no output may replace it.
bool readsFile(const std::string& source, const std::string& file);

/// Size, type, spacing and real values, such as "2x1x2 int16, 0.5 0.75 ? mm: 1 2 3 4".
QString describe(const Volume& volume);

/// Such as "at 1 2 3, x 1 0 0, y 0 1 0, z 0 0 1, in a patient". It starts with "nowhere" if no position is known.
QString describePosition(const ImageGeometry& geometry);

/// The side of the patient that each axis runs towards, such as "LPS"; empty without an orientation.
QString orientationLetters(const Volume& volume);

/// Whether the report warns of `subject`; for an empty subject, whether it has no warning.
bool warnsOf(const LoadReport& report, const QString& subject);

/// Along each dimension of a shape, in its order.
using ShapeSpacingMm = std::vector<std::optional<double>>;

ImageMetadata metadataWith(const ShapeSpacingMm& spacingMm);

template <typename T>
QByteArray bytesOf(const std::vector<T>& values, bool bigEndian = false) {
    if (values.empty()) { // Qt would copy from a null pointer.
        return {};
    }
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
