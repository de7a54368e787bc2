#include "core/Error.h"
#include "io/SeriesList.h"
#include "io/support/AtomicFile.h"
#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/RasterFiles.h"
#include "tests/io/support/TempFiles.h"
#include "tests/io/support/TiffFiles.h"

#include <QRandomGenerator>
#include <QTest>

#include <algorithm>

using namespace raysum;
using namespace raysum::test;

namespace {

/// One pixel each, which holds the place of its name among these, from 1.
Files raster(const QString& names) {
    Files files;
    for (const QString& name : names.split(' ')) {
        files << NamedFile{name + ".png", pngFile(1, {QByteArray(1, static_cast<char>(files.size() + 1))})};
    }
    return files;
}

/// The values of every part, with " | " between parts and " / " between frames.
QString describeParts(const std::string& path) {
    QStringList parts;
    for (const SeriesInfo& part : listSeries({.path = path}, ignoreProgress)) {
        QStringList frames;
        int count = 1;
        for (SourceSettings source = part.source; source.frame < count; ++source.frame) {
            const OpenedFile volume = openWhole(source);
            count = volume.report.frameCount;
            frames << describe(volume).section("mm: ", 1);
        }
        parts << frames.join(" / ");
    }
    return parts.join(" | ");
}

QByteArray nrrdHeader(const QByteArray& sizes, const QByteArray& more = {}) {
    return "NRRD0004\ntype: uchar\ndimension: 3\nencoding: raw\nsizes: " + sizes + '\n' + more + '\n';
}

Files omeFile(int pages, const QByteArrayList& sizes) {
    QByteArray xml = "<OME>";
    for (const QByteArray& size : sizes) {
        xml += "<Image Name='cells'><Pixels SizeX='2' SizeY='1' DimensionOrder='XYCZT' " + size +
               "><TiffData/></Pixels></Image>";
    }
    return {{"a.tif", tiffFile(countingPages(pages, {.description = xml + "</OME>"}))}};
}

} // namespace

/// Which files and planes make up a source, and what is said where that is in doubt.
class SourceSetsTest : public QObject {
    Q_OBJECT

private slots:
    void arrangesNumberedNames_data() {
        QTest::addColumn<QString>("names");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* names, const char* expected) {
            QTest::newRow(name) << names << expected;
        };
        row("channels", "s_z00_ch00 s_z00_ch01 s_z01_ch00 s_z01_ch01", "1 3 / 2 4");
        row("time points", "s_t0_z00 s_t0_z01 s_t1_z00 s_t1_z01", "1 2 / 3 4");
        row("more times than slices", "t0_0 t0_1 t1_0 t1_1 t2_0 t2_1", "1 2 / 3 4 / 5 6");
        row("the channel runs fastest", "w1t1z1 w2t1z1 w1t2z1 w2t2z1", "1 / 2 / 3 / 4");
        row("samples", "sample1_0000 sample1_0001 sample2_0000 sample2_0001", "1 2 | 3 4");
        row("a group after the slice", "0_1 1_1 2_1 0_2 1_2 2_2", "1 2 3 | 4 5 6");
        row("a dot between counters", "a1.001 a1.002 a2.001 a2.002", "1 2 | 3 4");
        row("channels that lack a slice", "z0c0 z1c0 z2c0 z0c1 z1c1", "1 2 3 | 4 5");
        row("a counter through channels", "i1_ch0 i2_ch1 i3_ch0 i4_ch1", "1 3 / 2 4");
        row("a timestamp", "s0_t900 s1_t900 s2_t917 s3_t917", "1 2 3 4");
        row("groups with timestamps", "a1_0_500 a1_1_510 a2_0_520 a2_1_535", "1 2 | 3 4");
        row("a time of day", "11-59-58 11-59-59 12-00-00", "1 2 3");
        row("a falling position", "s0_0.5mm s1_0.25mm s2_0mm", "1 2 3");
        row("decimals", "z_0.0mm z_0.25mm z_0.5mm z_0.75mm z_1mm", "1 2 3 4 5");
        row("decimal commas", "z_0,75 z_1,00 z_1,25", "1 2 3");
        row("signs", "z_-2 z_-1 z_0 z_+1", "1 2 3 4");
        row("only negative positions", "z_-1.5 z_-1.0 z_-0.5", "1 2 3");
        row("a sign after z", "z-2 z-1 z0", "1 2 3");
        row("hyphens", "z-1 z-2 z-3", "1 2 3");
        row("a lone t", "t1 t2 t3", "1 2 3");
    }

    void arrangesNumberedNames() {
        QFETCH(const QString, names);
        QFETCH(const QString, expected);
        const TempFiles temp(raster(names));
        QCOMPARE(describeParts(temp.path({})), expected);
        QCOMPARE(temp.load({}).report.seriesCount, expected.count('|') + 1);
    }

    void offersNoPreviewAsAPart() {
        const TempFiles temp(raster("s1 s2 preview"));
        QCOMPARE(describeParts(temp.path({})), "1 2");
        QCOMPARE(temp.load({}).report.seriesCount, 1);
    }

    void listsOmeImages() {
        const TempFiles temp(omeFile(2, {"SizeZ='1'", "SizeZ='2'"}));
        QCOMPARE(describeParts(temp.path("a.tif")), "0 100 1 101 | 0 100");
        QCOMPARE(temp.load("a.tif").report.seriesCount, 2);
    }

    void takesManyOmeChannelsAsSlices() {
        const OpenedFile volume = TempFiles(omeFile(8, {"SizeZ='1' SizeC='8'"})).load("a.tif");
        QCOMPARE(volume.size().z, 8);
        QCOMPARE(volume.report.frameCount, 1);
        QVERIFY(warnsOf(volume.report, "taken as slices"));
    }

    void protectsTheFilesOfASource() {
        const TempFiles temp(raster("a1 a2 a3 b1 b2 result")
                             << NamedFile{"h.nhdr", nrrdHeader("1 1 2", "data file: data.npy")}
                             << NamedFile{"data.npy", "ab"});
        QVERIFY_THROWS_EXCEPTION(Error, requireOtherThan(temp.path({}), temp.path("a2.png")));
        QVERIFY_THROWS_EXCEPTION(Error, requireOtherThan(temp.path({}), temp.path("./b1.png")));
        QVERIFY_THROWS_EXCEPTION(Error, requireOtherThan(temp.path("h.nhdr"), temp.path("data.npy")));
        QVERIFY_THROWS_NO_EXCEPTION(requireOtherThan(temp.path({}), temp.path("result.png")));
        QVERIFY_THROWS_NO_EXCEPTION(requireOtherThan(temp.path("a1.png"), temp.path("a2.png")));
        QVERIFY_THROWS_NO_EXCEPTION(requireOtherThan(temp.path("missing"), temp.path("a2.png")));
    }

    void warns_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("warning");
        const auto detached = [](int bytes) {
            return Files{{"a.nhdr", nrrdHeader("10 10 2", "data file: a.raw")}, {"a.raw", QByteArray(bytes, 'a')}};
        };
        constexpr int afterPngHeader = 33;
        const QByteArray twoPictures = QByteArray::fromHex("00000008 6163544c 00000002 00000000 f38d9370");
        QTest::newRow("frames of one slice") << omeFile(3, {"SizeZ='1' SizeT='3'"}) << "single slice with 3 frames";
        QTest::newRow("a long data file") << detached(400) << "a.raw is 200 bytes longer";
        QTest::newRow("a padded data file") << detached(204) << "";
        QTest::newRow("an animated PNG") << Files{{"a.png", pngFile(1, {"a"}).insert(afterPngHeader, twoPictures)}}
                                         << "animated";
    }

    void warns() {
        QFETCH(const Files, files);
        QFETCH(const QString, warning);
        QVERIFY(warnsOf(TempFiles(files).load(files.front().name).report, warning));
    }

    void namesTheCause_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const QByteArray zip = "PK\x03\x04" + QByteArray(22, '\0') + QByteArray::fromHex("0900 0000");
        QTest::newRow("npz") << "a" << QByteArray(zip + "arr_0.npy") << ".npz";
        QTest::newRow("zip") << "a" << QByteArray(zip + "IM1") << "zip that is truncated";
        const auto hex = QByteArray::fromHex;
        QTest::newRow("tar") << "a" << QByteArray(QByteArray(257, '\0') + "ustar" + QByteArray(250, '\0'))
                             << "tar arch";
        QTest::newRow("7-Zip") << "a" << hex("377abcaf271c0004") << "7-Zip";
        QTest::newRow("RAR") << "a" << hex("526172211a0700cf") << "RAR";
        QTest::newRow("xz") << "a" << hex("fd377a585a000004") << "unpack";
        QTest::newRow("bzip2") << "a" << bzip2("voxels") << "unpack";
        QTest::newRow("Zstandard") << "a" << hex("28b52ffd04580000") << "unpack";
        QTest::newRow("MP4") << "a" << QByteArray(hex("00000020") + "ftypisom" + hex("00000200")) << "video";
        QTest::newRow("AVI") << "a" << QByteArray("RIFF1234AVI LIST") << "video";
        QTest::newRow("WebP") << "a" << QByteArray("RIFF1234WEBPVP8 ") << "WebP";
        QTest::newRow("PDF") << "a" << QByteArray("%PDF-1.7\n") << "PDF";
        QTest::newRow("voxels that start as MPEG does") << "a" << hex("000001ba00000100") << "--raw";
        QTest::newRow("GIF") << "a" << QByteArray("GIF89a") << "GIF";
        QTest::newRow("HTML") << "a.nii" << QByteArray("\n<!DOCTYPE html>") << "HTML";
        QTest::newRow("the header is no voxels") << "a" << QByteArray(nrrdHeader("2 2 2") + "abc") << "only 3 bytes";
    }

    void namesTheCause() {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        const QString validationError = TempFiles({{name, bytes}}).validationError(name);
        QVERIFY2(validationError.contains(cause), qPrintable(validationError));
    }

    void readsALargeFileInPieces() {
        std::vector<qint32> values(std::size_t{3} * 700 * 701);
        QRandomGenerator(1).generate(values.begin(), values.end());
        const QByteArray file = npyFile("'<i4'", "3, 700, 701", bytesOf(values));
        const QByteArray members = gzip(file.first(3'000'001)) + gzip(file.sliced(3'000'001));
        for (const QByteArray& bytes : {file, members}) {
            const OpenedFile volume = TempFiles({{"a", bytes}}).load("a");
            QVERIFY(std::ranges::equal(volume.voxels.as<qint32>(), values));
        }
        QVERIFY(TempFiles({{"a", members.chopped(100)}}).validationError("a").contains("truncated"));
    }
};

QTEST_GUILESS_MAIN(SourceSetsTest)
#include "SourceSetsTest.moc"
