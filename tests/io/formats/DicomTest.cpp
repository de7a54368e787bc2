#include "core/Error.h"
#include "io/SeriesList.h"
#include "io/support/AtomicFile.h"
#include "tests/io/support/DicomImages.h"
#include "tests/io/support/GermanLocale.h"
#include "tests/io/support/RasterFiles.h"
#include "tests/io/support/TempFiles.h"

#include <QTest>

#include <algorithm>

using namespace raysum;
using namespace raysum::test;
using namespace raysum::test::tags;

namespace {

Files colorImage(const char* model, quint16 inPlanes, const char* hex) {
    return numbered({slice(0, 1,
                           {{samplesPerPixel, word(3)},
                            {photometric, model},
                            {planar, word(inPlanes)},
                            {bitsAllocated, word(8)},
                            {bitsStored, word(8)},
                            {isSigned, word(0)},
                            {pixels, QByteArray::fromHex(hex)}})});
}

/// An image of the indices 0 and 2 into a palette that has only reds, and starts at 1.
Files paletteImage(std::uint32_t redTag, quint16 bits, const QByteArray& reds, const QByteArray& zeros) {
    const QByteArray descriptor = bytesOf<quint16>({2, 1, bits});
    return numbered({slice(0, 1,
                           bytePixels("0002", {{photometric, "PALETTE COLOR "},
                                               {0x0028'1101, descriptor},
                                               {0x0028'1102, descriptor},
                                               {0x0028'1103, descriptor},
                                               {redTag, reds},
                                               {redTag + 1, zeros},
                                               {redTag + 2, zeros}}))});
}

/// Images of three pixels, each given by its depth and its segment, on a grid of 2 mm.
Files segmentation(const char* type, const QList<std::pair<int, quint16>>& images, const Elements& values) {
    QList<Elements> groups;
    for (const auto& [z, segment] : images) {
        groups.append({{0x0020'9113, sequence({{{position, R"(0\0\)" + QByteArray::number(z)}}})},
                       {0x0062'000a, sequence({{{0x0062'000b, word(segment)}}})}});
    }
    const Elements file{{modality, "SEG "},
                        {columns, word(3)},
                        {sliceSpacing, "2"},
                        {frameCount, QByteArray::number(images.size())},
                        {0x0062'0001, type},
                        {0x0062'0002, sequence({{{0x0062'0004, word(5)}, {0x0062'0005, "Liver "}}})},
                        {0x5200'9230, sequence(groups)}};
    return {{"seg", dicomFile(slice(0, 1, with(file, values)))}};
}

const QString plain = "2x1x2 int16, 0.5 0.75 2 mm: 1 -1 2 -2";

struct Opening {
    QString name; ///< Empty for the folder.
    SourceSettings options;
};

void addRow(const char* name, const Files& files, const QString& expected = plain, const QString& warning = {},
            const Opening& opening = {}) {
    QTest::newRow(name) << files << expected << warning << opening;
}

void addGeometryRows() {
    const Files gap = numbered({slice(0, 10), slice(2, 20), slice(4, 30), slice(8, 70)});
    const QByteArray sagittal = R"(0\1\0\0\0\-1)";
    addRow("positions beat names, numbers and the stated spacing",
           numbered({slice(2, 2, {{instanceNumber, "1"}, {sliceSpacing, "-5"}}),
                     slice(0, 1, {{instanceNumber, "2"}, {sliceSpacing, "-5"}})}));
    addRow("order follows the normal", numbered({slice(0, 2, {{orientation, sagittal}}),
                                                 slice(0, 1, {{orientation, sagittal}, {position, R"(2\0\0)"}})}));
    addRow("a missing slice", gap, "2x1x5 float32, 0.5 0.75 2 mm: 10 -10 20 -20 30 -30 50 -50 70 -70", "resampled");
    addRow("a missing slice as stored", gap, "2x1x4 int16, 0.5 0.75 2.6667 mm: 10 -10 20 -20 30 -30 70 -70", "unevenly",
           {.options = {.asStored = true}});
    addRow("rounded positions", numbered({slice(0, 1), slice(0.62, 2), slice(1.25, 3)}),
           "2x1x3 int16, 0.5 0.75 0.625 mm: 1 -1 2 -2 3 -3");
    addRow("a tilt of half a pixel", numbered({slice(0, 2), slice(0, 4, {{position, R"(0.25\0\2)"}})}),
           "3x1x2 float32, 0.5 0.75 2 mm: 2 -2 -4 0 0 -4", "tilted by 7.1°");
    addRow("sheared rows",
           numbered({slice(0, 1,
                           {{orientation, R"(1\0\0\0.6\0.8\0)"},
                            {pixelSpacing, R"(5\3)"},
                            {rows, word(2)},
                            {pixels, bytesOf<qint16>({1, 2, 3, 4})}})}),
           "3x2x1 float32, 3 4 ? mm: 1 2 1 1 3 4", "sheared by 36.9°");
    addRow("a crop of one resampled slice", gap, "1x1x1 float32, 0.5 0.75 2 mm: -50", "resampled",
           {.options = {.crop = Box{{1, 2}, {0, 1}, {3, 4}}}});
    addRow("no positions",
           numbered({slice(0, 2, {{position, {}}, {instanceNumber, "10"}, {sliceSpacing, "2"}}),
                     slice(0, 1, {{position, {}}, {instanceNumber, "9"}, {sliceSpacing, "2"}})}),
           plain, "no positions");
    addRow("positions that are no places", numbered({slice(-1e308, 1), slice(1e308, 2)}),
           "2x1x2 int16, 0.5 0.75 ? mm: 1 -1 2 -2", "no positions");
    addRow("no pixel spacing", pair({{pixelSpacing, {}}}), "2x1x2 int16, ? ? 2 mm: 1 -1 2 -2");
    addRow("decimal commas", pair({{pixelSpacing, R"(0,75\0,5)"}}));
    addRow("the spacing option", pair({}), "2x1x2 int16, 1 2 3 mm: 1 -1 2 -2", {},
           {.options = {.spacingMm = Vec3{1, 2, 3}}});
    addRow("time points",
           numbered({slice(0, 1, {{instanceNumber, "3"}}), slice(2, 2, {{instanceNumber, "4"}}),
                     slice(0, 7, {{instanceNumber, "1"}}), slice(2, 8, {{instanceNumber, "2"}})}),
           plain, "only their numbers", {.options = {.frame = 1}});
    addRow("enhanced multi-frame", numbered({enhancedImage()}), "2x1x2 float32, 4 3 5 mm: 3 4 10 20");
    addRow("a dose grid",
           numbered({slice(0, 1,
                           {{frameCount, "2"},
                            {0x3004'000c, R"(0\-4)"},
                            {0x3004'000e, "0.5"},
                            {pixels, bytesOf<qint16>({1, 2, 3, 4})}})}),
           "2x1x2 int16, 0.5 0.75 4 mm: 1.5 2 0.5 1");
}

void addValueRows() {
    const QString gray = "2x1x1 uint8, 0.5 0.75 ? mm: 30 59";
    addRow("one scale keeps the type", pair({{slope, "2"}, {intercept, "-1024"}}),
           "2x1x2 int16, 0.5 0.75 2 mm: -1022 -1026 -1020 -1028");
    addRow("each slice has its own slope", numbered({slice(0, 1, {{slope, "0.5"}}), slice(2, 2, {{slope, "3"}})}),
           "2x1x2 float32, 0.5 0.75 2 mm: 0.5 -0.5 6 -6");
    addRow("slope 0", pair({{slope, "0"}}));
    addRow("12 signed bits among others",
           numbered({slice(
               0, 1, {{bitsStored, word(12)}, {highBit, word(11)}, {pixels, bytesOf<quint16>({0x0fff, 0x8005})}})}),
           "2x1x1 int16, 0.5 0.75 ? mm: -1 5");
    addRow(
        "float pixels",
        numbered({slice(0, 1, {{bitsAllocated, word(32)}, {pixels, {}}, {0x7fe0'0008, bytesOf<float>({0.25, -3})}})}),
        "2x1x1 float32, 0.5 0.75 ? mm: 0.25 -3");
    addRow("RGB", colorImage("RGB", 0, "640000006400"), gray, "luminance");
    addRow("RGB in planes", colorImage("RGB", 1, "640000640000"), gray, "luminance");
    addRow("YBR with shared colour", colorImage("YBR_FULL_422", 0, "1e3b8080"), gray, "luminance");
    const QString reds = "2x1x1 uint8, 0.5 0.75 ? mm: 30 60";
    addRow("a palette of words",
           paletteImage(0x0028'1201, 16, bytesOf<quint16>({100 * 257, 200 * 257}), QByteArray(4, 0)), reds,
           "luminance");
    addRow("a palette of bytes", paletteImage(0x0028'1201, 8, QByteArray::fromHex("64c8"), QByteArray(2, 0)), reds,
           "luminance");
    addRow("a segmented palette",
           paletteImage(0x0028'1221, 16, bytesOf<quint16>({0, 1, 100 * 257, 1, 1, 200 * 257}),
                        bytesOf<quint16>({0, 1, 0, 2, 1, 0, 0})),
           reds, "luminance");
}

void addSegmentationRows() {
    const auto binary = [](const char* hex) {
        return segmentation("BINARY", {{4, 2}, {0, 5}, {4, 5}},
                            bytePixels(hex, {{bitsAllocated, word(1)}, {bitsStored, word(1)}, {highBit, word(0)}}));
    };
    // From the lowest bit on: 100 110 011.
    const QString liver = "3x1x3 uint8, 0.5 0.75 2 mm: 1 1 0 0 0 0 0 1 1";
    addRow("left-out images are empty", binary("9901"), "3x1x3 uint8, 0.5 0.75 2 mm: 0 0 0 0 0 0 1 0 0",
           R"(1: "Liver")");
    addRow("bits run on across images", binary("9901"), liver, "segment", {.options = {.frame = 1}});
    addRow("bits padded to bytes", binary("01030600"), liver, "segment", {.options = {.frame = 1}});
    addRow("fractions", segmentation("FRACTIONAL", {{0, 5}}, bytePixels("0032c8", {{0x0062'000e, word(200)}})),
           "3x1x1 uint8, 0.5 0.75 2 mm: 0 0.25 1");
    addRow("a label map",
           segmentation("LABELMAP", {{2, 0}, {0, 0}}, bytePixels("000500070000", {{photometric, "PALETTE COLOR "}})),
           "3x1x2 uint8, 0.5 0.75 2 mm: 7 0 0 0 5 0");
    addRow("no millions of empty slices",
           segmentation("BINARY", {{0, 5}, {9'000'000, 5}}, bytePixels("000100010000", {})),
           "3x1x2 uint8, 0.5 0.75 9e+06 mm: 0 1 0 1 0 0");
    addRow("a scan comes before its segmentation", binary("9901") + pair({}), plain, "2 series");
}

Files hospitalDisc() {
    const auto localiser = [](qint16 number, const char* plane) {
        return dicomFile(slice(
            0, number, {{seriesUid, "1.2"}, {0x0008'0008, R"(ORIGINAL\PRIMARY\LOCALIZER)"}, {orientation, plane}}));
    };
    const Elements named{{0x0008'103e, "Head"}, {0x0010'0010, "Name^Private"}, {0x0020'0011, "3"}};
    return {{"DICOMDIR", dicomFile({{0x0004'1130, "DISC"}})},
            {"LOG.TXT", "burnt"},
            {"IHE_PDI/1.png", pngFile(1, {"x"})},
            {"DICOM/ST0/SE0/IM0", localiser(7, R"(1\0\0\0\0\-1)")},
            {"DICOM/ST0/SE0/IM1", localiser(8, R"(0\1\0\0\0\-1)")},
            {"DICOM/ST0/SE1/IM0", dicomFile(slice(0, 1, named))},
            {"DICOM/ST0/SE1/IM1", dicomFile(slice(2, 2, named))},
            {"DICOM/ST0/SE1/IM2", dicomFile(slice(4, 3, named))},
            {"DICOM/ST0/SE2/IM0", dicomFile(slice(0, 9, {{seriesUid, "1.3"}, {position, {}}, {orientation, {}}}))},
            {"DICOM/ST0/SE3/SR0", dicomFile({{sopClass, "1.2.840.10008.5.1.4.1.1.88.22"}, {modality, "SR"}})}};
}

void addFolderRows() {
    const Files two = numbered({slice(1, 9, {{seriesUid, "1.2"}}), slice(0, 1), slice(2, 2)});
    const QString other = "2x1x1 int16, 0.5 0.75 ? mm: 9 -9";
    addRow("the largest series", two, plain, "largest of 2 series");
    addRow("a chosen series", two, other, {}, {.options = {.series = 1}});
    addRow("a file opens its series", two, plain, {}, {"IM2"});
    addRow("a file opens its smaller series", two, other, {}, {"IM0"});
    addRow("a localiser in the same series",
           numbered({slice(0, 9, {{orientation, R"(1\0\0\0\0\-1)"}}), slice(0, 1), slice(2, 2)}), plain, "2 series");
    addRow("a copy of a file", numbered({slice(0, 1), slice(2, 2), slice(2, 2)}));
    addRow("stray files", pair({}) + Files{{"notes.txt", "hello"}}, plain, "notes.txt");
    addRow("nested folders",
           {{"Ärzte/頭/a", dicomFile(slice(0, 1))}, {"b/b.DCM", dicomFile(slice(2, 2))}, {"DICOMDIR", "x"}});
    const QString head = "2x1x3 int16, 0.5 0.75 2 mm: 1 -1 2 -2 3 -3";
    addRow("a hospital disc", hospitalDisc(), head, "3 files of another kind");
    addRow("the index of a disc", hospitalDisc(), head, "largest of 3 series", {"DICOMDIR"});
    addRow("localisers stay together", hospitalDisc(), "2x1x2 int16, 0.5 0.75 ? mm: 7 -7 8 -8", "no true volume",
           {"DICOM/ST0/SE0/IM1"});
    addRow("an empty file", pair({}) + Files{{"IM2", ""}}, plain, R"(that is empty: "IM2")");
    addRow("a file cut within its header", pair({}) + Files{{"IM2", dicomFile(slice(4, 3)).first(200)}}, plain,
           R"(truncated): "IM2")", {"IM0"});
    addRow("gzipped slices", {{"a.gz", gzip(dicomFile(slice(0, 1)))}, {"b.gz", gzip(dicomFile(slice(2, 2)))}}, plain,
           {}, {"a.gz"});
    addRow("implicit elements under a header that says explicit",
           {{"a", dicomFile(slice(0, 1))
                      .replace(QByteArray("10008.1.2", 10), "10008.1.2.1" + QByteArray(1, 0))
                      .replace("UI\x12", "UI\x14")}},
           "2x1x1 int16, 0.5 0.75 ? mm: 1 -1");
    addRow("no preamble", {{"a", dataSet(slice(0, 1))}, {"b", dataSet(slice(2, 2))}});
}

} // namespace

class DicomTest : public QObject {
    Q_OBJECT

    GermanLocale m_locale;

private slots:
    void takesTimePointsAtOnePositionAsFrames() {
        constexpr std::uint32_t time = 0x0020'0100;
        const TempFiles temp(numbered({slice(0, 7, {{time, "2 "}}), slice(0, 5, {{time, "1 "}})}));
        const OpenedFile second = temp.load({}, {.frame = 1});
        QCOMPARE(second.report.frameCount, 2);
        QVERIFY(describe(second).endsWith("mm: 7 -7"));
    }

    void readsASequenceOfVeryManyItems() {
        const Elements image = slice(0, 1, {{0x5200'9229, sequence(QList<Elements>(300'000))}});
        QVERIFY(describe(TempFiles(numbered({image})).load("IM0")).endsWith("mm: 1 -1"));
    }

    void protectsTheSiblingsOfAFile() {
        const TempFiles temp(numbered({slice(0, 1), slice(1, 2)}));
        QVERIFY_THROWS_EXCEPTION(Error, requireOtherThan(temp.path("IM0"), temp.path("IM1")));
    }

    void namesTheResampledSize() {
        const TempFiles temp(numbered({slice(0, 1), slice(2, 2), slice(4, 3), slice(8, 4)}));
        QVERIFY(warnsOf(temp.load({}).report, "2×1×5"));
        QVERIFY(warnsOf(temp.load({}, {.asStored = true}).report, "2×1×5"));
    }

    void reads_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        QTest::addColumn<Opening>("opening");
        addGeometryRows();
        addValueRows();
        addSegmentationRows();
        addFolderRows();
    }

    void reads() {
        QFETCH(const Files, files);
        QFETCH(const QString, warning);
        QFETCH(const Opening, opening);
        const OpenedFile volume = TempFiles(files).load(opening.name, opening.options);
        QTEST(describe(volume), "expected");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void decodes_data() {
        QTest::addColumn<QByteArray>("syntax");
        QTest::newRow("explicit") << QByteArray("1.2.840.10008.1.2.1");
        QTest::newRow("deflated") << QByteArray("1.2.840.10008.1.2.1.99");
        QTest::newRow("big-endian") << QByteArray("1.2.840.10008.1.2.2");
        QTest::newRow("RLE") << QByteArray("1.2.840.10008.1.2.5");
        QTest::newRow("lossless JPEG") << QByteArray("1.2.840.10008.1.2.4.70");
        QTest::newRow("JPEG-LS") << QByteArray("1.2.840.10008.1.2.4.80");
        QTest::newRow("JPEG 2000") << QByteArray("1.2.840.10008.1.2.4.90");
    }

    void decodes() {
        QFETCH(const QByteArray, syntax);
        std::vector<qint16> ramp(std::size_t{64} * 48 * 3);
        std::ranges::generate(ramp, [value = qint16{-1000}]() mutable { return value++; });
        const QByteArray file =
            transcoded(dicomFile(slice(
                           0, 1, {{columns, word(64)}, {rows, word(48)}, {frameCount, "3 "}, {pixels, bytesOf(ramp)}})),
                       syntax);
        const TempFiles temp({{"whole", file}, {"cut", file.chopped(60)}, {"packed", gzip(file)}});
        const OpenedFile volume = temp.load("whole");
        QCOMPARE(volume.size(), (Size3{64, 48, 3}));
        QVERIFY(std::ranges::equal(volume.voxels.as<qint16>(), ramp));
        QVERIFY(std::ranges::equal(temp.load("packed").voxels.as<qint16>(), ramp));
        QVERIFY(temp.validationError("cut").contains("truncated"));
    }

    void decodesLossyJpeg_data() {
        QTest::addColumn<QByteArray>("model");
        QTest::addColumn<QByteArray>("pixel");
        QTest::newRow("grey") << QByteArray("MONOCHROME2 ") << QByteArray::fromHex("7c");
        QTest::newRow("YBR") << QByteArray("YBR_FULL_422") << QByteArray::fromHex("c86432");
        QTest::newRow("YBR under a header that says RGB") << QByteArray("RGB ") << QByteArray::fromHex("c86432");
    }

    void decodesLossyJpeg() {
        QFETCH(const QByteArray, model);
        QFETCH(const QByteArray, pixel);
        const auto samples = static_cast<quint16>(pixel.size());
        const Elements image = slice(0, 1,
                                     bytePixels("", {{columns, word(16)},
                                                     {rows, word(16)},
                                                     {samplesPerPixel, word(samples)},
                                                     {planar, word(0)},
                                                     {photometric, samples > 1 ? "RGB " : model},
                                                     {pixels, pixel.repeated(256)}}));
        QByteArray file = withCompressedImage(image, "1.2.840.10008.1.2.4.50", flatJpegFile(pixel));
        file.replace(word(4) + "RGB ", word(model.size()) + model);
        const OpenedFile volume = TempFiles({{"a", file}}).load("a");
        QCOMPARE(volume.size(), (Size3{16, 16, 1}));
        QVERIFY(std::ranges::all_of(volume.voxels.as<quint8>(), [](int value) { return std::abs(value - 124) <= 1; }));
    }

    void listsTheSeriesOfADisc() {
        const TempFiles temp(hospitalDisc());
        const std::vector<SeriesInfo> parts = listSeries({.path = temp.path({})}, ignoreProgress);
        QCOMPARE(parts.size(), 3U);
        QCOMPARE(parts[0].description, "CT, series 3: Head");
        QCOMPARE(parts[0].size, (Size3{2, 1, 3}));
        QVERIFY(describe(parts[0].thumbnail.value()).endsWith("mm: 2 -2"));
        const OpenedFile capture = openWhole(parts[2].source);
        QVERIFY(describe(capture).endsWith("mm: 9 -9"));
        QCOMPARE(capture.report.seriesCount, 3);
        QVERIFY(temp.validationError("DICOM/ST0/SE3/SR0").contains(R"(of the kind "SR")"));
    }

    void describesThePatientAndTheValues() {
        const OpenedFile ct = TempFiles(pair({{intercept, "-1024"}})).load({});
        QCOMPARE(orientationLetters(ct), "LPS");
        QVERIFY(ct.hounsfield && !ct.shownInverted);
        QVERIFY(!TempFiles(pair({{intercept, "-1024"}, {modality, "MR"}})).load({}).hounsfield);
        const OpenedFile inverted = TempFiles(pair({{photometric, "MONOCHROME1"}})).load({});
        QVERIFY(inverted.shownInverted);
        QCOMPARE(describe(inverted), plain);
    }

    void comesBeforePicturesInAFolder() {
        const QByteArray picture = pngFile(1, {"x"});
        const TempFiles temp(Files{{"1.png", picture}, {"2.png", picture}, {"scan", dicomFile(slice(0, 7))}});
        QVERIFY(describe(temp.load({})).endsWith("mm: 7 -7"));
    }
};

QTEST_GUILESS_MAIN(DicomTest)
#include "DicomTest.moc"
