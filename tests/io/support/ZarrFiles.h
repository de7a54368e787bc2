#pragma once

#include "tests/io/support/TempFiles.h"

namespace raysum::test {

/// JSON with single quotes for double ones.
QByteArray json(QByteArray text);

/// Zarr 2's metadata for 2x1x2 voxels of int16 in one plain chunk, but for the fields in `changes`.
QByteArray zarray(const QByteArray& changes = {});

/// The same for Zarr 3.
QByteArray zarrJson(const QByteArray& changes = {});

QByteArray blosc(const QByteArray& bytes);
QByteArray zstd(const QByteArray& bytes);
QByteArray withCrc32c(const QByteArray& bytes);

/// An empty chunk is left out. The index has a checksum.
QByteArray shard(const QList<QByteArray>& chunks, bool indexAtEnd = true);

/// A Zarr 2 array of int16 in `folder`, in plain chunks. Each value is its own index in the array.
Files countingArray(const QString& folder, const Shape& shape, const Shape& chunk);

} // namespace raysum::test
