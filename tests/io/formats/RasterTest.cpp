#include "tests/io/support/RasterFiles.h"
#include "tests/io/support/TempFiles.h"
#include "tests/io/support/TiffFiles.h"

#include <QScopeGuard>
#include <QTest>

#include <sys/resource.h>

using namespace raysum;
using namespace raysum::test;

namespace {

QByteArray hex(const char* digits) {
    return QByteArray::fromHex(digits);
}

QByteArray png(char value, int width = 1) {
    return pngFile(width, {QByteArray(width, value)});
}

QByteArray tif(char value) {
    return tiffFile({{.samples = QByteArray(1, value), .width = 1}});
}

Files threeSlices(const QString& prefix = "s") {
    return {{prefix + "10.png", png(3)}, {prefix + "8.png", png(1)}, {prefix + "9.PNG", png(2)}};
}

const QString three = "1x1x3 uint8, ? ? ? mm: 1 2 3";

void addRow(const char* name, const Files& files, const QString& expected, const QString& warning = {}) {
    QTest::newRow(name) << files << expected << warning;
}

void addPicture(const char* name, const QByteArray& file, const QString& expected, const QString& warning = {}) {
    QTest::newRow(name) << file << expected << warning;
}

} // namespace

/// Single pictures, and folders of them.
class RasterTest : public QObject {
    Q_OBJECT

private slots:
    void readsAPicture_data() {
        QTest::addColumn<QByteArray>("file");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        const QString gray = "2x2x1 uint8, ? ? ? mm: 1 2 3 4";
        const QString redAndGreen = "2x1x1 uint8, ? ? ? mm: 76 150";
        addPicture("PNG", pngFile(2, {hex("0102"), hex("0304")}), gray);
        addPicture("PNG of 16 bits", pngFile(2, {hex("0102 ffff")}, 16), "2x1x1 uint16, ? ? ? mm: 258 65535");
        addPicture("PNG of 1 bit", pngFile(2, {hex("80")}, 1), "2x1x1 uint8, ? ? ? mm: 255 0");
        addPicture("PNG with opaque alpha", pngFile(2, {hex("01ff 02ff"), hex("03ff 04ff")}, 8, PngColor::GrayAlpha),
                   gray);
        addPicture("PNG in colour", pngFile(2, {hex("ff0000ff 00ff00ff")}, 8, PngColor::Rgba), redAndGreen,
                   "luminance");
        addPicture("black ink lies on white", pngFile(3, {hex("0000 0033 00ff")}, 8, PngColor::GrayAlpha),
                   "3x1x1 uint8, ? ? ? mm: 255 204 0", "on white");
        addPicture("white ink lies on black", pngFile(3, {hex("ffffff00 ffffff33 ffffffff")}, 8, PngColor::Rgba),
                   "3x1x1 uint8, ? ? ? mm: 0 51 255", "on black");
        addPicture("white has 16 bits too", pngFile(2, {hex("0000 0000 0102 ffff")}, 16, PngColor::GrayAlpha),
                   "2x1x1 uint16, ? ? ? mm: 65535 258", "on white");
        addPicture("a transparent grey value", pngFile(2, {hex("07c8")}, 8, PngColor::Gray, {}, hex("0007")),
                   "2x1x1 uint8, ? ? ? mm: 0 200", "on black");
        addPicture("alpha in a palette",
                   pngFile(2, {hex("0001")}, 8, PngColor::Palette, hex("000000 0a0a0a"), hex("00")),
                   "2x1x1 uint8, ? ? ? mm: 255 10", "on white");
        addPicture("alpha that would hide all is not used", pngFile(2, {hex("0100 0200")}, 8, PngColor::GrayAlpha),
                   "2x1x1 uint8, ? ? ? mm: 1 2", "wholly transparent");
        addPicture("PNG in 16-bit colour", pngFile(1, {hex("2710 0000 0000")}, 16, PngColor::Rgb),
                   "1x1x1 uint16, ? ? ? mm: 2990", "luminance");
        addPicture("PNG with a grey palette",
                   pngFile(2, {hex("32"), hex("10")}, 4, PngColor::Palette, hex("040404 030303 020202 010101")), gray);
        addPicture("PNG with a coloured palette", pngFile(2, {hex("0100")}, 8, PngColor::Palette, hex("00ff00 ff0000")),
                   redAndGreen, "luminance");

        const QByteArray shades = hex("01010100 02020200 03030300 04040400");
        addPicture("BMP from the bottom up", bmpFile(2, 2, {hex("0203"), hex("0001")}, 8, shades), gray);
        addPicture("BMP from the top down", bmpFile(2, -2, {hex("0001"), hex("0203")}, 8, shades), gray);
        addPicture("BMP with run lengths",
                   bmpFile(2, 2, {hex("0102 0103 0000"), hex("0100 0101 0001")}, 8, shades, true), gray);
        addPicture("BMP of 1 bit", bmpFile(2, 1, {hex("80")}, 1, hex("00000000 ffffff00")),
                   "2x1x1 uint8, ? ? ? mm: 255 0");
        addPicture("BMP in colour", bmpFile(2, 1, {hex("0000ff 00ff00")}, 24), redAndGreen, "luminance");

        addPicture("JPEG", flatJpegFile(hex("40")), "16x16x1 uint8, ? ? ? mm:" + QString(" 64").repeated(256));
        addPicture("JPEG in colour", flatJpegFile(hex("ff0000")),
                   "16x16x1 uint8, ? ? ? mm:" + QString(" 76").repeated(256), "luminance");
        addPicture("JPEG of 16 bits", losslessJpegFile({60000, 3}), "2x1x1 uint16, ? ? ? mm: 60000 3");
    }

    void readsAPicture() {
        QFETCH(const QByteArray, file);
        QFETCH(const QString, warning);
        const OpenedFile volume = TempFiles({{"misnamed.tif", file}}).load("misnamed.tif");
        QTEST(describe(volume), "expected");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void refusesEveryCut_data() { readsAPicture_data(); }

    void refusesEveryCut() {
        QFETCH(const QByteArray, file);
        for (qsizetype size = 0; size < file.size(); ++size) {
            QVERIFY2(!TempFiles({{"a", file.first(size)}}).validationError("a").isEmpty(), QByteArray::number(size));
        }
    }

    void refusesABmpLargerThanItsFile() {
        for (const int height : {3, 2000000000, std::numeric_limits<int>::min()}) {
            QVERIFY(TempFiles({{"a", bmpFile(2, height, {hex("0000ff 00ff00")}, 24)}})
                        .validationError("a")
                        .contains("it is truncated"));
        }
    }

    void refusesABmpWithTooLongAPalette() {
        QVERIFY(TempFiles({{"a", bmpFile(2, 1, {hex("80")}, 1, QByteArray(12, '\0'))}})
                    .validationError("a")
                    .contains("palette"));
    }

    void readsAFolder_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        const auto with = [](const QString& name, const QByteArray& bytes) {
            return threeSlices() << NamedFile{name, bytes};
        };
        const auto inked = [](const char* pixels) { return pngFile(2, {hex(pixels)}, 8, PngColor::GrayAlpha); };
        addRow("natural order", threeSlices(), three);
        addRow("one background for all slices",
               {{"1.png", inked("0000 ffff")}, {"2.png", inked("0000 00ff")}, {"3.png", inked("0000 0aff")}},
               "2x1x3 uint8, ? ? ? mm: 255 255 255 0 255 10", "on white");
        addRow("TIFF", {{"1.tif", tif(1)}, {"2.tiff", tif(2)}, {"3.TIF", tif(3)}}, three);
        addRow("names without numbers", {{"a.png", png(1)}, {"b.png", png(2)}, {"c.png", png(3)}}, three);
        addRow("a single slice", {{"a.png", png(1)}}, "1x1x1 uint8, ? ? ? mm: 1");
        addRow("a hidden file", with("._s8.png", "resource fork"), three);
        addRow("a stray file", with("Thumbs.db", "x"), three, "Thumbs.db");
        addRow("a note on a slice", with("s8.txt", "x"), three, "s8.txt");
        addRow("a preview of the same size", with("preview.png", png(9)), three, "preview.png");
        addRow("a damaged preview", with("preview.png", png(9).first(20)), three, "preview.png");
        addRow("another size", with("s1.png", png(9, 2)), three, "s1.png");
        addRow("another type", with("s1.png", pngFile(1, {hex("0102")}, 16)), three, "s1.png");
        addRow("a stack", with("all.tif", tiffFile(countingPages(3))), three, "all.tif");
        addRow("a missing slice", with("s12.png", png(4)), "1x1x4 uint8, ? ? ? mm: 1 2 3 4", "jump before \"s12.png\"");
        addRow("every other slice", {{"s0.png", png(1)}, {"s2.png", png(2)}, {"s4.png", png(3)}}, three);
        addRow("a subfolder",
               threeSlices("scan/rec/s") << NamedFile{"cover.png", png(9)} << NamedFile{"__MACOSX/._s8.png", "x"},
               three, "subfolder");
        addRow("a scanner's log", with("s.log", "[Acquisition]\r\nImage Pixel Size (um)= 12,5\r\n"),
               "1x1x3 uint8, 0.0125 0.0125 0.0125 mm: 1 2 3", "s.log");
        addRow(
            "the log of a coarser reconstruction",
            threeSlices("a_rec") << NamedFile{"a.log", "Image Pixel Size (um)=5"}
                                 << NamedFile{"a_rec.log",
                                              "Image Pixel Size (um)=5\nPixel Size (um)=10\nSection to Section Step=2"},
            "1x1x3 uint8, 0.01 0.01 0.02 mm: 1 2 3", "a_rec.log");
        addRow("a log whose step is no length", with("s.log", "Image Pixel Size (um)=1e9\nSection to Section Step=1e9"),
               "1x1x3 uint8, 1e+06 1e+06 ? mm: 1 2 3", "s.log");
        addRow("a log without a size", with("s.log", "Image Pixel Size (um)=nan"), three, "left out");
    }

    void readsAFolder() {
        QFETCH(const Files, files);
        QFETCH(const QString, warning);
        const OpenedFile volume = TempFiles(files).load({});
        QTEST(describe(volume), "expected");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void refusesAFolder_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("cause");
        const auto with = [](const QByteArray& bytes) { return threeSlices() << NamedFile{"s11.png", bytes}; };
        QTest::newRow("an empty slice") << with({}) << "in s11.png, the file is empty";
        QTest::newRow("a slice of zeros") << with(QByteArray(99, '\0')) << "in s11.png";
        QTest::newRow("a slice cut in its header") << with(png(4).first(20)) << "in s11.png, it is truncated";
        QTest::newRow("a slice cut in its pixels") << with(png(4).chopped(18)) << "in s11.png, it is truncated";
        QTest::newRow("only damaged slices") << Files{{"a.tif", tif(1).first(12)}} << "in a.tif, it is truncated";
        QTest::newRow("two subfolders") << threeSlices("a/") + threeSlices("b/") << "open one of them";
        QTest::newRow("a stack and its preview")
            << Files{{"a.tif", tiffFile(countingPages(3))}, {"a.png", png(1)}} << "whole stacks";
        QTest::newRow("the preview of another format")
            << Files{{"a.nii", "x"}, {"a.png", png(1)}} << "open the file itself";
        QTest::newRow("two calibrations")
            << Files{{"1.tif", tiffFile(countingPages(1))},
                     {"2.tif", tiffFile(countingPages(1, {.description = "ImageJ=1\ncf=0\nc0=0\nc1=2"}))}}
            << "in 2.tif, the values are calibrated";
    }

    void refusesAFolder() {
        QFETCH(const Files, files);
        QFETCH(const QString, cause);
        const QString validationError = TempFiles(files).validationError({});
        QVERIFY2(validationError.contains(cause), qPrintable(validationError));
    }

    void neverMixesTwoSeries() {
        const TempFiles temp(threeSlices() << NamedFile{"a1.png", png(7)} << NamedFile{"a2.png", png(8)});
        QCOMPARE(describe(temp.load({})), three);
        QVERIFY(warnsOf(temp.load({}).report, "--series 1"));
        QCOMPARE(describe(temp.load({}, {.series = 1})), "1x1x2 uint8, ? ? ? mm: 7 8");
        QVERIFY(temp.validationError({}, {.series = 2}).contains("no --series 2"));
    }

    void readsMoreSlicesThanFilesMayBeOpen() {
        constexpr int count = 600;
        Files files;
        for (int z = 0; z < count; ++z) {
            files << NamedFile{QString("%1.tif").arg(z), tif(static_cast<char>(z % 100))};
        }
        const TempFiles temp(files);
        rlimit usual{};
        getrlimit(RLIMIT_NOFILE, &usual);
        const auto restore = qScopeGuard([&] { setrlimit(RLIMIT_NOFILE, &usual); });
        const rlimit low{count / 2, usual.rlim_max};
        QCOMPARE(setrlimit(RLIMIT_NOFILE, &low), 0);
        const OpenedFile volume = temp.load({});
        for (int z = 0; z < count; ++z) {
            QCOMPARE(volume.voxels.valueAt(z), z % 100);
        }
    }
};

QTEST_GUILESS_MAIN(RasterTest)
#include "RasterTest.moc"
