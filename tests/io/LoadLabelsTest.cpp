#include "io/LoadLabels.h"

#include "core/Error.h"
#include "tests/io/support/Channels.h"
#include "tests/io/support/DicomImages.h"
#include "tests/io/support/ZarrFiles.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;
using namespace raysum::test::tags;

namespace {

/// A row of voxels along x. With several layers, the values of a voxel follow each other.
QByteArray row(const QByteArray& values, const QByteArray& fields = {}, int layers = 1, double stepX = 1) {
    return "NRRD0004\ntype: float\ndimension: 4\nencoding: text\nkinds: list space space space\nsizes: " +
           QByteArray::number(layers) + ' ' + QByteArray::number((values.count(' ') + 1) / layers) +
           " 1 1\nspace: LPS\nspace directions: none (" + QByteArray::number(stepX) + ",0,0) (0,1,0) (0,0,1)\n" +
           (fields.contains("origin") ? "" : "space origin: (0,0,0)\n") + fields + '\n' + values;
}

/// An image of four voxels for each of `segments`.
QByteArray dicomSegmentation(const char* type, const QList<quint16>& segments, const char* hex) {
    QList<Elements> groups;
    for (const quint16 segment : segments) {
        groups.append({{0x0020'9113, sequence({{{position, R"(0\0\0)"}}})},
                       {0x0062'000a, sequence({{{0x0062'000b, word(segment)}}})}});
    }
    // L* = 53.24, a* = 80.09 and b* = 67.20 are sRGB's red.
    const QList<Elements> described{
        {{0x0062'0004, word(2)}, {0x0062'0005, "Liver "}, {0x0062'000d, bytesOf<quint16>({34891, 53480, 50167})}},
        {{0x0062'0004, word(5)}, {0x0062'0005, "Tumour"}}};
    return dicomFile(slice(0, 1,
                           bytePixels(hex, {{modality, "SEG "},
                                            {columns, word(4)},
                                            {pixelSpacing, R"(1\1)"},
                                            {frameCount, QByteArray::number(segments.size())},
                                            {0x0062'0001, type},
                                            {0x0062'0002, sequence(described)},
                                            {0x0062'000e, word(200)},
                                            {0x5200'9230, sequence(groups)}})));
}

/// On a volume of four voxels.
LoadedLabels load(const Files& files, const SourceSettings& options = {}) {
    const TempFiles temp(files + Files{{"volume", row("1 1 1 1")}});
    return loadLabels(temp.path("labels"), options, temp.load("volume", options).report, ignoreProgress);
}

QString describeSegments(const LoadedLabels& loaded) {
    QStringList texts;
    for (const Segment& segment : loaded.segments) {
        texts << QString("%1 %2")
                     .arg(segment.label)
                     .arg(describeFrameAxes({.channels = {{segment.name, segment.color}}}));
    }
    return texts.join(", ");
}

} // namespace

class LoadLabelsTest : public QObject {
    Q_OBJECT

private slots:
    void laysLabelsOnTheVolume_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<SourceSettings>("options");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        const auto add = [](const char* name, const QByteArray& file, const char* expected, const char* warning = "",
                            const SourceSettings& options = {}) {
            QTest::newRow(name) << file << options << expected << warning;
        };
        add("bytes suffice", row("0 255 2 2"), "4x1x1 uint8, 1 1 1 mm: 0 255 2 2");
        add("the type grows", row("0 256 2 nan"), "4x1x1 uint16, 1 1 1 mm: 0 256 2 0");
        add("and grows again", row("0 65536 2 0"), "4x1x1 uint32, 1 1 1 mm: 0 65536 2 0");
        add("a coarser grid is not interpolated", row("2 8", "space origin: (1.5,0,0)\n", 1, 2),
            "4x1x1 uint8, 1 1 1 mm: 0 2 2 8");
        add("a reversed grid", row("1 2 3 4", "space origin: (3,0,0)\n", 1, -1), "4x1x1 uint8, 1 1 1 mm: 4 3 2 1");
        add("the crop applies", row("1 2 3 4"), "2x1x1 uint8, 1 1 1 mm: 2 3", "",
            {.crop = Box{{1, 3}, {0, 1}, {0, 1}}});
        add("a block takes its commonest label, however few", row("9 3 3 0"), "1x1x1 uint8, 4 4 4 mm: 3", "",
            {.downsample = 4});
        add("negative values", row("-1 2 0 0"), "4x1x1 uint8, 1 1 1 mm: 0 2 0 0", "below 0");
        add("nothing labelled", row("0 0 0 0"), "4x1x1 uint8, 1 1 1 mm: 0 0 0 0", "no voxel");
        add("frames that are no segments", row("1 5 2 5 3 5 4 5", {}, 2), "4x1x1 uint8, 1 1 1 mm: 1 2 3 4",
            "first of its 2");
        add("the smaller segment stays", dicomSegmentation("BINARY", {2, 5}, "0101010000000100"),
            "4x1x1 uint8, 1 1 1 mm: 2 2 5 0", "give up 1 of");
        add("a fraction counts from a half", dicomSegmentation("FRACTIONAL", {5}, "006364c8"),
            "4x1x1 uint8, 1 1 1 mm: 0 0 5 5");
    }

    void laysLabelsOnTheVolume() {
        QFETCH(QByteArray, file);
        QFETCH(SourceSettings, options);
        QFETCH(QString, warning);
        const LoadedLabels loaded = load({{"labels", file}}, options);
        QTEST(describe(*loaded.labels), "expected");
        QVERIFY(warnsOf({.warnings = loaded.warnings}, warning));
    }

    void namesTheLabelsThatArePresent_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("values");
        QTest::addColumn<QString>("segments");
        const auto add = [](const char* name, const QByteArray& file, const char* values, const char* segments) {
            QTest::newRow(name) << Files{{"labels", file}} << values << segments;
        };
        add("a label keeps its default colour", row("3 0 1 3"), "3 0 1 3", "1 #56b4e9, 3 #009e73");
        add("DICOM's segments", dicomSegmentation("BINARY", {2, 5}, "0100000000000100"), "2 0 5 0",
            "2 Liver#ff0000, 5 Tumour#cc79a7");
        add("DICOM's label map", dicomSegmentation("LABELMAP", {0}, "00020200"), "0 2 2 0", "2 Liver#ff0000");
        const QByteArray first = "Segment0_Name:=Bone\nSegment0_Color:=1 0.5 0\nSegment1_Name:=Screw\n";
        add("Slicer's values",
            row("0 4 2 0",
                first + "Segment0_LabelValue:=4\nSegment0_Layer:=0\nSegment1_LabelValue:=2\nSegment1_Layer:=0\n"),
            "0 4 2 0", "2 Screw#e69f00, 4 Bone#ff8000");
        add("Slicer's layers reuse a value",
            row("1 0 1 1 1 0 0 0",
                first + "Segment0_LabelValue:=1\nSegment0_Layer:=0\nSegment1_LabelValue:=1\nSegment1_Layer:=1\n", 2),
            "1 2 1 0", "1 Bone#ff8000, 2 Screw#e69f00");
        add("old Slicer has a layer for each", row("1 0 0 1 0 0 0 0", first, 2), "1 2 0 0",
            "1 Bone#ff8000, 2 Screw#e69f00");
        const QByteArray attributes =
            json("{'multiscales':[{'datasets':[{'path':'0'}]}], 'image-label':{'colors':[{'label-value':2, "
                 "'rgba':[0,128,255,9]}], 'properties':[{'label-value':3, 'class':'cell'}]}}");
        QTest::newRow("OME-Zarr's label image")
            << countingArray("labels/0", {1, 4}, {1, 4}) + Files{{"labels/.zattrs", attributes}} << "0 1 2 3"
            << "1 #56b4e9, 2 #0080ff, 3 cell#009e73";
    }

    void namesTheLabelsThatArePresent() {
        QFETCH(Files, files);
        const LoadedLabels loaded = load(files);
        QTEST(describe(*loaded.labels).section("mm: ", 1), "values");
        QTEST(describeSegments(loaded), "segments");
    }

    void refusesWhatIsNoLabelMap_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("cause");
        QTest::newRow("fractions") << row("0 0.5 1 1") << "it holds 0.5";
        QTest::newRow("infinity") << row("0 inf 1 1") << "whole numbers";
        QTest::newRow("elsewhere") << row("1 1", "space origin: (50,0,0)\n") << "do not overlap";
    }

    void refusesWhatIsNoLabelMap() {
        QFETCH(QByteArray, file);
        QFETCH(QString, cause);
        try {
            load({{"labels", file}});
            QFAIL("it was read");
        } catch (const Error& error) {
            QVERIFY2(QString(error.what()).contains(cause), error.what());
        }
    }
};

QTEST_GUILESS_MAIN(LoadLabelsTest)
#include "LoadLabelsTest.moc"
