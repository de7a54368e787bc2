#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/TempFiles.h"

#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

QByteArray padded(const QByteArray& start) {
    return start.leftJustified(2000, '\0');
}

Files hexFile(const QString& name, const char* start) {
    return {{name, padded(QByteArray::fromHex(start))}};
}

/// NIfTI-2 with an empty comment, and a second extension of this code.
Files niftiWith(qint32 intent, qint32 extensionCode = 6, const std::vector<qint64>& dim = {3, 2, 1, 2}) {
    QByteArray bytes =
        bytesOf<qint32>({540}) + QByteArray("n+2\0\r\n\x1a\n", 8) + bytesOf<qint16>({2, 8}) + bytesOf(dim);
    bytes = bytes.leftJustified(168, '\0') + bytesOf<qint64>({576});
    bytes = bytes.leftJustified(504, '\0') + bytesOf<qint32>({intent});
    return {{"a.nii", padded(bytes.leftJustified(540, '\0') + bytesOf<qint32>({1, 16, 6, 0, 0, 16, extensionCode}))}};
}

} // namespace

/// Files that must not be taken for a volume, or for one of another format.
class UnsupportedFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void namesTheFormatAndAConverter_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("format");
        QTest::addColumn<QString>("converter");
        QTest::newRow("CZI") << Files{{"a", padded("ZISRAWFILE")}} << "CZI" << "bioformats2raw";
        QTest::newRow("ND2") << hexFile("a", "dacebe0a") << "ND2" << "bfconvert";
        QTest::newRow("old ND2") << hexFile("a.nd2", "0000000c 6a502020 0d0a870a") << "ND2" << "bfconvert";
        QTest::newRow("LIF") << hexFile("a", "70000000 15000000 2a 08000000 3c004c00") << "LIF" << "bioformats2raw";
        QTest::newRow("DM3") << hexFile("a", "00000003 000007bc 00000001 0100 0000000e 15") << "DM3" << "bfconvert";
        QTest::newRow("DM4") << hexFile("a", "00000004 00000000000007b8 00000001 0100 000000000000000e 14") << "DM4"
                             << "bfconvert";
        const NamedFile par{"A.PAR", "# === DATA DESCRIPTION FILE ======\r\n#\r\n. Patient name : x\r\n"};
        const NamedFile rec{"a.rec", padded(bytesOf<qint32>({5, 4, 3, 1}))};
        QTest::newRow("PAR") << Files{par, rec} << "PAR/REC" << "dcm2niix";
        QTest::newRow("REC that starts as MRC does") << Files{rec, par} << "PAR/REC" << "parrec2nii";
        const NamedFile head{"a+orig.HEAD", "\ntype = string-attribute\nname = TYPESTRING\ncount = 15\n"};
        const QByteArray brik = padded(bytesOf<qint32>({348}));
        QTest::newRow("HEAD") << Files{head} << "AFNI" << "3dAFNItoNIFTI";
        QTest::newRow("BRIK that starts as NIfTI does")
            << Files{{"a+orig.BRIK", brik}, head} << "AFNI" << "3dAFNItoNIFTI";
        QTest::newRow("gzipped BRIK") << Files{{"a+orig.BRIK.gz", gzip(brik)}} << "AFNI" << "3dAFNItoNIFTI";
        QTest::newRow("AIM 2") << hexFile("a", "14000000 8c000000") << "AIM" << "itk-ioscanco";
        QTest::newRow("AIM 3") << Files{{"a", padded("AIMDATA_V030   ")}} << "AIM" << "itk-ioscanco";
        QTest::newRow("ISQ") << Files{{"a", padded("CTDATA-HEADER_V1")}} << "ISQ" << "itk-ioscanco";
        QTest::newRow("CIFTI by its intent") << niftiWith(3001) << "CIFTI" << "wb_command";
        QTest::newRow("CIFTI by its extension") << niftiWith(0, 32) << "CIFTI" << "wb_command";
        QTest::newRow("points in NIfTI") << niftiWith(1008) << "surface" << "";
        QTest::newRow("FreeSurfer's vertices in NIfTI") << niftiWith(0, 6, {3, 27307, 1, 6}) << "surface" << "";
        QTest::newRow("spline coefficients in NIfTI") << niftiWith(2007) << "FSL" << "fnirtfileutils";
    }

    void namesTheFormatAndAConverter() {
        QFETCH(const Files, files);
        QFETCH(const QString, format);
        QFETCH(const QString, converter);
        const TempFiles temp(files);
        const QString cause = temp.validationError(files.front().name).section("it is ", 1);
        QVERIFY2(cause.contains(format) && cause.contains(converter) && !cause.contains("--raw"), qPrintable(cause));
        QCOMPARE(temp.load(files.front().name, {.raw = RawLayout{.size = {2, 2, 2}}}).size(), (Size3{2, 2, 2}));
    }

    void leavesBareVoxelsAlone_data() {
        QTest::addColumn<Files>("files");
        QTest::newRow("a first value of 348") << Files{{"a.raw", padded(bytesOf<qint32>({348}))}};
        QTest::newRow("small first values in a .rec file") << Files{{"a.rec", padded(bytesOf<qint32>({5, 4, 3, 1}))}};
        QTest::newRow("labels that spell an MRC header")
            << Files{{"a.raw", mrcFile(QByteArray(5000, '\0'), {{0, 3}, {52, 0}})}};
        QTest::newRow("a first value of 3") << hexFile("a.raw", "00000003 00000001 00000001");
    }

    void leavesBareVoxelsAlone() {
        QFETCH(const Files, files);
        const QString validationError = TempFiles(files).validationError(files.front().name);
        QVERIFY2(validationError.contains("--raw"), qPrintable(validationError));
    }

    void opensAVolumeOfLabels() { QCOMPARE(TempFiles(niftiWith(1002)).load("a.nii").size(), (Size3{2, 1, 2})); }
};

QTEST_GUILESS_MAIN(UnsupportedFormatsTest)
#include "UnsupportedFormatsTest.moc"
