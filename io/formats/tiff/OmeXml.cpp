#include "io/formats/tiff/OmeXml.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/support/MessageText.h"

#include <QXmlStreamReader>

#include <algorithm>

namespace raysum::tiff {
namespace {

std::optional<std::int64_t> integer(const QXmlStreamAttributes& attributes, const char* name, int least) {
    if (!attributes.hasAttribute(name)) {
        return std::nullopt;
    }
    bool valid = false;
    const int value = attributes.value(name).toInt(&valid);
    if (!valid || value < least) {
        throw Error(formatted("its OME description gives {} as {}", name, quoted(attributes.value(name).toString())));
    }
    return value;
}

void readPixels(const QXmlStreamAttributes& attributes, OmeImage& image) {
    const auto size = [&](const char* name) { return integer(attributes, name, 1).value_or(1); };
    image.width = size("SizeX");
    image.height = size("SizeY");
    image.size = {.z = size("SizeZ"), .channel = size("SizeC"), .time = size("SizeT")};
    image.order = attributes.value("DimensionOrder").toString();
    if (!image.order.startsWith("XY") || !std::ranges::is_permutation(image.order, QString("XYZCT"))) {
        throw Error("its OME description gives DimensionOrder as " + quoted(image.order));
    }
    for (const Axis axis : allAxes) {
        const QString name = QString("PhysicalSize") + "XYZ"[static_cast<int>(axis)];
        image.step[axis] = parseNumber(attributes.value(name).trimmed().toString().toStdString()).value_or(0);
        image.unit[axis] = attributes.hasAttribute(name + "Unit") ? attributes.value(name + "Unit").toString() : "um";
    }
}

OmeRun readRun(QXmlStreamReader& xml) {
    const QXmlStreamAttributes attributes = xml.attributes();
    const auto index = [&](const char* name) { return integer(attributes, name, 0).value_or(0); };
    OmeRun run{.first = {.z = index("FirstZ"), .channel = index("FirstC"), .time = index("FirstT")},
               .firstPage = index("IFD"),
               .count = integer(attributes, attributes.hasAttribute("NumPlanes") ? "NumPlanes" : "PlaneCount", 0)};
    if (!run.count && attributes.hasAttribute("IFD")) {
        run.count = 1;
    }
    while (xml.readNextStartElement()) {
        run.fileName = xml.attributes().value("FileName").toString();
        run.fileId = xml.readElementText(QXmlStreamReader::SkipChildElements).trimmed();
    }
    return run;
}

/// Moves to the next child element of that name.
bool nextChild(QXmlStreamReader& xml, QStringView name) {
    while (xml.readNextStartElement()) {
        if (xml.name() == name) {
            return true;
        }
        xml.skipCurrentElement();
    }
    return false;
}

void readImage(QXmlStreamReader& xml, std::vector<OmeImage>& images) {
    const QString name = xml.attributes().value("Name").toString();
    while (nextChild(xml, u"Pixels")) {
        OmeImage& image = images.emplace_back(OmeImage{.name = name});
        readPixels(xml.attributes(), image);
        while (nextChild(xml, u"TiffData")) {
            image.runs.push_back(readRun(xml));
        }
    }
}

} // namespace

OmeDocument parseOme(const QString& xml) {
    QXmlStreamReader reader(xml.trimmed());
    reader.readNextStartElement();
    OmeDocument document{.fileId = reader.attributes().value("UUID").toString()};
    while (reader.readNextStartElement()) {
        if (reader.name() == u"Image") {
            readImage(reader, document.images);
            continue;
        }
        if (reader.name() == u"BinaryOnly") {
            document.metadataFile = reader.attributes().value("MetadataFile").toString();
        }
        reader.skipCurrentElement();
    }
    if (reader.hasError()) {
        throw Error("its OME description is damaged: " + quoted(reader.errorString()));
    }
    return document;
}

} // namespace raysum::tiff
