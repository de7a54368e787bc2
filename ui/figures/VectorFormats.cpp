#include "ui/figures/VectorFormats.h"

#include "core/Error.h"

#include <QBuffer>
#include <QFontInfo>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

namespace raysum {
namespace {

/// Names from a file may hold characters that XML has no way to write.
QString withXmlCharactersOnly(QString text) {
    static const QRegularExpression others(R"([\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}])");
    return text.replace(others, QString(QChar(QChar::ReplacementCharacter)));
}

QString descriptionOf(const VectorPage& page) {
    return "raysum-format=1\nraysum-command=" + QString::fromStdString(page.command) + '\n';
}

QByteArray xmpOf(const VectorPage& page) {
    const QString packet = R"(<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">%1</rdf:li></rdf:Alt></dc:description>
</rdf:Description></rdf:RDF></x:xmpmeta>
<?xpacket end="w"?>)";
    return packet.arg(withXmlCharactersOnly(descriptionOf(page)).toHtmlEscaped()).toUtf8();
}

void paintPage(QPaintDevice& device, const QRectF& extent, const QColor& background,
               const std::function<void(QPainter&)>& paint) {
    QPainter painter;
    if (!painter.begin(&device)) {
        throw Error("Qt cannot start the page of a PDF or an SVG");
    }
    painter.setRenderHint(QPainter::LosslessImageRendering);
    if (background.alpha() > 0) {
        painter.fillRect(extent, background);
    }
    paint(painter);
}

} // namespace

QByteArray paintPdf(const VectorPage& page, const std::function<void(QPainter&)>& paint) {
    const double pointsPerPixel = 72.0 / page.dpi;
    // Qt's pages measure whole points. The figure keeps its own scale, so that its text has the size asked for.
    const QSize points = (QSizeF(page.pixels) * pointsPerPixel).toSize().expandedTo({1, 1});
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    QPdfWriter writer(&file);
    writer.setCreator("Raysum");
    writer.setDocumentXmpMetadata(xmpOf(page));
    writer.setResolution(page.dpi);
    writer.setPageSize(QPageSize(points, QString(), QPageSize::ExactMatch));
    writer.setPageMargins({});
    paintPage(writer, {{}, QSizeF(points) / pointsPerPixel}, page.background, paint);
    return file.data();
}

QByteArray paintSvg(const VectorPage& page, const std::function<void(QPainter&)>& paint) {
    QBuffer file;
    QSvgGenerator generator(QSvgGenerator::SvgVersion::Svg11); // SVG Tiny cannot clip.
    generator.setOutputDevice(&file);
    generator.setSize(page.pixels);
    generator.setViewBox(QRect({}, page.pixels));
    generator.setResolution(page.dpi);
    generator.setTitle("Raysum");
    generator.setDescription(descriptionOf(page));
    paintPage(generator, {{}, QSizeF(page.pixels)}, page.background, paint);

    // Qt writes its own alias, such as "Sans Serif", for which browsers take a serif font.
    static const QRegularExpression family(R"(font-family="[^"]*")");
    const QString name = QFontInfo(QFont()).family().remove('\'').toHtmlEscaped();
    return withXmlCharactersOnly(QString::fromUtf8(file.data()))
        .replace(family, QString(R"(font-family="'%1', sans-serif")").arg(name))
        .toUtf8();
}

} // namespace raysum
