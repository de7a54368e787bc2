#include "io/FormatRegistry.h"
#include "tests/io/support/ArrayFiles.h"
#include "tests/io/support/GermanLocale.h"
#include "tests/io/support/TempFiles.h"

#include <QTest>

#include <numeric>

using namespace raysum;
using namespace raysum::test;

namespace {

const std::vector<qint16> values{1, -2, 300, 4};
const QByteArray shorts = bytesOf(values);
const QByteArray bigShorts = bytesOf(values, true);
const QByteArray halves = bytesOf<quint16>({0x3c00, 0xc000, 0x3800, 0x7bff});
const QByteArray fourBytes = QByteArray::fromHex("01fe0304");
const QByteArray colors = QByteArray::fromHex("ff000000ff000000ff0a0a0a");
const QString plain = "2x1x2 int16, 0.5 0.75 2 mm: 1 -2 300 4";
const QByteArray scalars = "POINT_DATA 4\nSCALARS density short\nLOOKUP_TABLE default\n";

void addRow(const char* name, const QByteArray& bytes, const QString& expected, const QString& warning = {},
            const SourceSettings& options = {}) {
    QTest::newRow(name) << bytes << expected << warning << options;
}

QByteArray counting(int count) {
    std::vector<qint16> numbers(count);
    std::iota(numbers.begin(), numbers.end(), 0);
    return bytesOf(numbers);
}

/// Two sections whose pixels measure 2 nm.
QByteArray feiFile(bool isNew, float secondTilt, MrcWords words) {
    const auto record = [&](float tilt) {
        return isNew ? QByteArray(768, '\0')
                           .replace(0, 4, bytesOf<qint32>({768}))
                           .replace(100, 8, bytesOf<double>({tilt}))
                           .replace(156, 16, bytesOf<double>({2e-9, 2e-9}))
                     : bytesOf<float>({tilt}).leftJustified(128, '\0').replace(44, 4, bytesOf<float>({2e-9F}));
    };
    words.insert({{22, 1}, {23, isNew ? 1536 : 256}, {32, isNew ? 0 : 32 << 16}});
    return mrcFile(record(0) + record(secondTilt) + shorts, words).replace(104, 4, isNew ? "FEI2" : "    ");
}

void addMrcSpacingRows() {
    const auto spaced = [](const QString& spacing) { return QString("2x1x2 int16, " + spacing + " mm: 1 -2 300 4"); };
    const QString noStep = spaced("5e-07 7.5e-07 ?");
    addRow("MRC images by the 2014 standard", mrcFile(shorts, {{27, 20140}}), noStep);
    addRow("MRC images in a cell of one", mrcFile(shorts, {{9, 1}}), noStep);
    addRow("MRC volume by the 2014 standard", mrcFile(shorts, {{22, 1}, {27, 20140}}), spaced("5e-07 7.5e-07 2e-06"));
    addRow("MRC tilt series of IMOD", mrcFile(shorts, {{22, 1}, {38, 1146047817}, {40, 1}}), noStep);
    const MrcWords unitCell{{10, 2.0F}, {11, 1.0F}, {12, 2.0F}};
    addRow("MRC old FEI header", feiFile(false, 2, unitCell), spaced("2e-06 2e-06 ?"));
    addRow("MRC FEI2 header", feiFile(true, 0, unitCell), spaced("2e-06 2e-06 ?"));
    addRow("MRC FEI2 tilt series with a cell", feiFile(true, 2, {{10, 40.0F}, {11, 20.0F}}), spaced("2e-06 2e-06 ?"));
    addRow("MRC FEI header against the cell", feiFile(false, 2, {}), spaced("2e-06 2e-06 ?"), "FEI header is used");
    addRow("MRC FEI header after IMOD", feiFile(false, 2, {{38, 1146047817}}), noStep, "cell is used");
}

void addMrcRows() {
    const auto holding = [](const char* type, const char* text) {
        return QString("2x1x2 %1, 5e-07 7.5e-07 2e-06 mm: %2").arg(type, text);
    };
    const QString usual = holding("int16", "1 -2 300 4");
    const QString isSigned = holding("int8", "1 -2 3 4");
    const QString isUnsigned = holding("uint8", "1 254 3 4");
    constexpr int imod = 1146047817;
    addRow("MRC", mrcFile(shorts), usual);
    addRow("MRC big-endian", mrcFile(bigShorts, {}, true), usual);
    addRow("MRC gzipped", gzip(mrcFile(shorts)), usual);
    addRow("MRC without a stamp", mrcFile(bigShorts, {{52, 0}}, true), usual);
    addRow("MRC extended header", mrcFile("12345" + shorts, {{23, 5}}), usual);
    addRow("MRC bytes are signed", mrcFile(fourBytes, {{3, 0}}), isSigned);
    addRow("MRC bytes up to 254 are not", mrcFile(fourBytes, {{3, 0}, {20, 254.0F}}), isUnsigned);
    addRow("MRC old bytes are not", mrcFile(fourBytes, {{3, 0}, {52, 0}}), isUnsigned);
    addRow("MRC bytes without IMOD's flag", mrcFile(fourBytes, {{3, 0}, {38, imod}}), isUnsigned);
    addRow("MRC bytes with IMOD's flag", mrcFile(fourBytes, {{3, 0}, {38, imod}, {39, 1}}), isSigned);
    addRow("MRC floats", mrcFile(bytesOf<float>({1, 2.5, 3, 4}), {{3, 2}}), holding("float32", "1 2.5 3 4"));
    addRow("MRC unsigned", mrcFile(shorts, {{3, 6}}), holding("uint16", "1 65534 300 4"));
    addRow("MRC half floats", mrcFile(halves, {{3, 12}}), holding("float32", "1 -2 0.5 65504"));
    addRow("MRC colour", mrcFile(colors, {{3, 16}}), holding("uint8", "76 150 29 10"), "luminance");
    addRow("MRC four bits in odd rows", mrcFile(fourBytes, {{0, 3}, {3, 101}}),
           "3x1x2 uint8, 5e-07 7.5e-07 2e-06 mm: 1 0 14 3 0 4");
    addRow("MRC permuted axes", mrcFile(shorts, {{16, 3}, {17, 1}, {18, 2}}),
           "2x1x2 int16, 2e-06 5e-07 7.5e-07 mm: 1 -2 300 4");
    addRow("MRC oblique cell", mrcFile(shorts, {{1, 2}, {2, 1}, {13, 90.0F}, {14, 90.0F}, {15, 120.0F}}),
           "2x2x1 int16, 5e-07 6.4952e-07 2e-06 mm: 1 -2 300 4", "true shapes", {.asStored = true});
    addRow("MRC without a cell", mrcFile(shorts, {{7, 0}, {11, 0.0F}}), "2x1x2 int16, ? ? 2e-06 mm: 1 -2 300 4");
    addRow("MRC stack of volumes", mrcFile(counting(8), {{2, 4}, {22, 401}}), holding("int16", "4 5 6 7"), {},
           {.frame = 1});
}

void addNpyRows() {
    const auto holding = [](const char* type, const char* text) {
        return QString("2x1x2 %1, ? ? ? mm: %2").arg(type, text);
    };
    const QString usual = holding("int16", "1 -2 300 4");
    addRow("NumPy", npyFile("'<i2'", "2, 1, 2", shorts), usual);
    addRow("NumPy 2, big-endian", npyFile("'>i2'", "2, 1, 2", bigShorts, false, 2), usual);
    addRow("NumPy 3, gzipped", gzip(npyFile("'<i2'", "2, 1, 2", shorts, false, 3)), usual);
    addRow("NumPy from Python 2", npyFile("'<i2'", "2L, 1L, 2L", shorts), usual);
    addRow("NumPy booleans", npyFile("'|b1'", "2, 1, 2", QByteArray::fromHex("01000001")), holding("uint8", "1 0 0 1"));
    addRow("NumPy half floats", npyFile("'<f2'", "2, 1, 2", halves), holding("float32", "1 -2 0.5 65504"));
    addRow("NumPy 64-bit integers", npyFile("'<i8'", "2, 1, 2", bytesOf<qint64>({1, -2, 1LL << 40, 4})),
           holding("float64", "1 -2 1099511627776 4"));
    addRow("NumPy picture", npyFile("'<i2'", "2, 2", shorts), "2x2x1 int16, ? ? ? mm: 1 -2 300 4");
    addRow("NumPy single dimensions", npyFile("'<i2'", "1, 2, 1, 2, 1", shorts), usual);
    addRow("NumPy frames", npyFile("'<i2'", "2, 2, 2, 2", counting(16)), "2x2x2 int16, ? ? ? mm: 8 9 10 11 12 13 14 15",
           {}, {.frame = 1});
    addRow("NumPy channels last", npyFile("'<i2'", "1, 1, 5, 2", counting(10)), "5x1x1 int16, ? ? ? mm: 1 3 5 7 9",
           "2 channels", {.frame = 1});
    addRow("NumPy Fortran order", npyFile("'<i2'", "2, 2, 3", counting(12), true),
           "3x2x2 int16, ? ? ? mm: 0 4 8 2 6 10 1 5 9 3 7 11");
    addRow("NumPy Fortran picture", npyFile("'<i2'", "2, 3", counting(6), true), "3x2x1 int16, ? ? ? mm: 0 2 4 1 3 5");
    addRow("NumPy Fortran frames", npyFile("'<i2'", "2, 3, 2, 2, 2", counting(48), true),
           "2x2x2 int16, ? ? ? mm: 2 26 14 38 8 32 20 44", {}, {.frame = 1});
}

void addLegacyVtkRows() {
    const QByteArray text = vtkFile("ASCII", scalars + "1 -2\n300 4\n");
    const QByteArray vectors = "POINT_DATA 4\nVECTORS flow short\n" + counting(12) + "\nMETADATA\nINFORMATION 0\n\n";
    const QByteArray two = vtkFile("BINARY", vectors + "SCALARS my%20scan short 1\nLOOKUP_TABLE default\n" + bigShorts);
    addRow("VTK text", text, plain);
    addRow("VTK binary", vtkFile("BINARY", scalars + bigShorts), plain);
    addRow("VTK gzipped", gzip(vtkFile("BINARY", scalars + bigShorts)), plain);
    addRow("VTK from Windows", "\xef\xbb\xbf" + text.toLower().replace("\n", " \r\n\r\n"), plain);
    addRow("VTK without a table", QByteArray(text).replace("LOOKUP_TABLE default\n", ""), plain);
    addRow("VTK 1.0", QByteArray(text).replace("SPACING", "ASPECT_RATIO"), plain);
    addRow("VTK without a spacing", QByteArray(text).replace("SPACING 0.5 0.75 2", ""),
           "2x1x2 int16, ? ? ? mm: 1 -2 300 4");
    addRow("VTK values that start like a line end", vtkFile("BINARY", "POINT_DATA 4\nSCALARS a unsigned_char\n\n\r #"),
           "2x1x2 uint8, 0.5 0.75 2 mm: 10 13 32 35");
    addRow("VTK text with a second array", text + "SCALARS other float\n1 2 3 4\n", plain, "\"other\"");
    addRow("VTK scalars come before vectors", two, plain, "\"flow\"");
    addRow("VTK array by name", two, plain, {}, {.dataset = "my scan"});
    addRow("VTK fields",
           vtkFile("BINARY", "FIELD f 2\nTIME 1 1 double\n12345678\nnote 1 1 string\n\xc2no\n"
                             "POINT_DATA 4\nFIELD f 1\na 1 4 short\n" +
                                 bigShorts),
           plain);
    addRow("VTK cells", vtkFile("ASCII", scalars + "1 -2 300 4").replace("2 1 2", "3 1 3").replace("POINT_", "CELL_"),
           plain);
    addRow("VTK colour", vtkFile("BINARY", "POINT_DATA 4\nCOLOR_SCALARS c 3\n" + colors),
           "2x1x2 uint8, 0.5 0.75 2 mm: 76 150 29 10", "luminance");
    addRow("VTK grey as fractions", vtkFile("ASCII", "POINT_DATA 4\nCOLOR_SCALARS c 1\n0 1 0.5 1"),
           "2x1x2 float32, 0.5 0.75 2 mm: 0 255 127.5 255");
}

/// A grid like vtkFile()'s, but with an extent that does not start at 0.
QByteArray vtiFile(const QByteArray& arrays, const QByteArray& attributes = {}, const QByteArray& appended = {}) {
    return "<?xml version='1.0'?>\n<VTKFile type='ImageData' version='0.1' byte_order='LittleEndian' " + attributes +
           "><ImageData WholeExtent='0 1 0 0 5 6' Spacing='0.5 0.75 2'><Piece Extent='0 1 0 0 5 6'><PointData "
           "Scalars='a'>" +
           arrays + "</PointData></Piece></ImageData>" +
           (appended.isEmpty() ? "" : "<AppendedData encoding='raw'>_" + appended + "</AppendedData>") + "</VTKFile>";
}

QByteArray vtiArray(const QByteArray& format, const QByteArray& content, const QByteArray& name = "a") {
    const QByteArray offset = format == "appended" ? " offset='0'" : "";
    return "<DataArray type='Int16' Name='" + name + "' format='" + format + "'" + offset + ">" + content +
           "</DataArray>";
}

QByteArray packedVti(const QByteArray& compressor, const QByteArray& block) {
    return vtiFile(vtiArray("appended", ""), "compressor='vtk" + compressor + "DataCompressor'",
                   bytesOf<qint32>({1, 8, 8, static_cast<qint32>(block.size())}) + block);
}

const QByteArray textVti = vtiFile(vtiArray("ascii", "1 -2 300 4"));
const QByteArray appendedVti = vtiFile(vtiArray("appended", ""), "", bytesOf<qint32>({8}) + shorts);

void addVtiRows() {
    const QByteArray two = vtiFile(vtiArray("ascii", "5 6 7 8", "b") + vtiArray("ascii", "1 -2 300 4"));
    addRow("VTI text", textVti, plain);
    addRow("VTI base64", vtiFile(vtiArray("binary", (bytesOf<qint32>({8}) + shorts).toBase64())), plain);
    addRow("VTI appended", appendedVti, plain);
    addRow("VTI big-endian with 64-bit lengths",
           vtiFile(vtiArray("appended", ""), "header_type='UInt64'", bytesOf<qint64>({8}, true) + bigShorts)
               .replace("Little", "Big"),
           plain);
    addRow("VTI zlib", packedVti("ZLib", qCompress(shorts).sliced(4)), plain);
    const QByteArray packed = qCompress(shorts).sliced(4);
    addRow("VTI zlib in base64, after a comment",
           vtiFile("<!-- <Piece> -->" +
                       vtiArray("binary",
                                "\n  " + bytesOf<qint64>({1, 32768, 8, packed.size()}).toBase64() + packed.toBase64()),
                   "header_type='UInt64' compressor='vtkZLibDataCompressor'"),
           plain);
    addRow("VTI LZ4", packedVti("LZ4", '\x80' + shorts), plain);
    addRow("VTI cells", QByteArray(textVti).replace("0 1 0 0 5 6", "0 2 0 1 5 7").replace("PointData", "CellData"),
           plain);
    addRow("VTI scalars come first", two, plain, "\"b\"");
    addRow("VTI array by name", two, "2x1x2 int16, 0.5 0.75 2 mm: 5 6 7 8", {}, {.dataset = "b"});
    addRow("VTI components",
           vtiFile(vtiArray("ascii", "0 1 0 -2 0 300 0 4")).replace("Name", "NumberOfComponents='2' Name"), plain, {},
           {.frame = 1});
}

} // namespace

/// MRC, NumPy and VTK's two formats. The files have no extension, so their content must tell.
class ArrayFormatsTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<QString>("warning");
        QTest::addColumn<SourceSettings>("options");
        addMrcRows();
        addMrcSpacingRows();
        addNpyRows();
        addLegacyVtkRows();
        addVtiRows();
    }

    void reads() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, warning);
        QFETCH(SourceSettings, options);
        const TempFiles temp({{"Schädel 頭", bytes}});
        const OpenedFile volume = temp.load("Schädel 頭", options);
        QTEST(describe(volume), "expected");
        QVERIFY(warnsOf(volume.report, warning));

        options.path = temp.path("Schädel 頭");
        const auto reader = openReader(options, ignoreProgress);
        QByteArray slice(reader->header().bytesPerSlice(), '\0');
        for (std::int64_t z = volume.size().z - 1; z >= 0; --z) {
            reader->readSlices({options.frame}, {z, z + 1}, reinterpret_cast<std::byte*>(slice.data()));
            QCOMPARE(slice, QByteArrayView(volume.voxels.bytes() + z * slice.size(), slice.size()));
        }
    }

    void refuses_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("cause");
        const QByteArray text = vtkFile("ASCII", scalars + "1 -2 300 4");
        QTest::newRow("MRC cut in its header") << mrcFile(shorts).first(500) << "truncated";
        QTest::newRow("MRC cut") << mrcFile(shorts).chopped(1) << "truncated";
        QTest::newRow("MRC huge") << mrcFile(shorts, {{0, 90000}, {1, 90000}, {2, 90000}}) << "truncated";
        QTest::newRow("MRC complex") << mrcFile(shorts, {{3, 4}}) << "complex";
        QTest::newRow("DeltaVision") << mrcFile(shorts, {{52, 0}, {24, 0xc0a0}}) << "DeltaVision";
        QTest::newRow("NumPy cut") << npyFile("'<i2'", "2, 2, 2", shorts) << "truncated";
        QTest::newRow("NumPy list") << npyFile("'<i2'", "4,", shorts) << "1 dimension";
        QTest::newRow("NumPy empty") << npyFile("'<i2'", "0, 2, 2", "") << "size of 0";
        QTest::newRow("NumPy with too many dimensions")
            << npyFile("'<i2'", QByteArray("1,").repeated(65), shorts) << "at most 64";
        QTest::newRow("NumPy objects") << npyFile("'|O'", "2, 2", shorts) << "\"|O\"";
        QTest::newRow("NumPy records") << npyFile("[('a', '<i2')]", "2, 2", shorts) << "records";
        QTest::newRow("VTK surface") << QByteArray(text).replace("STRUCTURED_POINTS", "POLYDATA") << "surfaces";
        QTest::newRow("VTK mesh") << QByteArray(text).replace("STRUCTURED_POINTS", "RECTILINEAR_GRID") << "mesh";
        QTest::newRow("VTK cut") << text.chopped(2) << "truncated";
        QTest::newRow("VTK decimal commas") << vtkFile("ASCII", scalars + "1,5 2,5 3,5 4,5") << "more numbers";
        QTest::newRow("VTK counts differ") << QByteArray(text).replace("2 1 2", "3 1 2") << "6 values";
        QTest::newRow("VTK without values") << vtkFile("ASCII", "") << "no values";
        QTest::newRow("VTI surface") << QByteArray(textVti).replace("ImageData", "PolyData") << "surfaces";
        QTest::newRow("VTI cut in its XML") << textVti.chopped(60) << "truncated";
        QTest::newRow("VTI cut in its values") << appendedVti.chopped(27) << "truncated";
        QTest::newRow("VTI with too few values") << vtiFile(vtiArray("ascii", "1 2 3")) << "truncated";
        QTest::newRow("VTI damaged") << packedVti("ZLib", "not zlib") << "damaged";
        const auto piece = [](const QByteArray& extent) {
            return QByteArray(textVti).replace(" Extent='0 1", " Extent='" + extent);
        };
        const auto array = [](const QByteArray& count) {
            return QByteArray(textVti).replace("Name=", count + " Name=");
        };
        const auto blocks = [](const std::vector<qint32>& sizes) {
            return vtiFile(vtiArray("binary", bytesOf(sizes).toBase64()), "compressor='vtkZLibDataCompressor'");
        };
        QTest::newRow("VTI with a piece missing") << piece("0 0") << "do not fill";
        QTest::newRow("VTI with its piece elsewhere") << piece("5 6") << "do not fill";
        QTest::newRow("VTI with a piece that overflows") << piece("-2147483648 2147483647") << "Extent";
        QTest::newRow("VTI with countless components") << array("NumberOfComponents='500000000'") << "too small";
        QTest::newRow("VTI with negative components") << array("NumberOfComponents='-1'") << "header is wrong";
        QTest::newRow("VTI with countless tuples") << array("NumberOfTuples='500000000'") << "too small";
        QTest::newRow("VTI with blocks of no size") << blocks({1, 0, 8, 1}) << "packed blocks";
        QTest::newRow("VTI with countless blocks") << blocks({1 << 30, 8, 8, 1}) << "packed blocks";
        QTest::newRow("VTI with a block beyond its end") << blocks({1, 8, 8, 1 << 30}) << "packed blocks";
        QTest::newRow("VTI nested without end")
            << vtiFile(QByteArray("<a>").repeated(200'000) + QByteArray("</a>").repeated(200'000)) << "damaged";
        QTest::newRow("VTI huge") << QByteArray(textVti).replace("0 1 0 0", "0 90000 0 90000") << "too small";
    }

    void refuses() {
        QFETCH(const QByteArray, bytes);
        QFETCH(const QString, cause);
        const QString message = TempFiles({{"a", bytes}}).validationError("a");
        QVERIFY2(message.contains(cause), qPrintable(message));
    }

    void anMrcFileOf348ColumnsIsNoNifti() {
        QCOMPARE(TempFiles({{"a", mrcFile(counting(696), {{0, 348}})}}).load("a").size(), (Size3{348, 1, 2}));
    }

    void refusesADatasetThatIsNotThere() {
        const TempFiles temp({{"a.vti", textVti}, {"a.mrc", mrcFile(shorts)}});
        QVERIFY(temp.validationError("a.vti", {.dataset = "b"}).endsWith("it holds \"a\""));
        QVERIFY(temp.validationError("a.mrc", {.dataset = "b"}).contains("--dataset does not apply"));
    }

    void ignoresTheLocale() {
        const GermanLocale german;
        if (!german.isInForce()) {
            QSKIP("no German locale can be built here");
        }
        const TempFiles temp({{"a.vtk", vtkFile("ASCII", "POINT_DATA 4\nSCALARS a float\n0.5 1 2 3")},
                              {"a.vti", vtiFile(vtiArray("ascii", "0.5 1 2 3")).replace("Int16", "Float32")}});
        QCOMPARE(describe(temp.load("a.vtk")), "2x1x2 float32, 0.5 0.75 2 mm: 0.5 1 2 3");
        QCOMPARE(describe(temp.load("a.vti")), "2x1x2 float32, 0.5 0.75 2 mm: 0.5 1 2 3");
    }
};

QTEST_GUILESS_MAIN(ArrayFormatsTest)
#include "ArrayFormatsTest.moc"
