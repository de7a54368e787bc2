#include "io/media/RasterWriter.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/media/TiffPicture.h"
#include "io/support/AtomicFile.h"

#include <QBuffer>
#include <QFileInfo>
#include <QImageWriter>

namespace raysum {

std::vector<std::string> imageFileExtensions() {
    return {".png", ".tif", ".tiff", ".jpg", ".jpeg"};
}

void saveImage(const std::string& path, QImage image, const std::string& command, const Progress& progress) {
    image.setText("Software", "Raysum");
    image.setText("raysum-format", "1");
    image.setText("raysum-command", QString::fromStdString(command));
    const QByteArray format = QFileInfo(QString::fromStdString(path)).suffix().toLower().toUtf8();
    // In memory first, since the encoders would print their own warnings about a full disk, and hide its cause.
    QBuffer encoded;
    QImageWriter writer(&encoded, format);
    if (format.startsWith("jp")) {
        writer.setQuality(95);
    }
    if (format.startsWith("tif")) {
        encoded.setData(encodeTiffPicture(image));
    } else if (!writer.write(image)) {
        throw Error(formatted("cannot write {}: {}", path, writer.errorString().toStdString()));
    }
    progress(1);
    writeAtomically(path, [&](QIODevice& file) { file.write(encoded.data()); });
}

} // namespace raysum
