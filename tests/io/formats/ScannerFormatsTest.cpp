#include "tests/io/support/TempFiles.h"
#include "tests/io/support/ZipFiles.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

using Fields = QList<std::pair<int, QByteArray>>;

QByteArray patched(QByteArray bytes, const Fields& fields) {
    for (const auto& [offset, value] : fields) {
        bytes.replace(offset, value.size(), value);
    }
    return bytes;
}

template <typename T>
QByteArray big(const std::vector<T>& values) {
    return bytesOf(values, true);
}

/// A header, and 2 by 2 pixels that count from `first`.
QByteArray sliceFile(int headerBytes, const Fields& fields, qint16 first) {
    std::vector<qint16> pixels(4);
    std::iota(pixels.begin(), pixels.end(), first);
    return patched(QByteArray(headerBytes, '\0'), fields) + big(pixels);
}

/// Of a sagittal slice with pixels of 1 by 2 mm, whose centre is at RAS `right` 20 30.
QByteArray geCorners(float right) {
    return big<float>({right, 21, 32, right, 19, 32, right, 19, 28});
}

QByteArray ge5File(float right, qint16 first, qint16 echo = 1, qint16 series = 1) {
    return sliceFile(6000,
                     {{0, "IMGF" + big<qint32>({6000, 2, 2, 16, 1})},
                      {52, big<qint16>({3})},
                      {132, big<qint32>({1000, 1024, 2100, 1020, 3200, 1022})},
                      {2110, big<qint16>({series})},
                      {3226, big<float>({1.5}) + big<qint16>({2, 2})},
                      {3250, big<float>({1, 2})},
                      {3354, geCorners(right)},
                      {3412, big<qint16>({echo})}},
                     first);
}

QByteArray advantageFile(float right, qint16 first) {
    return sliceFile(3228 + 200,
                     {{2216, big<qint16>({2, 2})},
                      {2236, big<float>({1, 2})},
                      {2344, geCorners(right)},
                      {3228, "IMGF" + big<qint32>({200, 2, 2, 16, 1})}},
                     first);
}

/// Data General's floats: 0x41 is the exponent 1, to base 16, and a fraction follows.
QByteArray ge4File(quint32 locationMm, qint16 first) {
    return sliceFile(14336,
                     {{4158, "001"},
                      {4374, "AXIAL"},
                      {5208, "001"},
                      {5266, big<quint32>({0x41000000 + (locationMm << 20U)})},
                      {5394, big<qint16>({2, 2}) + big<quint32>({0x41180000})}},
                     first);
}

/// A transverse slice.
QByteArray visionFile(double towardsFeetMm, qint16 first, const char* acquired = "2") {
    Fields fields{{96, "SIEMENS"},
                  {1544, big<double>({2.5})},
                  {2864, big<qint32>({2})},
                  {3768, big<double>({10, 20, towardsFeetMm})},
                  {3832, big<double>({1, 0, 0, 0, -1, 0})},
                  {5000, big<double>({2, 2})},
                  {5700, acquired}};
    for (const int number : {5546, 5695, 5752, 5794, 5806, 5842, 5846, 5999}) {
        fields.append({number, "2"});
    }
    return sliceFile(6144, fields, first);
}

/// Two images of 2 by 1 pixels.
QByteArray picFile(const QByteArrayList& notes, bool words = false) {
    QByteArray bytes = patched(QByteArray(76, '\0'), {{0, bytesOf<qint16>({2, 1, 2})},
                                                      {10, bytesOf<qint32>({static_cast<qint32>(notes.size())})},
                                                      {14, bytesOf<qint16>({static_cast<qint16>(words ? 0 : 1)})},
                                                      {54, bytesOf<qint16>({12345})},
                                                      {64, bytesOf<qint16>({40}) + bytesOf<float>({2})}});
    bytes += words ? bytesOf<quint16>({1, 2, 3, 60000}) : QByteArray("\1\2\3\4");
    for (const QByteArray& note : notes) {
        bytes += patched(QByteArray(96, '\0'), {{2, note == notes.last() ? "" : "\1"}, {10, "\x14"}, {16, note}});
    }
    return bytes;
}

/// Four images of 2 by 1 pixels, with the values 1 to 8. Later parameters replace earlier ones.
Files brukerFiles(const QByteArray& parameters, const QString& folder = {}) {
    const QByteArray usual = "##TITLE=Parameter List\n$$ a comment\n##$VisuCoreFrameCount=4\n##$VisuCoreDim=2\n"
                             "##$VisuCoreSize=( 2 )\n2 1\n##$VisuCoreExtent=( 2 )\n4 6\n"
                             "##$VisuCoreOrientation=( 1, 9 )\n0 1 0 0 0 \n1 1 0 0\n"
                             "##$VisuCoreWordType=_16BIT_SGN_INT\n##$VisuCoreByteOrder=bigEndian\n";
    return {{folder + "2dseq", big<qint16>({1, 2, 3, 4, 5, 6, 7, 8})},
            {folder + "visu_pars", usual + parameters + "\n##END=\n"}};
}

const QByteArray echoesAndSlices = "##$VisuFGOrderDesc=( 2 )\n(2, <FG_ECHO>, <>, 0, 1) (2, \n<FG_SLICE>, <>, 1, 2)\n"
                                   "##$VisuCorePosition=( 2, 3 )\n10 20 30 5 20 30\n";

} // namespace

/// GE, Siemens Vision, Bio-Rad and Bruker.
class ScannerFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<int>("frame");
        QTest::addColumn<QString>("voxels");
        QTest::addColumn<QString>("position");
        const QString sagittal = "at -10 -20.5 31, x 0 1 0, y 0 0 -1, z -1 0 0, in a patient";
        const QString nowhere = "nowhere, x 1 0 0, y 0 1 0, z 0 0 1";
        const QString values = " mm: 1 2 3 4 5 6 7 8";
        QTest::newRow("GE 5") << Files{{"I.001", ge5File(13, 5)}, {"I.002", ge5File(10, 1)}, {"notes", "text"}} << 0
                              << "2x2x2 int16, 1 2 3" + values << sagittal;
        QTest::newRow("GE 5 beside another series") << Files{{"I.001", ge5File(10, 1)}, {"I.002", ge5File(13, 5, 1, 2)}}
                                                    << 0 << "2x2x1 int16, 1 2 1.5 mm: 1 2 3 4" << sagittal;
        QTest::newRow("the second echo of GE 5")
            << Files{{"a", ge5File(10, 1, 2)}, {"b", ge5File(10, 50)}, {"c", ge5File(13, 60)}, {"d", ge5File(13, 5, 2)}}
            << 1 << "2x2x2 int16, 1 2 3" + values << sagittal;
        QTest::newRow("GE 5 CT") << Files{{"a", patched(ge5File(10, 1), {{112, big<qint32>({-1024})}, {1305, "CT"}})}}
                                 << 0 << "2x2x1 int16, 1 2 1.5 mm: -1023 -1022 -1021 -1020" << sagittal;
        QTest::newRow("GE Advantage") << Files{{"a", advantageFile(13, 5)}, {"b", advantageFile(10, 1)}} << 0
                                      << "2x2x2 int16, 1 2 3" + values << sagittal;
        QTest::newRow("GE 4") << Files{{"a", ge4File(7, 5)}, {"b", ge4File(2, 1)}} << 0
                              << "2x2x2 int16, 1.5 1.5 5" + values << nowhere;
        QTest::newRow("Siemens Vision") << Files{{"1.ima", visionFile(26.5, 5)}, {"2.ima", visionFile(30, 1)}} << 0
                                        << "2x2x2 int16, 2 2 3.5" + values
                                        << "at 9 -21 -30, x 1 0 0, y 0 1 0, z 0 0 1, in a patient";

        const QByteArrayList axes{"AXIS_2 001 0.0 5.0e-01 microns", "AXIS_3 257 0.0 0.25 microns",
                                  "AXIS_4 001 0.0 -2 microns"};
        QTest::newRow("Bio-Rad") << Files{{"a.pic", picFile(axes)}} << 0
                                 << "2x1x2 uint8, 0.0005 0.00025 0.002 mm: 1 2 3 4" << nowhere;
        QTest::newRow("gzipped Bio-Rad of 16 bits") << Files{{"a.pic.gz", gzip(picFile(axes, true))}} << 0
                                                    << "2x1x2 uint16, 0.0005 0.00025 0.002 mm: 1 2 3 60000" << nowhere;
        QTest::newRow("Bio-Rad without notes")
            << Files{{"a", picFile({})}} << 0 << "2x1x2 uint8, ? ? ? mm: 1 2 3 4" << nowhere;
        QTest::newRow("a channel of Bio-Rad") << Files{{"a.pic", picFile({"AXIS_4 011 0.0 1.0 RGB channel"})}} << 1
                                              << "2x1x1 uint8, ? ? ? mm: 3 4" << nowhere;

        const QString backwards = "at 10 21 33, x 0 1 0, y 0 0 1, z -1 0 0, in a patient";
        QTest::newRow("Bruker with one scale") << brukerFiles(echoesAndSlices + "##$VisuCoreDataSlope=( 4 )\n@4*(0.5)")
                                               << 1 << "2x1x2 int16, 2 6 5 mm: 1.5 2 3.5 4" << backwards;
        QTest::newRow("Bruker with a scale for each image")
            << brukerFiles(echoesAndSlices + "##$VisuCoreDataSlope=( 4 )\n1 2 3 4\n##$VisuCoreDataOffs=( 1 )\n100") << 1
            << "2x1x2 float32, 2 6 5 mm: 106 108 128 132" << backwards;
        QTest::newRow("Bruker with reversed volumes")
            << brukerFiles("##$VisuCoreDim=3\n##$VisuCoreFrameCount=2\n##$VisuCoreSize=( 3 )\n2 1 2\n"
                           "##$VisuCoreExtent=( 3 )\n4 6 8\n##$VisuCorePosition=( 1, 3 )\n10 20 30\n"
                           "##$VisuCoreDiskSliceOrder=disk_reverse_slice_order")
            << 1 << "2x1x2 float32, 2 6 4 mm: 7 8 5 6" << "at 12 21 33, x 0 1 0, y 0 0 1, z 1 0 0, in a patient";
    }

    void reads() {
        QFETCH(Files, files);
        QFETCH(int, frame);
        const OpenedFile opened = TempFiles(files).load(files.front().name, {.frame = frame});
        QTEST(describe(opened), "voxels");
        QTEST(describePosition(opened.geometry), "position");
    }

    void opensAFolder_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("voxels");
        QTest::addColumn<QString>("warning");
        QTest::newRow("Siemens") << Files{{"1.ima", visionFile(0, 1)}} << "2x2x1 int16, 2 2 2.5" << "";
        QTest::newRow("a mosaic") << Files{{"1.ima", visionFile(0, 1, "1")}} << "2x2x1" << "mosaic";
        QTest::newRow("two series") << Files{{"a", ge5File(0, 1, 1, 2)}, {"b", ge5File(0, 1)}, {"c", ge5File(3, 1)}}
                                    << "2x2x2" << "--series";
        QTest::newRow("a missing slice") << Files{{"a", ge5File(0, 1)},
                                                  {"b", ge5File(3, 1)},
                                                  {"c", ge5File(6, 1)},
                                                  {"d", ge5File(12, 1)}}
                                         << "2x2x5" << "gap";
        QTest::newRow("a damaged slice") << Files{{"a", ge5File(0, 1)}, {"b", ge5File(3, 1).first(3000)}} << "2x2x1"
                                         << "left out 1 file";
        QTest::newRow("a Bruker scan") << brukerFiles(echoesAndSlices, "pdata/1/") << "2x1x2" << "";
        QTest::newRow("a Bruker localizer")
            << brukerFiles(echoesAndSlices + "##$VisuCoreOrientation=( 2, 9 )\n1 0 0 0 1 0 0 0 1 0 1 0 0 0 1 1 0 0")
            << "2x1x2 int16, 2 6 ?" << "no single stack";
    }

    void opensAFolder() {
        QFETCH(Files, files);
        QFETCH(QString, voxels);
        QFETCH(QString, warning);
        const OpenedFile opened = TempFiles(files).load("");
        QCOMPARE(describe(opened).first(voxels.size()), voxels);
        QVERIFY(warnsOf(opened.report, warning));
    }

    void refuses_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("cause");
        const QByteArray ge5 = ge5File(0, 1);
        QTest::newRow("compressed GE 5") << Files{{"a", patched(ge5, {{23, "\3"}})}} << "compressed";
        QTest::newRow("compressed GE 4") << Files{{"a", patched(ge4File(1, 1), {{5403, "\1"}})}} << "compressed";
        QTest::newRow("GE 5 with a short part") << Files{{"a", patched(ge5, {{152, big<qint32>({4})}})}} << "damaged";
        QTest::newRow("truncated GE 5") << Files{{"a", ge5.chopped(2)}} << "truncated";
        QTest::newRow("truncated GE 4") << Files{{"a", ge4File(1, 1).chopped(2)}} << "truncated";
        QTest::newRow("GE 4 without a number") << Files{{"a", patched(ge4File(1, 1), {{4158, "x"}})}} << "damaged";
        QTest::newRow("GE from a tape") << Files{{"a", patched(QByteArray(999, '\0'), {{7, "SIGNA"}})}} << "tape";
        QTest::newRow("a missing echo") << Files{{"a", ge5}, {"b", ge5File(0, 1, 2)}, {"c", ge5File(3, 1)}}
                                        << "incomplete";
        QTest::newRow("GE in a zip") << Files{{"a.zip", zipFile({{"a", ge5}, {"b", ge5File(3, 1)}})}} << "unpack it";
        QTest::newRow("truncated Siemens") << Files{{"a", visionFile(0, 1).chopped(2)}} << "truncated";
        QTest::newRow("truncated Bio-Rad") << Files{{"a.pic", picFile({}).chopped(1)}} << "truncated";
        QTest::newRow("Bruker alone") << brukerFiles("").first(1) << "visu_pars";
        QTest::newRow("Bruker without a size") << brukerFiles("##$VisuCoreSize=( 2 )\n") << "VisuCoreSize";
        QTest::newRow("Bruker with too few slopes")
            << brukerFiles("##$VisuCoreDataSlope=( 2 )\n1 2") << "VisuCoreDataSlope";
        QTest::newRow("truncated Bruker") << brukerFiles("##$VisuCoreFrameCount=2000000000") << "truncated";
        QTest::newRow("Bruker spectra") << brukerFiles("##$VisuCoreDimDesc=( 2 )\nspectroscopic spatial") << "spectra";
    }

    void refuses() {
        QFETCH(Files, files);
        QFETCH(QString, cause);
        const QString error = TempFiles(files).validationError(files.front().name);
        QVERIFY2(error.contains(cause), qPrintable(error));
    }
};

QTEST_GUILESS_MAIN(ScannerFormatsTest)
#include "ScannerFormatsTest.moc"
