#include "io/FormatRegistry.h"
#include "tests/io/support/TempFiles.h"
#include "tests/io/support/TiffFiles.h"

#include <QRandomGenerator>
#include <QTest>

#include <tiffio.h>

using namespace raysum;
using namespace raysum::test;

namespace {

QByteArray hex(const char* digits) {
    return QByteArray::fromHex(digits);
}

OpenedFile load(const QByteArray& file, int frame = 0) {
    return TempFiles({{"a.tif", file}}).load("a.tif", {.frame = frame});
}

QString validationError(const QByteArray& file) {
    return TempFiles({{"a.tif", file}}).validationError("a.tif");
}

QByteArray voxelBytes(const Volume& volume) {
    return {reinterpret_cast<const char*>(volume.voxels.bytes()), static_cast<qsizetype>(volume.voxels.byteCount())};
}

QByteArray noise(qsizetype count) {
    QRandomGenerator random(7);
    QByteArray bytes(count, '\0');
    std::ranges::generate(bytes, [&] { return static_cast<char>(random.bounded(256)); });
    return bytes;
}

void addRow(const char* name, const TiffPages& pages, const QString& expected, const QString& warning = {},
            int frame = 0) {
    QTest::newRow(name) << pages << expected << warning << frame;
}

template <typename T>
void addNumbers(const char* name, const std::vector<T>& values, const QString& expected) {
    const int integers = std::is_signed_v<T> ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT;
    addRow(name,
           {{.samples = bytesOf(values),
             .bits = 8 * sizeof(T),
             .sampleFormat = std::is_integral_v<T> ? integers : SAMPLEFORMAT_IEEEFP}},
           expected);
}

void addNumberRows() {
    addRow("1 bit, with padded rows", {{.samples = hex("a040"), .width = 3, .height = 2, .bits = 1}},
           "3x2x1 uint8, ? ? ? mm: 1 0 1 0 1 0");
    addRow("2 bits", {{.samples = hex("d8"), .width = 3, .bits = 2}}, "3x1x1 uint8, ? ? ? mm: 3 1 2");
    addRow("4 bits", {{.samples = hex("f1"), .bits = 4}}, "2x1x1 uint8, ? ? ? mm: 15 1");
    addRow("12 bits", {{.samples = hex("fff102"), .bits = 12}}, "2x1x1 uint16, ? ? ? mm: 4095 258");
    addRow("12 bits with a sign", {{.samples = hex("ffe102"), .bits = 12, .sampleFormat = SAMPLEFORMAT_INT}},
           "2x1x1 int16, ? ? ? mm: -2 258");
    addRow("half floats",
           {{.samples = bytesOf<quint16>({0x3e00, 0xc000}), .bits = 16, .sampleFormat = SAMPLEFORMAT_IEEEFP}},
           "2x1x1 float32, ? ? ? mm: 1.5 -2");
    addNumbers<qint8>("int8", {-1, 2}, "2x1x1 int8, ? ? ? mm: -1 2");
    addNumbers<quint16>("uint16", {65535, 2}, "2x1x1 uint16, ? ? ? mm: 65535 2");
    addNumbers<qint16>("int16", {-300, 2}, "2x1x1 int16, ? ? ? mm: -300 2");
    addNumbers<quint32>("uint32", {4000000001, 2}, "2x1x1 uint32, ? ? ? mm: 4000000001 2");
    addNumbers<qint32>("int32", {-70000, 2}, "2x1x1 int32, ? ? ? mm: -70000 2");
    addNumbers<qint64>("int64", {-5000000001, 2}, "2x1x1 float64, ? ? ? mm: -5000000001 2");
    addNumbers<float>("float32", {0.25, -2}, "2x1x1 float32, ? ? ? mm: 0.25 -2");
    addNumbers<double>("float64", {0.1, 1e300}, "2x1x1 float64, ? ? ? mm: 0.1 1e+300");
}

void addSampleRows() {
    const QString redAndGreen = "2x1x1 uint8, ? ? ? mm: 76 150";
    addRow("RGB", {{.samples = hex("ff0000 00ff00"), .photometric = PHOTOMETRIC_RGB, .samplesPerPixel = 3}},
           redAndGreen, "luminance");
    addRow("planar RGB",
           {{.samples = hex("ff00 00ff 0000"), .photometric = PHOTOMETRIC_RGB, .samplesPerPixel = 3, .planar = true}},
           redAndGreen, "luminance");
    addRow("RGBA",
           {{.samples = hex("ff000010 00ff0020"), .photometric = PHOTOMETRIC_RGB, .samplesPerPixel = 4, .alpha = true}},
           redAndGreen, "luminance");
    addRow("CMYK", {{.samples = hex("00ffff00 ff00ff00"), .photometric = PHOTOMETRIC_SEPARATED, .samplesPerPixel = 4}},
           redAndGreen, "luminance");
    addRow("grey samples are frames", {{.samples = hex("0102 0304"), .samplesPerPixel = 2}},
           "2x1x1 uint8, ? ? ? mm: 2 4", "single slice", 1);
    addRow("a palette leaves labels as they are", {{.samples = hex("0307"), .photometric = PHOTOMETRIC_PALETTE}},
           "2x1x1 uint8, ? ? ? mm: 3 7", "palette");
}

void addPageRows() {
    const QString three = "2x1x3 uint8, ? ? ? mm: 0 100 1 101 2 102";
    const auto after = [](const TiffPage& first) {
        TiffPages pages = countingPages(3);
        pages.insert(pages.begin(), first);
        return pages;
    };
    addRow("three grey pages are not colour", countingPages(3), three);
    addRow("a thumbnail", after({.samples = hex("0909"), .reduced = true}), three);
    addRow("a page of another size", after({.samples = hex("09"), .width = 1}), three, "left out 1 page");
    addRow("a page of another type", after({.samples = hex("09090909"), .bits = 16}), three, "left out 1 page");
    addRow("pixels per cm", countingPages(1, {.resolution = 20, .resolutionUnit = RESUNIT_CENTIMETER}),
           "2x1x1 uint8, 0.5 1 ? mm: 0 100");
    addRow("pixels per inch", countingPages(1, {.resolution = 2540, .resolutionUnit = RESUNIT_INCH}),
           "2x1x1 uint8, 0.01 0.02 ? mm: 0 100");
    addRow("a resolution without a unit", countingPages(3, {.resolution = 20}), three);
    for (const int usual : {72, 96, 300}) {
        addRow(qPrintable(QString("%1 dpi are no voxel size").arg(usual)),
               countingPages(3, {.resolution = 1.0 * usual, .squarePixels = true, .resolutionUnit = RESUNIT_INCH}),
               three);
    }
    addRow("nor are 72 dpi in cm",
           countingPages(3, {.resolution = 28.35, .squarePixels = true, .resolutionUnit = RESUNIT_CENTIMETER}), three);
}

} // namespace

/// The ways in which TIFF stores pixels.
class TiffTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<TiffPages>("pages");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        QTest::addColumn<int>("frame");
        addNumberRows();
        addSampleRows();
        addPageRows();
    }

    void reads() {
        QFETCH(TiffPages, pages);
        QFETCH(const QString, warning);
        QFETCH(const int, frame);
        for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW}) {
            std::ranges::for_each(pages, [=](TiffPage& page) { page.compression = compression; });
            for (const char* mode : {"l", "b", "l8", "b8"}) {
                const OpenedFile volume = load(tiffFile(pages, mode), frame);
                QTEST(describe(volume), "expected");
                QVERIFY(warnsOf(volume.report, warning));
            }
        }
    }

    void decodesStripsAndTiles_data() {
        QTest::addColumn<int>("compression");
        QTest::newRow("none") << COMPRESSION_NONE;
        QTest::newRow("PackBits") << COMPRESSION_PACKBITS;
        QTest::newRow("LZW") << COMPRESSION_LZW;
        QTest::newRow("deflate") << COMPRESSION_ADOBE_DEFLATE;
        QTest::newRow("LZMA") << COMPRESSION_LZMA;
        QTest::newRow("Zstandard") << COMPRESSION_ZSTD;
        QTest::newRow("LERC") << COMPRESSION_LERC;
    }

    void decodesStripsAndTiles() {
        QFETCH(const int, compression);
        constexpr qsizetype pageBytes = qsizetype{37} * 21 * 2;
        const QByteArray voxels = noise(2 * pageBytes);
        TiffPages pages(2, {.width = 37, .height = 21, .bits = 16, .compression = compression, .rowsPerStrip = 8});
        pages[0].samples = voxels.first(pageBytes);
        pages[1].samples = voxels.last(pageBytes);
        pages[1].tileSize = 16;
        QCOMPARE(voxelBytes(load(tiffFile(pages, "b"))), voxels);
    }

    void decodesFaxAndJpeg() {
        QCOMPARE(describe(load(tiffFile({{.samples = hex("80"), .bits = 1, .compression = COMPRESSION_CCITTFAX4}}))),
                 "2x1x1 uint8, ? ? ? mm: 1 0");
        const OpenedFile green = load(tiffFile({{.samples = hex("00ff00").repeated(256),
                                                 .width = 16,
                                                 .height = 16,
                                                 .photometric = PHOTOMETRIC_YCBCR,
                                                 .samplesPerPixel = 3,
                                                 .compression = COMPRESSION_JPEG,
                                                 .rowsPerStrip = 16}}));
        QCOMPARE_LE(std::abs(green.voxels.valueAt(255) - 150), 2);
    }

    void minIsWhiteInvertsOnlyTheDisplay() {
        const OpenedFile volume = load(tiffFile(countingPages(1, {.photometric = PHOTOMETRIC_MINISWHITE})));
        QCOMPARE(describe(volume), "2x1x1 uint8, ? ? ? mm: 0 100");
        QVERIFY(volume.shownInverted);
    }

    void alphaIsNoFrame() {
        QCOMPARE(load(tiffFile({{.samples = hex("01ff02ff"), .samplesPerPixel = 2, .alpha = true}})).report.frameCount,
                 1);
    }

    void readsRangesInAnyOrder() {
        const TempFiles temp({{"a", tiffFile(countingPages(9, {.compression = COMPRESSION_LZW}))}});
        const auto reader = openReader({.path = temp.path("a")}, ignoreProgress);
        QByteArray voxels(4, '\0');
        reader->readSlices({}, {7, 9}, reinterpret_cast<std::byte*>(voxels.data()));
        QCOMPARE(voxels, hex("076b 086c"));
        reader->readSlices({}, {0, 2}, reinterpret_cast<std::byte*>(voxels.data()));
        QCOMPARE(voxels, hex("0064 0165"));
    }

    void refusesEveryCut() {
        TiffPages pages = countingPages(2, {.compression = COMPRESSION_LZW, .description = "in the middle"});
        pages.back().description = "at the very end";
        for (const char* mode : {"l", "b8"}) {
            const QByteArray file = tiffFile(pages, mode);
            for (qsizetype size = 4; size < file.size(); ++size) {
                QVERIFY2(validationError(file.first(size)).contains("truncated"),
                         qPrintable(validationError(file.first(size))));
            }
        }
    }

    void survivesDamageInSilence() {
        static int printed = 0;
        const auto count = [](const char*, const char*, va_list) { ++printed; };
        const QByteArray file = tiffFile(
            {{.samples = noise(32), .width = 8, .height = 4, .compression = COMPRESSION_LZW, .rowsPerStrip = 2}});
        const TIFFErrorHandler errors = TIFFSetErrorHandler(count);
        const TIFFErrorHandler warnings = TIFFSetWarningHandler(count);
        int refused = 0;
        for (qsizetype at = 0; at < file.size(); ++at) {
            QByteArray damaged = file;
            damaged[at] = static_cast<char>(damaged[at] ^ 5);
            refused += validationError(damaged).isEmpty() ? 0 : 1;
        }
        TIFFSetErrorHandler(errors);
        TIFFSetWarningHandler(warnings);
        QCOMPARE_GT(refused, 0);
        QCOMPARE(printed, 0);
    }

    void namesWhatItCannotRead() {
        QVERIFY(
            validationError(tiffFile({{.samples = noise(16), .bits = 64, .sampleFormat = SAMPLEFORMAT_COMPLEXIEEEFP}}))
                .contains("complex"));
        const QByteArray plain = tiffFile(countingPages(1), "l");
        QVERIFY(validationError(gzip(plain)).contains("gzipped"));
        const QByteArray compressionTag = hex("0301 0300 01000000");
        QVERIFY(validationError(QByteArray(plain).replace(compressionTag + hex("0100"), compressionTag + hex("3930")))
                    .contains("number 12345"));
    }
};

QTEST_GUILESS_MAIN(TiffTest)
#include "TiffTest.moc"
