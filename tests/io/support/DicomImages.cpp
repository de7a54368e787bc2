#include "tests/io/support/DicomImages.h"

namespace raysum::test {

using namespace tags;

QByteArray word(quint16 value) {
    return bytesOf<quint16>({value});
}

Elements slice(double z, qint16 value, const Elements& changes) {
    return with({{sopClass, "1.2.840.10008.5.1.4.1.1.2"},
                 {instanceUid, "1.2." + QByteArray::number(value)},
                 {modality, "CT"},
                 {seriesUid, "1.1"},
                 {position, R"(0\0\)" + QByteArray::number(z)},
                 {orientation, R"(1\0\0\0\1\0)"},
                 {samplesPerPixel, word(1)},
                 {photometric, "MONOCHROME2 "},
                 {rows, word(1)},
                 {columns, word(2)},
                 {pixelSpacing, R"(0.75\0.5)"},
                 {bitsAllocated, word(16)},
                 {bitsStored, word(16)},
                 {highBit, word(15)},
                 {isSigned, word(1)},
                 {pixels, bytesOf<qint16>({value, static_cast<qint16>(-value)})}},
                changes);
}

Files numbered(const QList<Elements>& images) {
    Files files;
    for (const Elements& image : images) {
        files.append({QString("IM%1").arg(files.size()), dicomFile(image)});
    }
    return files;
}

Files pair(const Elements& changes) {
    return numbered({slice(0, 1, changes), slice(2, 2, changes)});
}

Elements enhancedImage() {
    const auto frame = [](const char* where, const char* factor) {
        return Elements{{0x0020'9113, sequence({{{position, where}}})}, {0x0028'9145, sequence({{{slope, factor}}})}};
    };
    const Elements shared{{0x0020'9116, sequence({{{orientation, R"(1\0\0\0\1\0)"}}})},
                          {0x0028'9110, sequence({{{pixelSpacing, R"(3\4)"}}})}};
    return slice(0, 1,
                 {{position, {}},
                  {orientation, {}},
                  {pixelSpacing, {}},
                  {frameCount, "2"},
                  {0x5200'9229, sequence({shared})},
                  {0x5200'9230, sequence({frame(R"(0\0\5)", "10"), frame(R"(0\0\0)", "1")})},
                  {pixels, bytesOf<qint16>({1, 2, 3, 4})}});
}

Elements bytePixels(const char* hex, const Elements& changes) {
    return with({{bitsAllocated, word(8)},
                 {bitsStored, word(8)},
                 {highBit, word(7)},
                 {isSigned, word(0)},
                 {pixels, QByteArray::fromHex(hex)}},
                changes);
}

QString describeFrames(const Files& files, SourceSettings options) {
    const TempFiles temp(files);
    const LoadReport report = temp.load({}, options).report;
    QStringList frames;
    for (int frame = 0; frame < report.frameCount; ++frame) {
        options.frame = frame;
        frames.append(describe(temp.load({}, options)).section("mm: ", 1));
    }
    QString text = frames.join(" | ");
    for (const std::string& warning : report.warnings) {
        text += " ! " + QString::fromStdString(warning);
    }
    return text;
}

} // namespace raysum::test
