#pragma once

#include "tests/ui/model/support/TestFiles.h"

#include <QJsonObject>
#include <QTemporaryDir>

namespace raysum::test {

struct Outcome {
    int status = -1; ///< -1 after a crash.
    QString output;
    QString errors;

    [[nodiscard]] QJsonObject json() const;
};

/// Runs a shell line in a folder, with the built program first on the PATH.
Outcome runLine(const QTemporaryDir& folder, const QString& line);

/// Of a file in the repository.
QString sourcePath(const QString& name);

/// A text chunk of a PNG, to the letter: Qt's reader would run its spaces together.
QString pngText(const QString& path, const QByteArray& key);

} // namespace raysum::test
