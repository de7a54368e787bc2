#pragma once

#include <QByteArray>
#include <QMap>

#include <variant>

namespace raysum::test {

/// Words of an MRC header by their place, counted from 0.
using MrcWords = QMap<int, std::variant<int, float>>;

/// Holds 2x1x2 voxels of int16 that measure 5, 7.5 and 20 ångströms, but for `changes`.
QByteArray mrcFile(const QByteArray& data, const MrcWords& changes = {}, bool bigEndian = false);

QByteArray npyFile(const QByteArray& type, const QByteArray& shape, const QByteArray& data, bool fortran = false,
                   char version = 1);

/// A grid of 2x1x2 points, 0.5, 0.75 and 2 apart. `encoding` is "ASCII" or "BINARY".
QByteArray vtkFile(const QByteArray& encoding, const QByteArray& sections);

} // namespace raysum::test
