#include "io/formats/tiff/OmeXml.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "io/support/FrameMetadata.h"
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

std::optional<double> secondsOf(const QXmlStreamAttributes& attributes, const QString& name) {
    const std::optional<double> value = parseFiniteNumber(attributes.value(name).trimmed().toString().toStdString());
    const std::optional<double> unitS =
        attributes.hasAttribute(name + "Unit") ? secondsPer(attributes.value(name + "Unit").toString()) : 1;
    return value && unitS ? std::optional(*value * *unitS) : std::nullopt;
}

ChannelInfo readChannel(const QXmlStreamAttributes& attributes) {
    ChannelInfo channel{plainName(attributes.value(attributes.hasAttribute("Name") ? "Name" : "Fluor").toString())};
    // RGBA as a signed integer, which some writers leave unsigned.
    bool valid = false;
    if (const auto rgba = static_cast<std::uint32_t>(attributes.value("Color").toLongLong(&valid)); valid) {
        channel.color = 0xFF000000U | rgba >> 8U;
    }
    return channel;
}

void readPlaneTime(const QXmlStreamAttributes& attributes, OmeImage& image) {
    if (const std::optional<double> timeS = secondsOf(attributes, "DeltaT")) {
        double& earliestS = image.timesS.try_emplace(attributes.value("TheT").toInt(), *timeS).first->second;
        earliestS = std::min(earliestS, *timeS);
    }
}

void readPixels(const QXmlStreamAttributes& attributes, OmeImage& image) {
    const auto size = [&](const char* name) { return integer(attributes, name, 1).value_or(1); };
    image.width = size("SizeX");
    image.height = size("SizeY");
    image.size = {.z = size("SizeZ"), .channel = size("SizeC"), .time = size("SizeT")};
    image.timeStepS = secondsOf(attributes, "TimeIncrement");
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
        while (xml.readNextStartElement()) {
            if (xml.name() == u"TiffData") {
                image.runs.push_back(readRun(xml));
                continue;
            }
            if (xml.name() == u"Channel") {
                image.channels.push_back(readChannel(xml.attributes()));
            } else if (xml.name() == u"Plane") {
                readPlaneTime(xml.attributes(), image);
            }
            xml.skipCurrentElement();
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
