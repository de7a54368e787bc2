#include "core/Error.h"
#include "io/FormatRegistry.h"
#include "io/SeriesList.h"
#include "io/VolumeLoader.h"
#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/DicomImages.h"
#include "tests/io/support/RasterFiles.h"
#include "tests/io/support/TiffFiles.h"
#include "tests/io/support/ZipFiles.h"

#include <QFile>
#include <QRandomGenerator>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

Files below(const QString& folder, Files files) {
    for (NamedFile& file : files) {
        file.name.prepend(folder);
    }
    return files;
}

Files pngSlices() {
    return {{"s10.png", pngFile(1, {"\3"})}, {"s8.png", pngFile(1, {"\1"})}, {"s9.png", pngFile(1, {"\2"})}};
}

Files twoSeries() {
    return below("a/", numbered({slice(0, 1), slice(2, 2), slice(4, 3)})) +
           below("b/", numbered({slice(0, 7, {{tags::seriesUid, "1.2"}}), slice(2, 8, {{tags::seriesUid, "1.2"}})}));
}

QByteArray npyPair() {
    return npyFile("'|u1'", "2, 1, 1", "\1\2");
}

/// Of sixteen values, so that it deflates to about half.
QByteArray noise(qsizetype count) {
    std::vector<quint32> words(count / 4);
    QRandomGenerator(1).fillRange(words.data(), std::ssize(words));
    for (quint32& each : words) {
        each &= 0x0f0f'0f0fU;
    }
    return bytesOf(words);
}

QByteArray withByteChanged(QByteArray bytes, qsizetype at) {
    bytes[at] = static_cast<char>(bytes[at] ^ 1);
    return bytes;
}

QByteArray voxelBytes(const Volume& volume) {
    return {reinterpret_cast<const char*>(volume.voxels.bytes()), static_cast<qsizetype>(volume.voxels.byteCount())};
}

} // namespace

class ZipTest : public QObject {
    Q_OBJECT

private slots:
    void opensAsItsFolder_data() {
        QTest::addColumn<QByteArray>("zip");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        const auto add = [](const char* name, const QByteArray& zip, const QString& expected,
                            const QString& warning = {}) { QTest::newRow(name) << zip << expected << warning; };
        const QString dicom = "2x1x2 int16, 0.5 0.75 2 mm: 1 -1 2 -2";
        const QString three = "1x1x3 uint8, ? ? ? mm: 1 2 3";
        const QString two = "1x1x2 uint8, ? ? ? mm: 1 2";
        add("deflated DICOM", zipFile(pair({})), dicom);
        add("stored DICOM", zipFile(pair({}), {.method = 0}), dicom);
        add("zip64", zipFile(pair({}), {.zip64 = true}), dicom);
        add("a disc", zipFile(below("DICOM/1/", pair({})) + Files{{"DICOM/", {}}, {"DICOMDIR", "index"}}), dicom);
        add("the largest series", zipFile(twoSeries()), "2x1x3 int16, 0.5 0.75 2 mm: 1 -1 2 -2 3 -3", "--series");
        add("slices in natural order", zipFile(below("scan/", pngSlices())), three);
        add("what macOS adds and what is hidden are passed over",
            zipFile(below("a/", pngSlices()) + below("__MACOSX/a/", pngSlices()) + below("a/.old/", pngSlices()) +
                    Files{{"a/._s8.png", "fork"}, {".DS_Store", "view"}}),
            three);
        add("backslashes part folders", zipFile(below("scan\\", pngSlices()) + Files{{"scan\\", {}}}), three);
        add("names cannot leave the zip", zipFile(below("/../", pngSlices())), three);
        add("names in code page 437", zipFile(pngSlices() + Files{{"\u0084.txt", "text"}}, {.latin1Names = true}),
            three, "ä.txt");
        add("the later of two entries with one name", zipFile(Files{{"s9.png", pngFile(1, {"\7"})}} + pngSlices()),
            three, "comes again");
        add("a SkyScan log", zipFile(pngSlices() + Files{{"s.log", "Image Pixel Size (um)=500\n"}}),
            "1x1x3 uint8, 0.5 0.5 0.5 mm: 1 2 3", "s.log");
        add("one TIFF stack", zipFile({{"a.tif", tiffFile(countingPages(2))}, {"notes.txt", "text"}}),
            "2x1x2 uint8, ? ? ? mm: 0 100 1 101");
        add("one gzipped volume and its preview", zipFile({{"a.npy.gz", gzip(npyPair())}, pngSlices().front()}), two);
        add("a header and its data file",
            zipFile({{"a/v.mhd", "NDims = 3\nDimSize = 1 1 2\nElementType = MET_UCHAR\nElementDataFile = V.RAW\n"},
                     {"a/v.raw", "\1\2"}}),
            two);
    }

    void opensAsItsFolder() {
        QFETCH(QByteArray, zip);
        QFETCH(QString, warning);
        const OpenedFile opened = TempFiles({{"scan", zip}}).load("scan");
        QTEST(describe(opened), "expected");
        QVERIFY(warnsOf(opened.report, warning));
    }

    void listsItsSeries() {
        const TempFiles files({{"a.zip", zipFile(twoSeries())}});
        const std::vector<SeriesInfo> series = listSeries({.path = files.path("a.zip")}, ignoreProgress);
        QCOMPARE(series.size(), 2);
        QVERIFY(series[1].thumbnail);
        QCOMPARE(series[1].source.path, files.path("a.zip"));
        QCOMPARE(describe(openWhole(series[1].source)), "2x1x2 int16, 0.5 0.75 2 mm: 7 -7 8 -8");
    }

    void readsAnyPartOfALargeEntry_data() {
        QTest::addColumn<int>("method");
        QTest::newRow("deflated") << 8;
        QTest::newRow("stored") << 0;
    }

    void readsAnyPartOfALargeEntry() {
        QFETCH(int, method);
        constexpr qsizetype sliceBytes = 500'000;
        const QByteArray voxels = noise(10 * sliceBytes);
        const TempFiles files(
            {{"a.zip", zipFile({{"a/v.npy", npyFile("'|u1'", "10, 500, 1000", voxels)}}, {.method = method})}});
        VolumeLoader loader({.path = files.path("a.zip")}, ignoreProgress);
        for (const std::int64_t z : {7, 2, 9, 0, 5, 6}) {
            QVERIFY(voxelBytes(loader.read({z, z + 1}, ignoreProgress)) == voxels.sliced(z * sliceBytes, sliceBytes));
        }
        QVERIFY(voxelBytes(loader.read({0, 10}, ignoreProgress)) == voxels);
    }

    void verifiesAnEntryOnceItsVoxelsAreRead() {
        const QByteArray zip = zipFile({{"a/v.npy", npyFile("'|u1'", "10, 100, 1000", noise(1'000'000))}});
        const TempFiles files({{"a.zip", withByteChanged(zip, zip.size() - 1000)}});
        QCOMPARE(openReader({.path = files.path("a.zip")}, ignoreProgress)->header().size.z, 10);
        QVERIFY(files.validationError("a.zip", {.crop = Box{{0, 1}, {0, 1}, {0, 1}}}).contains("checksum"));
    }

    void refuses_data() {
        QTest::addColumn<QByteArray>("zip");
        QTest::addColumn<QString>("cause");
        const QByteArray stored = zipFile(pair({}), {.method = 0});
        QTest::newRow("a changed pixel") << withByteChanged(stored, stored.indexOf("PK\1\2") - 1) << "checksum";
        QTest::newRow("an entry that ends early") << zipFile(pngSlices(), {.entrySize = 1000}) << "damaged";
        QTest::newRow("no directory") << stored.chopped(30) << "truncated";
        QTest::newRow("encryption") << zipFile(pair({}), {.encrypted = true}) << "encrypted";
        QTest::newRow("Deflate64") << zipFile(pair({}), {.method = 9}) << "Deflate64";
        QTest::newRow("an unknown method") << zipFile(pair({}), {.method = 77}) << "method 77";
        QTest::newRow("an absurd size") << zipFile(pair({}), {.zip64 = true, .entrySize = 1ULL << 40U}) << "claims";
        QTest::newRow("an absurd count") << zipFile(pair({}), {.zip64 = true, .entryCount = 1ULL << 32U}) << "limit";
        QTest::newRow("overlapping entries") << zipFile({{"a", noise(9000)}}, {.listingsPerEntry = 3}) << "overlap";
        QTest::newRow("absurd depth") << zipFile(below(QString("a/").repeated(40), pair({}))) << "levels";
        QTest::newRow("nothing") << zipFile({}) << "no files";
        QTest::newRow("other files") << zipFile({{"report.txt", "text"}}) << "report.txt";
        QTest::newRow("two volumes") << zipFile({{"a/1.npy", npyPair()}, {"a/2.npy", npyPair()}}) << "several";
        QTest::newRow("NumPy's archive") << zipFile({{"arr_0.npy", npyPair()}}) << ".npz";
        QTest::newRow("a zip in a zip") << zipFile({{"inner.zip", stored}}) << "inside a zip";
        QTest::newRow("HDF5") << zipFile({{"a.h5", "\x89HDF\r\n\x1a\n" + QByteArray(99, '\0')}}) << "inside a zip";
    }

    void refuses() {
        QFETCH(QByteArray, zip);
        QFETCH(QString, cause);
        const QString message = TempFiles({{"scan", zip}}).validationError("scan");
        QVERIFY2(message.contains(cause), qPrintable(message));
    }

    void isItselfTheInput() {
        const TempFiles files({{"a.zip", zipFile(pair({}))}, {"IM0", "other"}});
        QVERIFY(readsFile(files.path("a.zip"), files.path("a.zip")));
        QVERIFY(!readsFile(files.path("a.zip"), files.path("IM0")));
        VolumeLoader loader({.path = files.path("a.zip")}, ignoreProgress);
        QVERIFY(QFile::remove(QString::fromStdString(files.path("a.zip"))));
        QVERIFY_THROWS_EXCEPTION(Error, static_cast<void>(loader.read({0, 2}, ignoreProgress)));
    }
};

QTEST_GUILESS_MAIN(ZipTest)
#include "ZipTest.moc"
