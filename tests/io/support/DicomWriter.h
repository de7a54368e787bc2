#pragma once

#include <QByteArray>
#include <QMap>

namespace raysum::test {

/// Values by tag, written as 0xGGGG'EEEE.
using Elements = QMap<std::uint32_t, QByteArray>;

/// `base` with `changes` made. A null value removes its element.
Elements with(Elements base, const Elements& changes);

/// The elements in the implicit little-endian encoding. On their own they are a file without a preamble.
QByteArray dataSet(const Elements& elements);

/// The value of a sequence.
QByteArray sequence(const QList<Elements>& items);

QByteArray dicomFile(const Elements& elements);

/// A file encoded again by GDCM, in the transfer syntax of that UID.
QByteArray transcoded(const QByteArray& file, const QByteArray& transferSyntax);

/// A file whose one image is already compressed, in the transfer syntax of that UID.
QByteArray withCompressedImage(const Elements& elements, const QByteArray& transferSyntax, const QByteArray& image);

} // namespace raysum::test
