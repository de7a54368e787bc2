#include "core/Error.h"
#include "io/formats/tiff/Writer.h"
#include "tests/io/support/GermanLocale.h"
#include "tests/io/support/TempFiles.h"
#include "tests/io/support/TiffFiles.h"

#include <QBuffer>
#include <QRandomGenerator>
#include <QTest>

#include <cmath>

using namespace raysum;
using namespace raysum::test;

namespace {

Files described(int pages, const QByteArray& description, double resolution = 0) {
    return {{"a.tif", tiffFile(countingPages(pages, {.description = description, .resolution = resolution}))}};
}

Files imageJ(int pages, QByteArray fields, double resolution = 0) {
    return described(pages, "ImageJ=1.54f\n" + fields.replace(' ', '\n'), resolution);
}

/// One directory, with the samples of four counting pages behind its own.
Files oneDirectory(const QByteArray& description) {
    QByteArray file = tiffFile(countingPages(1, {.description = description}), "l");
    const QByteArray stripOffset = QByteArray::fromHex("1101 0400 01000000");
    file.replace(stripOffset + bytesOf<qint32>({8}), stripOffset + bytesOf<qint32>({static_cast<qint32>(file.size())}));
    return {{"a.tif", file + QByteArray::fromHex("0064 0165 0266 0367")}};
}

QByteArray omeImage(const QByteArray& attributes, const QByteArray& content = "<TiffData/>",
                    const QByteArray& order = "XYZCT") {
    return "<Image Name='cells'><Pixels SizeX='2' SizeY='1' DimensionOrder='" + order + "' " + attributes +
           "><Channel/>" + content + "</Pixels></Image>";
}

QByteArray ome(const QByteArray& content) {
    return "<?xml version='1.0'?><!-- a remark --><OME UUID='own'>" + content + "</OME>";
}

const QByteArray overTwoFiles =
    omeImage("SizeZ='2'", "<TiffData FirstZ='1' IFD='0'><UUID FileName='a.tif'>own</UUID></TiffData>"
                          "<TiffData IFD='2'><UUID FileName='b.tif'>other</UUID></TiffData>");
const NamedFile secondFile{"b.tif", tiffFile(countingPages(3))};

/// What describe() says of a volume made of these counting pages.
QString slices(std::initializer_list<int> pages, const QString& spacing = "? ? ?") {
    QString text = QString("2x1x%1 uint8, %2 mm:").arg(pages.size()).arg(spacing);
    for (const int page : pages) {
        text += QString(" %1 %2").arg(page).arg(100 + page);
    }
    return text;
}

void addRow(const char* name, const Files& files, const QString& expected, int frame = 0, int frames = 1,
            const QString& warning = {}) {
    QTest::newRow(name) << files << expected << frame << frames << warning;
}

void addImageJRows() {
    addRow("ImageJ stack", imageJ(2, "images=2 slices=2 unit=micron spacing=2.5", 4),
           slices({0, 1}, "0.00025 0.0005 0.0025"));
    for (const auto& [unit, spacing] : {std::pair{"µm", "0.001 0.002 ?"},
                                        {"\xb5m", "0.001 0.002 ?"},
                                        {"\\u00B5m", "0.001 0.002 ?"},
                                        {"nm", "1e-06 2e-06 ?"},
                                        {"inch", "25.4 50.8 ?"},
                                        {"pixel", "? ? ?"},
                                        {"mm yunit=cm", "1 20 ?"}}) {
        addRow(("ImageJ unit " + QByteArray(unit).toPercentEncoding()).constData(),
               imageJ(1, QByteArray("unit=") + unit, 1), slices({0}, spacing));
    }
    addRow("ImageJ leaves out a step of 1", imageJ(2, "slices=2 unit=micron", 4),
           slices({0, 1}, "0.00025 0.0005 0.001"));
    addRow("ImageJ step of 1 in its own unit", imageJ(2, "slices=2 unit=mm zunit=nm", 4),
           slices({0, 1}, "0.25 0.5 1e-06"));
    addRow("ImageJ step in pixels", imageJ(2, "slices=2 unit=mm zunit=pixel", 4), slices({0, 1}, "0.25 0.5 ?"));
    addRow("ImageJ with a print's resolution", imageJ(2, "slices=2 unit=cm", 4), slices({0, 1}, "2.5 5 ?"));
    addRow("ImageJ imitated without a step", described(2, "ImageJ=1.11a\nslices=2\nunit=mm", 4),
           slices({0, 1}, "0.25 0.5 1"), 0, 1, "no step");
    addRow("ImageJ in another order", imageJ(12, "channels=2 slices=3 frames=2 order=ztc"), slices({6, 7, 8}), 1, 4);
    for (const QByteArray images : {"2", "6"}) {
        TiffPages pages(2, {.samples = QByteArray::fromHex("0064 0165 0266"),
                            .photometric = PHOTOMETRIC_RGB,
                            .samplesPerPixel = 3,
                            .planar = true,
                            .description = "ImageJ=1.54f\nchannels=3\nslices=2\nimages=" + images});
        pages.back().samples = QByteArray::fromHex("0367 0468 0569");
        addRow(QByteArray("ImageJ channels as samples, counted as " + images).constData(), {{"a.tif", tiffFile(pages)}},
               slices({1, 4}), 1, 3);
    }
    addRow("ImageJ unit that is no length", imageJ(1, "unit=1/nm", 4), slices({0}), 0, 1, "1/nm");
    addRow("ImageJ hyperstack", imageJ(12, "images=12 channels=2 slices=3 frames=2"), slices({7, 9, 11}), 3, 4);
    addRow("ImageJ time lapse", imageJ(3, "images=3 frames=3"), slices({2}), 2, 3, "single slice");
    addRow("ImageJ with one directory", oneDirectory("ImageJ=1.54f\nimages=4\nchannels=2\nslices=2"), slices({1, 3}), 1,
           2);
    addRow("ImageJ with only a count", oneDirectory("ImageJ=1.54f\nimages=4"), slices({0, 1, 2, 3}));
    addRow("ImageJ with too many channels", imageJ(8, "images=8 channels=8"), slices({0, 1, 2, 3, 4, 5, 6, 7}), 0, 1,
           "taken as slices");
    addRow("ImageJ with pages added", imageJ(3, "images=2 channels=2"), slices({0, 1, 2}), 0, 1, "taken as slices");
    addRow("ImageJ straight line", imageJ(1, "cf=0 c0=-1.5 c1=0.5"), "2x1x1 uint8, ? ? ? mm: -1.5 48.5");
    addRow("ImageJ curve", imageJ(1, "cf=1 c0=1 c1=2 c2=3"), slices({0}), 0, 1, "straight line");
    addRow("ImageJ signed 16 bits",
           {{"a.tif", tiffFile({{.samples = bytesOf<quint16>({31768, 32770}),
                                 .bits = 16,
                                 .description = "ImageJ=1.54f\ncf=0\nc0=-32768.0\nc1=1.0\n"}})}},
           "2x1x1 uint16, ? ? ? mm: -1000 2");
    addRow("ImageJ lookup table",
           {{"a.tif", tiffFile(countingPages(1, {.photometric = PHOTOMETRIC_PALETTE, .description = "ImageJ=1.54f"}))}},
           slices({0}));
}

void addOmeRows() {
    const QByteArray sizes = "SizeZ='3' SizeC='2' SizeT='2'";
    addRow("OME XYZCT", described(12, ome(omeImage(sizes))), slices({3, 4, 5}), 1, 4);
    addRow("OME XYCZT", described(12, ome(omeImage(sizes, {}, "XYCZT"))), slices({1, 3, 5}), 1, 4);
    addRow("OME XYTCZ", described(12, ome(omeImage(sizes, {}, "XYTCZ"))), slices({2, 6, 10}), 1, 4);
    addRow("OME sizes and units",
           described(1, ome(omeImage("PhysicalSizeX='0.5' PhysicalSizeY='0.75' PhysicalSizeYUnit='mm' "
                                     "PhysicalSizeZ='2' PhysicalSizeZUnit='Å'"))),
           slices({0}, "0.0005 0.75 2e-07"));
    addRow("OME pages in another order",
           described(3, ome(omeImage("SizeZ='3'", "<TiffData IFD='1' PlaneCount='2'/><TiffData IFD='0' FirstZ='2'/>"))),
           slices({1, 2, 0}));
    addRow("OME renamed", described(1, ome(omeImage({}, "<TiffData><UUID FileName='old.tif'/></TiffData>"))),
           slices({0}));
    addRow("OME over two files", described(1, ome(overTwoFiles)) << secondFile, slices({2, 0}));
    addRow("OME with a companion",
           described(1, ome("<BinaryOnly MetadataFile='a.companion.ome'/>"))
               << secondFile << NamedFile{"a.companion.ome", ome(overTwoFiles)},
           slices({2, 0}));
}

void addShapeRows() {
    addRow("shape of a stack", described(3, R"({"shape": [3, 1, 2]})"), slices({0, 1, 2}));
    addRow("shape of four dimensions", described(6, R"({"shape": [2, 3, 1, 2]})"), slices({3, 4, 5}), 1, 2);
    addRow("shape with axes", described(6, R"({"shape": [3, 2, 1, 2], "axes": "ZCYX"})"), slices({1, 3, 5}), 1, 2);
    addRow("shape with one directory", oneDirectory(R"({"shape": [4, 1, 2], "truncated": true})"),
           slices({0, 1, 2, 3}));
    addRow("shape of the first of several arrays", described(2, R"({"shape": [1, 2]})"), slices({0, 1}));
    addRow("shape of other pages", described(2, R"({"shape": [9, 9, 9]})"), slices({0, 1}));
    addRow("shape cut short", described(2, R"({"shape": [2, 1)"), slices({0, 1}), 0, 1, "damaged");
    addRow("shape of three slices marked as colour",
           {{"a.tif", tiffFile({{.samples = QByteArray::fromHex("0064 0165 0266"),
                                 .photometric = PHOTOMETRIC_RGB,
                                 .samplesPerPixel = 3,
                                 .planar = true,
                                 .description = R"({"shape": [3, 1, 2]})"}})}},
           slices({0, 1, 2}), 0, 1, "marked as colour");
}

template <typename T>
Array row(const std::vector<T>& values) {
    Array array({1, std::ssize(values)}, scalarTypeOf<T>());
    std::ranges::copy(values, array.as<T>().begin());
    return array;
}

QByteArray written(const Array& values, const ShapeSpacingMm& spacingMm = {}, decltype(&writeTiff) write = writeTiff) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    write(buffer, ChunkedImage::of(values), metadataWith(spacingMm));
    return buffer.data();
}

OpenedFile reopened(const QByteArray& file) {
    return TempFiles({{"a.tif", file}}).load("a.tif");
}

Array randomArray(QRandomGenerator& random, ScalarType type) {
    Shape shape(random.bounded(2, 4));
    std::ranges::generate(shape, [&] { return random.bounded(1, 9); });
    Array values(shape, type);
    visitScalarType(type, [&]<typename T>(T) {
        for (T& value : values.as<T>()) {
            const qint64 number = random.bounded(-(qint64{1} << 40), qint64{1} << 40);
            value = std::is_integral_v<T> ? static_cast<T>(number) : static_cast<T>(static_cast<double>(number) / 7);
        }
    });
    return values;
}

} // namespace

Q_DECLARE_METATYPE(Array)

/// How descriptions make volumes of TIFF pages, and the TIFF files that values are saved in.
class TiffStacksTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<int>("frame");
        QTest::addColumn<int>("frames");
        QTest::addColumn<QString>("warning");
        addImageJRows();
        addOmeRows();
        addShapeRows();
    }

    void reads() {
        QFETCH(const Files, files);
        QFETCH(const int, frame);
        QFETCH(const QString, warning);
        const OpenedFile volume = TempFiles(files).load("a.tif", {.frame = frame});
        QTEST(describe(volume), "expected");
        QTEST(volume.report.frameCount, "frames");
        QVERIFY(warnsOf(volume.report, warning));
    }

    void refuses_data() {
        QTest::addColumn<Files>("files");
        QTest::addColumn<QString>("cause");
        QTest::newRow("ImageJ with too few pages") << imageJ(2, "images=3") << "truncated";
        QTest::newRow("ImageJ with too few samples") << oneDirectory("ImageJ=1\nimages=5") << "truncated";
        QTest::newRow("ImageJ with no channels") << imageJ(1, "channels=0") << "size of 0";
        QTest::newRow("ImageJ with a word for a number") << imageJ(1, "slices=many") << "many";
        QTest::newRow("ImageJ with vast sizes") << imageJ(1, "channels=1e12 frames=1e12") << "more voxels";
        QTest::newRow("shape with too few pages") << described(2, R"({"shape": [3, 1, 2]})") << "truncated";
        QTest::newRow("OME with too few pages") << described(2, ome(omeImage("SizeZ='2000000000'"))) << "only 2";
        QTest::newRow("OME with a page past the last")
            << described(1, ome(omeImage({}, "<TiffData IFD='7'/>"))) << "only 0";
        QTest::newRow("OME with a negative page") << described(1, ome(omeImage({}, "<TiffData IFD='-1'/>"))) << "IFD";
        QTest::newRow("OME with an odd order") << described(1, ome(omeImage({}, {}, "XYZZT"))) << "XYZZT";
        QTest::newRow("OME of another size") << described(1, ome(omeImage({})).replace("X='2'", "X='3'")) << "differ";
        QTest::newRow("OME without an image") << described(1, ome({})) << "no image";
        QTest::newRow("OME cut short") << described(1, ome(omeImage({})).chopped(9)) << "damaged";
        QTest::newRow("OME without its other file") << described(1, ome(overTwoFiles)) << "\"b.tif\", which is not";
        QTest::newRow("OME with its other file cut")
            << (described(1, ome(overTwoFiles)) << NamedFile{"b.tif", secondFile.bytes.chopped(9)})
            << "in b.tif, it is truncated";
    }

    void refuses() {
        QFETCH(const Files, files);
        QFETCH(const QString, cause);
        const QString validationError = TempFiles(files).validationError("a.tif");
        QVERIFY2(validationError.contains(cause), qPrintable(validationError));
    }

    void picksAmongOmeImages() {
        const TempFiles temp(described(
            3, ome(omeImage({}, "<TiffData IFD='0'/>") + omeImage("SizeZ='2'", "<TiffData IFD='1' PlaneCount='2'/>"))));
        QCOMPARE(describe(temp.load("a.tif")), slices({1, 2}));
        QVERIFY(warnsOf(temp.load("a.tif").report, "--series"));
        QCOMPARE(describe(temp.load("a.tif", {.series = 1})), slices({0}));
        QVERIFY(temp.validationError("a.tif", {.series = 2}).contains("no --series 2"));
    }

    void opensTheFolderOfASplitOmeImage() {
        QCOMPARE(describe(TempFiles(described(1, ome(overTwoFiles)) << secondFile).load({})), slices({2, 0}));
    }

    void damagedDescriptionsOpenWholePagesOrNothing_data() {
        QTest::addColumn<QByteArray>("description");
        QTest::newRow("ImageJ") << QByteArray("ImageJ=1\nimages=6\nchannels=2\nslices=3\nunit=\\u00B5m\nspacing=0.5\n");
        QTest::newRow("OME") << ome(omeImage("SizeZ='3' SizeC='2'", "<TiffData FirstZ='0' IFD='0' PlaneCount='6'/>"));
        QTest::newRow("shape") << QByteArray(R"({"shape": [3, 2, 1, 2], "axes": "ZCYX"})");
    }

    void damagedDescriptionsOpenWholePagesOrNothing() {
        QFETCH(const QByteArray, description);
        QRandomGenerator random(11);
        const QByteArray letters = "0123456789-e.=<>'[,\n\xff";
        QByteArrayList variants;
        for (qsizetype at = 0; at < description.size(); ++at) {
            variants << description.first(at);
            for (int trial = 0; trial < 4; ++trial) {
                variants << QByteArray(description)
                                .replace(at, trial % 2, letters.sliced(random.bounded(letters.size()), 1));
            }
        }
        for (const QByteArray& variant : variants) {
            const TempFiles temp(described(6, variant, 4));
            if (temp.validationError("a.tif").isEmpty()) {
                const OpenedFile volume = temp.load("a.tif");
                QVERIFY2(volume.size().z * volume.report.frameCount <= 6, variant);
                for (std::int64_t z = 0; z < volume.size().z; ++z) {
                    QCOMPARE(volume.voxels.valueAt(2 * z + 1), volume.voxels.valueAt(2 * z) + 100);
                }
            }
        }
    }

    void savesInATypeThatLosesNothing_data() {
        QTest::addColumn<Array>("values");
        QTest::addColumn<QByteArray>("stored");
        const double infinity = std::numeric_limits<double>::infinity();
        QTest::newRow("small sums") << row<std::int64_t>({-3, 1 << 24}) << bytesOf<float>({-3, 1 << 24});
        QTest::newRow("past float's digits") << row<std::int64_t>({-3, 16777217}) << bytesOf<qint32>({-3, 16777217});
        QTest::newRow("past 32 bits") << row<std::int64_t>({-3, 4294967297}) << bytesOf<double>({-3, 4294967297});
        QTest::newRow("past double's digits")
            << row<std::int64_t>({-3, (1LL << 53) + 1}) << bytesOf<qint64>({-3, (1LL << 53) + 1});
        QTest::newRow("the largest integer") << row<std::int64_t>({INT64_MAX}) << bytesOf<qint64>({INT64_MAX});
        QTest::newRow("unsigned") << row<std::uint32_t>({4294967295}) << bytesOf<quint32>({4294967295});
        QTest::newRow("halves, infinity and NaN")
            << row<double>({0.5, infinity, NAN}) << bytesOf<float>({0.5, INFINITY, NAN});
        QTest::newRow("a tenth") << row<double>({0.5, 0.1}) << bytesOf<double>({0.5, 0.1});
        QTest::newRow("past float's range") << row<double>({0x1p200}) << bytesOf<double>({0x1p200});
    }

    void savesInATypeThatLosesNothing() {
        QFETCH(const Array, values);
        QFETCH(const QByteArray, stored);
        const QByteArray file = written(values);
        QCOMPARE(file.last(stored.size()), stored);
        QCOMPARE(reopened(file).voxels.valueAt(0), values.valueAt(0));
    }

    void readsTheOriginOfImageJ() {
        QCOMPARE(TempFiles(imageJ(1, "unit=mm xorigin=8 yorigin=-2", 4)).load("a.tif").geometry.originMm,
                 (Vec3{-2, 1, 0}));
        QVERIFY(!TempFiles(imageJ(1, "unit=mm", 4)).load("a.tif").geometry.positionKnown);
    }

    void randomArraysComeBack() {
        QRandomGenerator random(5);
        for (int trial = 0; trial < 180; ++trial) {
            const Array values = randomArray(random, static_cast<ScalarType>(trial % 9));
            ShapeSpacingMm spacing(values.shape().size());
            const double scale = std::pow(10.0, random.bounded(-8, 3));
            std::ranges::generate(spacing, [&] {
                return random.bounded(4) == 0 ? std::nullopt : std::optional(scale * (1 + random.bounded(9.0)));
            });

            const OpenedFile volume = reopened(written(values, spacing, trial % 2 == 0 ? writeTiff : writeBigTiff));
            QCOMPARE(volume.voxels.count(), values.count());
            for (std::int64_t index = 0; index < values.count(); ++index) {
                QVERIFY(volume.voxels.valueAt(index) == values.valueAt(index));
            }
            for (std::size_t index = 0; index < spacing.size(); ++index) {
                const Axis axis = allAxes.at(spacing.size() - 1 - index);
                QCOMPARE(volume.size()[axis], values.shape()[index]);
                QCOMPARE(volume.geometry.statedSpacingMm(axis).has_value(), spacing[index].has_value());
                QCOMPARE_LT(std::abs(volume.spacingMm()[axis] / spacing[index].value_or(1) - 1), 1e-6);
            }
        }
    }

    void keepsDecimalPointsInAGermanLocale() {
        const GermanLocale locale;
        if (!locale.isInForce()) {
            QSKIP("localedef or the sources of the German locale are not installed");
        }
        QCOMPARE(describe(TempFiles(imageJ(1, "unit=mm spacing=2.5", 4)).load("a.tif")), slices({0}, "0.25 0.5 2.5"));
        QCOMPARE(describe(TempFiles(described(1, ome(omeImage("PhysicalSizeX='0.5'")))).load("a.tif")),
                 slices({0}, "0.0005 ? ?"));
        const TempFiles temp(Files{{"a.log", "Image Pixel Size (um)=2.5"},
                                   {"1.tif", tiffFile(countingPages(1))},
                                   {"2.tif", tiffFile(countingPages(1))}});
        QCOMPARE(describe(temp.load({})), slices({0, 0}, "0.0025 0.0025 0.0025"));

        Array stack({2, 1, 1}, ScalarType::UInt8);
        std::ranges::fill(stack.as<std::uint8_t>(), 7);
        writeImage(temp.path("Größe.TIFF"), stack, metadataWith({2.5, 0.75, 0.5}));
        QCOMPARE(describe(temp.load("Größe.TIFF")), "1x1x2 float32, 0.5 0.75 2.5 mm: 7 7");
        QVERIFY(written(stack, {2.5, 0.75, 0.5}).contains("images=2\nslices=2\nunit=mm\nspacing=2.5\n"));
    }
};

QTEST_GUILESS_MAIN(TiffStacksTest)
#include "TiffStacksTest.moc"
