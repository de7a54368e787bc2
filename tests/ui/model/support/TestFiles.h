#pragma once

#include "core/image/Volume.h"

#include <QTemporaryDir>

namespace raysum::test {

/// Empty for a file that cannot be read.
QByteArray contentsOf(const QString& path);
void writeFile(const QString& path, const QByteArray& contents);

/// Hidden ones too.
QStringList namesIn(const QTemporaryDir& folder);

/// Writes a volume as NRRD, with what it states of its spacing, orientation and origin, and returns the path.
QString writeVolume(const QTemporaryDir& folder, const QString& name, const Volume& volume);

/// Writes volumes of UInt16 with one size as the time points of a NRRD, and returns the path.
QString writeSeries(const QTemporaryDir& folder, const QString& name, const std::vector<Volume>& timePoints);

} // namespace raysum::test
