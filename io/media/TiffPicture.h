#pragma once

#include <QImage>

namespace raysum {

/// A TIFF file in RGB or RGBA, packed without loss, with the image's texts as lines of KEY=TEXT in its description.
/// Qt's own writer leaves those out.
QByteArray encodeTiffPicture(const QImage& image);

} // namespace raysum
