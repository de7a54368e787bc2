#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/RasterFiles.h"
#include "tests/io/support/Scans.h"
#include "tests/io/support/TempFiles.h"
#include "tests/io/support/TiffFiles.h"

#include <QFile>
#include <QTest>

#include <filesystem>

using namespace raysum;
using namespace raysum::test;

namespace {

QByteArray bytesFile(const QByteArray& shape, const std::vector<std::uint8_t>& values) {
    return npyFile("'|u1'", shape, bytesOf(values));
}

/// One row of two pixels: the value, and one more.
QByteArray picture(int value) {
    return tiffFile({{.samples = QByteArray(1, static_cast<char>(value)) + static_cast<char>(value + 1)}});
}

void addRow(const char* name, const Files& contents, const ScanFiles& files, const QString& outcome) {
    QTest::newRow(name) << contents << files << outcome;
}

void addArrayRows() {
    const NamedFile scan{"a.npy", bytesFile("2, 2, 2", {0, 1, 2, 3, 4, 5, 6, 7})};
    const QString values = "2x2x2: 0 1 4 5 2 3 6 7";
    addRow("flats and darks are averaged",
           {scan,
            {"f.npy", bytesFile("2, 2, 2", {10, 20, 30, 40, 11, 21, 31, 41})},
            {"d.npy", bytesFile("2, 2", {1, 2, 3, 4})}},
           {{"a.npy"}, "f.npy", "d.npy"}, values + "; flat 10.5 20.5 30.5 40.5; dark 1 2 3 4");
    addRow("flats of another size", {scan, {"f.npy", bytesFile("1, 3", {1, 2, 3})}}, {{"a.npy"}, "f.npy"},
           "error: the flats in *f.npy are 3×1 pixels, but the projections of *a.npy are 2×2");
    addRow("darks that are missing", {scan}, {{"a.npy"}, "", "d.npy"}, "error: cannot open *d.npy: there is no such*");
    addRow("--spacing", {scan}, {{.path = "a.npy", .spacingMm = Vec3{0.5, 2, 9}}}, values + "; pitch 0.5 2");
    addRow("--downsample", {scan}, {{.path = "a.npy", .downsample = 2}}, "usage: --downsample *");
    addRow("--bin", {scan}, {{.path = "a.npy", .bin = 2}}, "usage: --bin *");
    addRow("--remove-table", {scan}, {{.path = "a.npy", .removesTable = true}}, "usage: --remove-table *");
    addRow("a crop past the last view", {scan}, {{.path = "a.npy", .crop = Box{{0, 2}, {0, 2}, {0, 3}}}},
           "usage: --crop 0:3 along z*");
    const SourceSettings raw{.path = "a.raw", .raw = RawLayout{{2, 1, 2}}};
    addRow("raw, with raw flats", {{"a.raw", "\1\2\3\4"}, {"f.raw", "\1\2\3\4\5\6"}}, {raw, "f.raw"},
           "1x2x2: 1 2 3 4; flat 3 4");
    addRow("raw flats of another size", {{"a.raw", "\1\2\3\4"}, {"f.raw", "\1\2\3"}}, {raw, "f.raw"},
           "error: *f.raw: its 3 bytes*2×1*");

    const NamedFile single{"a.npy", bytesFile("3, 2", {0, 1, 2, 3, 4, 5})};
    const NamedFile lines{"f.npy", bytesFile("2, 2", {10, 20, 12, 24})};
    addRow("a single sinogram has its flats' lines averaged", {single, lines}, {{"a.npy"}, "f.npy"},
           "1x3x2: 0 1 2 3 4 5; flat 11 22");
    addRow("its crop is as it is stored", {single, lines},
           {{.path = "a.npy", .crop = Box{{1, 2}, {1, 3}, {0, 1}}}, "f.npy"}, "1x2x1: 3 5; flat 22");
    addRow("with its views across", {single, {"f.npy", bytesFile("3, 2", {2, 4, 6, 8, 10, 12})}},
           {{"a.npy"}, "f.npy", "", true}, "1x2x3: 0 2 4 1 3 5; flat 3 7 11");
    addRow("its flats are too wide", {single, {"f.npy", bytesFile("1, 3", {1, 2, 3})}}, {{"a.npy"}, "f.npy"},
           "error: *f.npy are 3×1 pixels, but the sinogram of *a.npy is 2×3");
}

void addTiffAndMrcRows() {
    addRow("time points as views",
           {{"a.tif", tiffFile(countingPages(3, {.description = "ImageJ=1\nimages=3\nframes=3"}))}}, {{"a.tif"}},
           "1x3x2: 0 100 1 101 2 102\nits 3 time points*");
    const TiffPage screen{.description = "ImageJ=1\nimages=2\nunit=inch", .resolution = 72, .squarePixels = true};
    addRow("72 dpi are no pitch", {{"a.tif", tiffFile(countingPages(2, screen))}}, {{"a.tif"}}, "1x2x2: 0 100 1 101");

    const QByteArray data = bytesOf<qint16>({1, 2, 3, 4});
    const NamedFile series{"a.mrc", mrcFile(data)};
    addRow("a tilt series", {series, {"a.rawtlt", "-60\n60\n"}}, {{"a.mrc"}},
           "1x2x2: 1 2 3 4; angles -60 60; pitch 5e-07 7.5e-07");
    addRow("refined tilts come first", {series, {"a.rawtlt", "-60\n60\n"}, {"a.tlt", "-61\n59\n"}}, {{"a.mrc"}},
           "*; angles -61 59; *");
    addRow("a tilt too many", {series, {"a.tlt", "-60\n0\n60\n"}}, {{"a.mrc"}},
           "1x2x2: 1 2 3 4; pitch *\n*a.tlt*there are 3 for 2 projections");
    addRow("damaged tilts", {series, {"a.tlt", "-60\nnan\n"}}, {{"a.mrc"}}, "1x2x2: 1 2 3 4; pitch *\n*a.tlt*line 2*");
    addRow("a cell of 0 is no pitch", {{"a.mrc", mrcFile(data, {{10, 0.0F}, {11, 0.0F}})}}, {{"a.mrc"}},
           "1x2x2: 1 2 3 4");
    addRow("nor is an ångström", {{"a.mrc", mrcFile(data, {{7, 2}, {8, 1}, {10, 2.0F}, {11, 1.0F}})}}, {{"a.mrc"}},
           "1x2x2: 1 2 3 4");
}

void addFolderRows() {
    const Files views{{"s/p1.tif", picture(0)}, {"s/p2.tif", picture(2)}};
    const Files references{{"s/Flat_1.tif", picture(10)},
                           {"s/Flat_2.tif", picture(20)},
                           {"s/white_after.tif", picture(60)},
                           {"s/p_dark.tif", picture(4)}};
    const QString values = "1x2x2: 0 1 2 3";
    addRow("more flats than projections", views + references, {{"s/"}},
           values + "; flat 30 31; dark 4 5\ntook 3 files in it as flats*\ntook 1 file in it as darks*");
    addRow("--flats replaces them", views + references + Files{{"f.tif", picture(90)}}, {{"s"}, "f.tif"},
           values + "; flat 90 91; dark 4 5\n*as darks*");
    addRow("the same folder as flats and darks", views + references, {{"s"}, "s", "s"},
           values + "; flat 30 31; dark 4 5");
    addRow("a folder of flats with any names", views + Files{{"f/a1.tif", picture(10)}, {"f/a2.tif", picture(20)}},
           {{"s"}, "f"}, values + "; flat 15 16");
    addRow("a folder of flats as darks", views + Files{{"f/flat1.tif", picture(10)}}, {{"s"}, "", "f"},
           "error: *none of its pictures is a dark");
    addRow("subfolders",
           {{"s/tomo/1.tif", picture(0)},
            {"s/tomo/2.tif", picture(2)},
            {"s/flats/1.tif", picture(10)},
            {"s/flats/2.tif", picture(20)},
            {"s/dark.tif", picture(4)}},
           {{"s"}}, values + "; flat 15 16; dark 4 5\n*2 files*\n*1 file*");
    addRow("stacks", {{"s/tomo.tif", tiffFile(countingPages(2))}, {"s/flats.tif", tiffFile(countingPages(3))}}, {{"s"}},
           "1x2x2: 0 100 1 101; flat 1 101\n*as flats*");
    addRow("nothing but flats and darks", references, {{"s"}}, "error: *all flats and darks");
    addRow("a flat of another size", views + Files{{"s/flat.png", pngFile(3, {"abc"})}}, {{"s"}},
           "error: the flats in *flat.png are 3×1*");
    Files pine{{"s/white_pine_flat.tif", picture(50)}};
    for (int index = 0; index < 10; ++index) {
        pine << NamedFile{QString("s/white_pine_%1.tif").arg(index), picture(2 * index)};
    }
    addRow("a sample that is named like flats", pine, {{"s"}}, "1x10x2: 0 1 2 * 19; flat 50 51\ntook 1 file*");
}

// A scan whose stored values count from 0.
constexpr int width = 35;
constexpr int height = 37;
constexpr int depth = 5;

template <typename T>
QByteArray countingBytes(int first, int count, bool bigEndian = false) {
    std::vector<T> values(count);
    std::iota(values.begin(), values.end(), first);
    return bytesOf(values, bigEndian);
}

Files countingTiffs(TiffPage page, bool isFolder) {
    page.width = width;
    page.height = height;
    page.bits = 16;
    Files files;
    TiffPages pages;
    for (int view = 0; view < depth; ++view) {
        page.samples = countingBytes<std::uint16_t>(view * width * height, width * height);
        files << NamedFile{QString("a/%1.tif").arg(view), tiffFile({page})};
        pages.push_back(page);
    }
    return isFolder ? files : Files{{"a", tiffFile(pages, "b")}};
}

QByteArray countingNpy() {
    return npyFile("'>i4'", "5, 37, 35", countingBytes<std::int32_t>(0, width * height * depth, true));
}

} // namespace

class ScanReaderTest : public QObject {
    Q_OBJECT

private slots:
    void opens_data() {
        QTest::addColumn<Files>("contents");
        QTest::addColumn<ScanFiles>("files");
        QTest::addColumn<QString>("outcome");
        addArrayRows();
        addTiffAndMrcRows();
        addFolderRows();
    }

    void opens() {
        QFETCH(const Files, contents);
        QFETCH(ScanFiles, files);
        QFETCH(const QString, outcome);
        const TempFiles temp(contents);
        for (std::string* path : {&files.source.path, &files.flatsPath, &files.darksPath}) {
            *path = path->empty() ? "" : temp.path(QString::fromStdString(*path));
        }
        QVERIFY2(fitsPattern(outcomeOf(files), outcome), qPrintable(outcomeOf(files)));
    }

    void knowsItsCompanions_data() {
        QTest::addColumn<Files>("contents");
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("companion");
        QTest::addColumn<bool>("isScan");
        const QByteArray mrc = mrcFile(bytesOf<qint16>({1, 2, 3, 4}));
        QTest::newRow("a tilt series") << Files{{"a.st", mrc}, {"a.rawtlt", ""}} << "a.st" << "a.rawtlt" << true;
        QTest::newRow("its tomogram") << Files{{"a.rec", mrc}, {"a.tlt", ""}} << "a.rec" << "" << false;
        QTest::newRow("no tilts") << Files{{"a.mrc", mrc}} << "a.mrc" << "" << false;
        QTest::newRow("no MRC") << Files{{"a.tif", picture(0)}, {"a.tlt", ""}} << "a.tif" << "" << false;
        QTest::newRow("no file") << Files() << "a.h5" << "" << false;
        QTest::newRow("damaged HDF5") << Files{{"a.h5", "\x89HDF\r\n\x1a\n..."}} << "a.h5" << "" << false;
        QTest::newRow("a folder") << Files{{"s/1.tif", ""}, {"s/flat.tif", ""}} << "s" << "s/flat.tif" << false;
    }

    void knowsItsCompanions() {
        QFETCH(const Files, contents);
        QFETCH(const QString, source);
        QFETCH(const QString, companion);
        QFETCH(const bool, isScan);
        const TempFiles temp(contents);
        QCOMPARE(isMeasuredScan({temp.path(source)}), isScan);
        QCOMPARE(companionFiles({temp.path(source)}), std::vector(companion.isEmpty() ? 0 : 1, temp.path(companion)));
    }

    void readsAnyBlock_data() {
        QTest::addColumn<Files>("contents");
        QTest::addColumn<bool>("isTransposed");
        const TiffPage strips{.compression = COMPRESSION_LZW, .rowsPerStrip = 8};
        for (const bool across : {false, true}) {
            const auto add = [&](const char* name, const Files& contents) {
                QTest::addRow("%s%s", name, across ? ", transposed" : "") << contents << across;
            };
            add("big-endian NumPy", {{"a", countingNpy()}});
            add("gzipped as a whole", {{"a", gzip(countingNpy())}});
            add("a plain TIFF stack", countingTiffs({}, false));
            add("packed strips", countingTiffs(strips, false));
            add("tiles", countingTiffs({.compression = COMPRESSION_ADOBE_DEFLATE, .tileSize = 16}, false));
            add("a folder", countingTiffs({}, true));
            add("a folder of packed strips", countingTiffs(strips, true));
        }
    }

    void readsAnyBlock() {
        QFETCH(const Files, contents);
        QFETCH(const bool, isTransposed);
        const TempFiles temp(contents);
        const ScanFiles files{{.path = temp.path("a"), .crop = Box{{1, 35}, {3, 37}, {1, 5}}}, "", "", isTransposed};
        std::vector<std::pair<IndexRange, IndexRange>> reads{{{17, 18}, {0, 4}}, {{0, 34}, {2, 3}}, {{16, 17}, {1, 4}}};
        for (std::int64_t first = 0; first < 30; first += 4) {
            reads.push_back({{first, first + 6}, {0, 4}});
        }
        reads.push_back({{9, 10}, {0, 4}});
        for (const std::int64_t cacheBytes : {0, 5000, 1 << 20}) {
            const auto scan = openScan(files, cacheBytes, ignoreProgress);
            for (const auto& [rows, views] : reads) {
                const Array block = scan->read(rows, views, ignoreProgress);
                QCOMPARE(block.shape(), (Shape{rows.count(), views.count(), 34}));
                for (std::int64_t at = 0; at < block.count(); ++at) {
                    const std::int64_t row = rows.begin + at / 34 / views.count();
                    const std::int64_t view = views.begin + at / 34 % views.count();
                    const auto [x, y] = isTransposed ? std::pair(row, at % 34) : std::pair(at % 34, row);
                    QCOMPARE(block.valueAt(at), ((view + 1) * height + y + 3) * width + x + 1);
                }
            }
        }
    }

    void keepsAsManyRowsAsFit_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<int>("keptRows");
        QTest::addColumn<int>("passes");
        QTest::newRow("a plain file keeps none") << countingNpy() << 37 << 37;
        QTest::newRow("all rows of a packed one") << gzip(countingNpy()) << 37 << 1;
        QTest::newRow("ten at a time") << gzip(countingNpy()) << 10 << 4;
    }

    void keepsAsManyRowsAsFit() {
        QFETCH(const QByteArray, file);
        QFETCH(const int, keptRows);
        QFETCH(const int, passes);
        const TempFiles temp({{"a", file}});
        const auto scan = openScan({{temp.path("a")}}, keptRows * depth * width * 4, ignoreProgress);
        int count = 0;
        for (std::int64_t row = 0; row < height; ++row) {
            // Only a pass over the file reports progress.
            static_cast<void>(scan->read({row, row + 1}, {0, depth}, [&](double done) { count += done == 0 ? 1 : 0; }));
        }
        QCOMPARE(count, passes);
    }

    void readsSavedSinogramsAsTheyAre() {
        const TempFiles temp({{"a.npy", bytesFile("2, 3, 2", {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})},
                              {"f.npy", bytesFile("2, 2", {1, 2, 3, 4})}});
        ImageMetadata metadata = metadataWith({2, std::nullopt, 0.5});
        metadata.sinogram = {.anglesDeg = {0, 1, 2}, .centerOffset = 1, .pitchMm = 0.5};
        writeImage(temp.path("a.nrrd"), temp.load("a.npy").voxels, metadata);
        ScanFiles files{{temp.path("a.nrrd")}, temp.path("f.npy")};
        QCOMPARE(outcomeOf(files), "2x3x2: 0 1 2 3 4 5 6 7 8 9 10 11; flat 1 2 3 4; angles 0 1 2; pitch 0.5 2");
        files.source.crop = Box{{1, 2}, {1, 3}, {1, 2}};
        QCOMPARE(outcomeOf(files), "1x2x1: 9 11; flat 4; angles 1 2; pitch 0.5 2");
        QCOMPARE(openScan(files, ignoreProgress)->info().sinogram->centerOffset, 0.5);
        files.isTransposed = true;
        QVERIFY(outcomeOf(files).startsWith("usage: --about x"));
    }

    void refusesAFileThatHasChanged() {
        const TempFiles temp(countingTiffs({}, true));
        const auto scan = openScan({{temp.path("a")}}, ignoreProgress);
        QCOMPARE(scan->read({1, 2}, {0, depth}, ignoreProgress).valueAt(0), width);
        std::filesystem::resize_file(temp.path("a/3.tif"), 1 << 16);
        QVERIFY_THROWS_EXCEPTION(Error, static_cast<void>(scan->read({2, 3}, {0, depth}, ignoreProgress)));
    }
};

QTEST_GUILESS_MAIN(ScanReaderTest)
#include "ScanReaderTest.moc"
