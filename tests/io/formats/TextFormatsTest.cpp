#include "tests/io/support/GermanLocale.h"
#include "tests/io/support/TempFiles.h"

#include <QStringEncoder>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

const std::vector<std::int16_t> values{1, -2, 300, 4};
const QByteArray shorts = bytesOf(values);
const QString plain = "2x1x2 int16, 0.5 0.75 2 mm: 1 -2 300 4";

const QByteArray nrrd = "NRRD0004\ntype: short\ndimension: 3\nsizes: 2 1 2\nendian: little\n";
const QByteArray spacedNrrd = nrrd + "spacings: 0.5 0.75 2\n";
const QByteArray meta = "NDims = 3\nDimSize = 2 1 2\nElementType = MET_SHORT\n";
const QByteArray spacedMeta = meta + "ElementSpacing = 0.5 0.75 2\n";

Files nrrdFile(const QByteArray& header, const QByteArray& data = shorts, const QByteArray& encoding = "raw") {
    return {{"a.nrrd", header + "encoding: " + encoding + "\n\n" + data}};
}

Files metaFile(const QByteArray& header, const QByteArray& data = shorts) {
    return {{"a.mha", header + "ElementDataFile = LOCAL\n" + data}};
}

QByteArray replaced(QByteArray text, const char* before, const char* after) {
    return text.replace(before, after);
}

void addRow(const char* name, const Files& files, const QString& expected = plain, int frame = 0,
            const QString& warning = {}) {
    QTest::newRow(name) << files << expected << frame << warning;
}

void addEncodingRows() {
    const QByteArray detached = spacedNrrd + "encoding: raw\n";
    const Files slices{{"s08.raw", shorts.first(4)}, {"s10.raw", shorts.last(4)}};
    addRow("NRRD raw", nrrdFile(spacedNrrd));
    addRow("NRRD gzip", nrrdFile(spacedNrrd, gzip(shorts), "gzip"));
    addRow("NRRD gzip in two members", nrrdFile(spacedNrrd, gzip(shorts.first(3)) + gzip(shorts.last(5)), "gz"));
    addRow("NRRD bzip2", nrrdFile(spacedNrrd, bzip2(shorts), "bzip2"));
    addRow("NRRD text", nrrdFile(spacedNrrd, "1 -2\r\n3e2 +4", "ASCII"));
    addRow("NRRD big-endian", nrrdFile(replaced(spacedNrrd, "little", "big"), bytesOf(values, true)));
    addRow("NRRD gzipped whole", {{"a.nrrd.gz", gzip(nrrdFile(spacedNrrd).front().bytes)}});
    addRow("NRRD skips bytes after unpacking", nrrdFile(spacedNrrd + "byte skip: 3\n", gzip("abc" + shorts), "gzip"));
    addRow("NRRD skips lines", {{"a.nhdr", detached + "lineskip: 2\ndatafile: a.raw\n"}, {"a.raw", "a\nb\n" + shorts}});
    addRow("NRRD list of slices", Files{{"a.nhdr", detached + "data file: LIST\ns08.raw\ns10.raw\n"}} + slices);
    addRow("NRRD numbered slices", Files{{"a.nhdr", detached + "data file: s%02d.raw 8 10 2\n"}} + slices);
    addRow("MetaImage local", metaFile(spacedMeta));
    addRow("MetaImage zlib", metaFile(spacedMeta + "CompressedData = True\n", qCompress(shorts).sliced(4)));
    addRow("MetaImage big-endian", metaFile(spacedMeta + "ElementByteOrderMSB = True\n", bytesOf(values, true)));
    addRow("MetaImage data at the end",
           {{"a.mhd", spacedMeta + "HeaderSize = -1\nElementDataFile = a.raw"}, {"a.raw", "abc" + shorts}});
    addRow("MetaImage list of slices",
           Files{{"a.mhd", spacedMeta + "ElementDataFile = LIST 2D\ns08.raw\ns10.raw"}} + slices);
}

void addHandTypedRows() {
    const QByteArray windows = replaced(spacedMeta + "\nElementDataFile = C:\\scans\\SCHÄDEL 1.RAW\n", "\n", "\r\n");
    const NamedFile data{"Schädel 1.raw", shorts};
    addRow("Windows lines, path and case", {{"頭.MHD", windows}, data});
    addRow("a byte-order mark", {{"a.mhd", "\xef\xbb\xbf" + windows}, data});
    addRow("Latin-1", {{"a.mhd", QString(windows).toLatin1()}, data});
    addRow(
        "UTF-16",
        {{"a.mhd", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(QString(windows))}, data});
    addRow("a field below the data file",
           {{"a.mhd", meta + "ElementDataFile = a.raw\nElementSpacing = .5 .75 2"}, {"a.raw", shorts}});
    addRow("decimal commas", metaFile(meta + "ElementSpacing = 0,5 0,75 2\n"));
    addRow("commas between numbers", metaFile(meta + "ElementSpacing = 0.5, 0.75,2\n"));
    addRow("NRRD with Windows lines", {{"a.nrrd", replaced(spacedNrrd + "encoding: raw\n\n", "\n", "\r\n") + shorts}});
    addRow("NRRD with a blank line among its fields",
           {{"a.nrrd", nrrd + "encoding: raw\n\nspacings: 0.5 0.75 2\n\n" + shorts}});
    addRow("NRRD with a million blank lines among its fields",
           nrrdFile(nrrd + "encoding: raw" + QByteArray(1'000'000, '\n') + "spacings: 0.5 0.75 2\n"));
    addRow("a misleading name", {{"a.nii", nrrdFile(spacedNrrd).front().bytes}});
}

void addMeaningRows() {
    const QByteArray bytes4d = "NRRD0004\ntype: uchar\ndimension: 4\n";
    const QByteArray eight = QByteArray::fromHex("0001020304050607");
    addRow("NRRD without spacing", nrrdFile(nrrd), "2x1x2 int16, ? ? ? mm: 1 -2 300 4");
    addRow("MetaImage without spacing", metaFile(meta), "2x1x2 int16, ? ? ? mm: 1 -2 300 4");
    addRow("units", nrrdFile(nrrd + "spacings: 500 0.075 nan\nunits: \"µm\" \"cm\" \"\"\n"),
           "2x1x2 int16, 0.5 0.75 ? mm: 1 -2 300 4");
    addRow("spacings that are no lengths", nrrdFile(nrrd + "spacings: 1e-300 0.75 1e300\n"),
           "2x1x2 int16, ? 0.75 ? mm: 1 -2 300 4");
    addRow("a unit that is no length", nrrdFile(spacedNrrd + "units: \"mm\" \"mm\" \"s\"\n"),
           "2x1x2 int16, 0.5 0.75 ? mm: 1 -2 300 4", 0, "not a unit of length");
    addRow(
        "oblique directions in microns",
        nrrdFile(nrrd + "space directions: (300,400,0) (-600, 450, 0) (0,0,2e3)\nspace units: \"um\" \"um\" \"um\"\n"));
    addRow("sheared directions", nrrdFile(nrrd + "space directions: (1,0,0) (0,1,0) (1,0,1)\n"),
           "3x1x2 float32, 1 1 1 mm: 1 -2 -2 -2 300 4", 0, "tilted by 45.0°");
    addRow("64-bit integers",
           metaFile(replaced(spacedMeta, "SHORT", "LONG_LONG"), bytesOf<qint64>({-1, 1LL << 40, 3, 4})),
           "2x1x2 float64, 0.5 0.75 2 mm: -1 1099511627776 3 4");
    addRow("frames last", nrrdFile(bytes4d + "sizes: 2 1 2 2\n", eight), "2x1x2 uint8, ? ? ? mm: 4 5 6 7", 1);
    addRow("frames first", nrrdFile(bytes4d + "sizes: 2 2 1 2\nkinds: list domain domain domain\n", eight),
           "2x1x2 uint8, ? ? ? mm: 1 3 5 7", 1);
    addRow("frames between slices",
           nrrdFile(bytes4d + "sizes: 2 1 2 2\nspace directions: (1,0,0) (0,1,0) none (0,0,1)\n", eight),
           "2x1x2 uint8, 1 1 1 mm: 2 3 6 7", 1);
    addRow("MetaImage channels",
           metaFile(spacedMeta + "ElementNumberOfChannels = 2\n", bytesOf<qint16>({9, 1, 9, -2, 9, 300, 9, 4})), plain,
           1);
    addRow(
        "colour",
        nrrdFile(bytes4d + "sizes: 3 2 1 1\nkinds: RGB-color space space space\n", QByteArray::fromHex("640000006400")),
        "2x1x1 uint8, ? ? ? mm: 30 59", 0, "luminance");
}

} // namespace

/// NRRD and MetaImage, which share their header parsing and their ways of storing voxels.
class TextFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<int>("frame");
        QTest::addColumn<QString>("warning");
        addEncodingRows();
        addHandTypedRows();
        addMeaningRows();
    }

    void reads() {
        QFETCH(const Files, files);
        QFETCH(const int, frame);
        QFETCH(const QString, warning);
        const OpenedFile volume = TempFiles(files).load(files.front().name, {.frame = frame});
        QTEST(describe(volume), "expected");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void knowsThePatient_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("letters");
        const QByteArray axes = nrrd + "space directions: (0,1,0) (0,0,-1) (1,0,0)\n";
        const QByteArray identity = meta + "TransformMatrix = 1 0 0 0 1 0 0 0 1\n";
        QTest::newRow("NRRD in LPS") << nrrdFile(axes + "space: left-posterior-superior\n") << "PIL";
        QTest::newRow("NRRD in RAS") << nrrdFile(axes + "space: RAS\n") << "AIR";
        QTest::newRow("NRRD in a scanner's space") << nrrdFile(axes + "space: scanner-xyz\n") << "";
        QTest::newRow("MetaImage with a bare identity") << metaFile(identity) << "";
        QTest::newRow("MetaImage with letters") << metaFile(identity + "AnatomicalOrientation = RAI\n") << "LPS";
        QTest::newRow("MetaImage with letters alone") << metaFile(meta + "AnatomicalOrientation = ASL\n") << "PIR";
        QTest::newRow("MetaImage with a matrix") << metaFile(meta + "TransformMatrix = 0 1 0 0 0 -1 1 0 0\n") << "PIL";
    }

    void knowsThePatient() {
        QFETCH(const Files, files);
        QTEST(orientationLetters(TempFiles(files).load(files.front().name)), "letters");
    }

    void refuses_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("cause");
        const QByteArray huge = replaced(nrrd, "2 1 2", "90000 90000 90000");
        QByteArray wrongChecksum = gzip(shorts);
        wrongChecksum[wrongChecksum.size() - 6] ^= 1;
        QTest::newRow("empty") << Files{{"a.nrrd", ""}} << "empty";
        QTest::newRow("plain text") << Files{{"a.nrrd", "hello\n"}} << "not a volume";
        QTest::newRow("a byte short") << nrrdFile(nrrd, shorts.chopped(1)) << "truncated";
        QTest::newRow("gzip without its end") << nrrdFile(nrrd, gzip(shorts).chopped(4), "gzip") << "truncated";
        QTest::newRow("gzip with a wrong checksum") << nrrdFile(nrrd, wrongChecksum, "gzip") << "damaged";
        QTest::newRow("more than the file holds") << nrrdFile(huge) << "header is wrong";
        QTest::newRow("more than gzip can hold") << nrrdFile(huge, gzip(shorts), "gzip") << "header is wrong";
        QTest::newRow("more than memory holds")
            << nrrdFile(replaced(nrrd, "2 1 2", "90000 90000 900"), QByteArray(400'000, 'B'), "bzip2") << "memory";
        QTest::newRow("sizes that overflow")
            << nrrdFile(replaced(nrrd, "2 1 2", "4294967296 4294967296 2")) << "more voxels";
        QTest::newRow("a negative size") << metaFile(replaced(meta, "2 1 2", "2 -1 2")) << "size of -1";
        QTest::newRow("too few sizes") << metaFile(replaced(meta, "2 1 2", "2 1")) << "3 numbers";
        QTest::newRow("no byte order") << nrrdFile(replaced(nrrd, "endian: little\n", "")) << "endian";
        QTest::newRow("two spacings") << metaFile(spacedMeta + "ElementSpacing = 1 1 1\n") << "two values";
        QTest::newRow("text beyond its type") << nrrdFile(nrrd, "1 2 3 40000", "text") << "40000";
        QTest::newRow("a list of numbers")
            << nrrdFile("NRRD0001\ntype: uchar\ndimension: 1\nsizes: 8\n") << "not a volume";
        QTest::newRow("too many dimensions") << metaFile(replaced(meta, "= 3", "= 65")) << "at most 64";
        QTest::newRow("a tilt that would make gigabytes")
            << nrrdFile(nrrd + "space directions: (1,0,0) (0,1,0) (9e3,9e3,99)\n") << "too far apart";
        QTest::newRow("more tilted slices than any scan has")
            << nrrdFile(replaced(nrrd, "2 1 2", "1 1 99999999") + "space directions: (1,0,0) (0,1,0) (1,0,1)\n",
                        QByteArray(400, 'B'), "bzip2")
            << "99999999 slices";
        QTest::newRow("a million long names")
            << Files{{"a.mhd", meta + "ElementDataFile = " + QByteArray(100'000, 'a') + "%d 1 999999"}} << "missing";
        QTest::newRow("a missing data file")
            << Files{{"a.mhd", meta + "ElementDataFile = gone.raw\n"}} << "\"gone.raw\" is missing";
    }

    void refuses() {
        QFETCH(const Files, files);
        QFETCH(const QString, cause);
        const QString message = TempFiles(files).validationError(files.front().name);
        QVERIFY2(message.contains(files.front().name) && message.contains(cause), qPrintable(message));
    }

    void refusesEveryTruncation() {
        for (const Files& files :
             {nrrdFile(spacedNrrd), nrrdFile(spacedNrrd, bzip2(shorts), "bz2"), metaFile(spacedMeta)}) {
            const QByteArray whole = files.front().bytes;
            for (qsizetype size = 0; size < whole.size(); ++size) {
                QVERIFY2(!TempFiles({{"cut", whole.first(size)}}).validationError("cut").isEmpty(), whole.first(size));
            }
        }
    }

    void readsPointsInAGermanLocale() {
        const GermanLocale locale;
        if (!locale.isInForce()) {
            QSKIP("localedef or the sources of the German locale are not installed");
        }
        QCOMPARE(describe(TempFiles(nrrdFile(spacedNrrd)).load("a.nrrd")), plain);
        QCOMPARE(describe(TempFiles(metaFile(spacedMeta)).load("a.mha")), plain);
    }
};

QTEST_GUILESS_MAIN(TextFormatsTest)
#include "TextFormatsTest.moc"
