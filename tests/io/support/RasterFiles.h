#pragma once

#include <QByteArray>
#include <QList>

namespace raysum::test {

enum class PngColor : std::uint8_t { Gray = 0, Rgb = 2, Palette = 3, GrayAlpha = 4, Rgba = 6 };

/// The rows are packed as PNG has them; the palette is red, green and blue in turn. `transparency` is the tRNS chunk.
QByteArray pngFile(int width, const QByteArrayList& rows, int bits = 8, PngColor color = PngColor::Gray,
                   const QByteArray& palette = {}, const QByteArray& transparency = {});

/// The rows are in the file's order, which is from the bottom up for a positive height. The palette is blue, green,
/// red and a spare byte in turn. With `runLengths`, the rows are already encoded.
QByteArray bmpFile(int width, int height, const QByteArrayList& rows, int bits, const QByteArray& palette = {},
                   bool runLengths = false);

/// 16 by 16 pixels that all have these one or three samples.
QByteArray flatJpegFile(const QByteArray& pixel);

/// One row of grey values.
QByteArray losslessJpegFile(const std::vector<std::uint16_t>& values);

} // namespace raysum::test
