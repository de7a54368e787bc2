#include "core/Error.h"
#include "operations/OpenVolume.h"
#include "tests/io/support/TempFiles.h"

#include <QStringEncoder>
#include <QTest>

using namespace raysum;
using namespace raysum::test;

namespace {

OpenedVolume open(const QByteArray& text, SourceSettings source = {}) {
    const TempFiles temp({{"points.csv", text}});
    source.path = temp.path("points.csv");
    return openVolume(source, {}, ignoreProgress);
}

QString refusalOf(const QByteArray& text) {
    try {
        (void)open(text);
        return "accepted";
    } catch (const Error& error) {
        return error.what();
    }
}

QByteArray encoded(const QString& text, QStringConverter::Encoding encoding, QStringConverter::Flags flags = {}) {
    return QStringEncoder(encoding, flags).encode(text);
}

} // namespace

class PointListTest : public QObject {
    Q_OBJECT

private slots:
    void formsGiveTheSameGrid_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("warning");
        const auto row = [](const char* name, const QByteArray& text, const char* warning = "") {
            QTest::newRow(name) << text << warning;
        };
        const QByteArray plain = "x,y,z,value\n1,0,0,1.5\n0,0,1,-2\n";
        row("commas", plain);
        row("no header, and no last line end", "1,0,0,1.5\n0,0,1,-2");
        row("any order and case", "VALUE,Z,x,Y\n1.5,0,1,0\n-2,1,0,0\n");
        row("longer names", "Position X,y_pos,CentroidZ [px],Intensity\n1,0,0,1.5\n0,0,1,-2\n");
        row("quotes", "\"x\",\"y\",\"z\",\"value\"\n\"1\",\"0\",\"0\",\"1,5\"\n\"0\",\"0\",\"1\",\"-2\"\n");
        row("other columns", "id,note,x,y,z,value\n7,\"a, \"\"b\"\"\",1,0,0,1.5\n8,,0,0,1,-2\n", "note");
        row("an index without a name", ",x,y,z,value\n0,1,0,0,1.5\n1,0,0,1,-2\n");
        row("one other column is the value", "x,y,z,dose\n1,0,0,1.5\n0,0,1,-2\n", "dose");
        row("unknown names go by position", "a,b,c,d\n1,0,0,1.5\n0,0,1,-2\n", "a,b,c,d");
        row("semicolons", "\xef\xbb\xbfX;Y;Z;Value;\r\n1;0;0;1,5;\r\n;;;;\r\n\r\n0;0;1;-2;\r\n");
        row("semicolons without a header", "1,0;0,0;0,0;1,5\n0;0;1;-2\n");
        row("tabs with decimal commas", "1\t0\t0\t1,5\n0\t0\t1\t-2\n");
        row("aligned with spaces", "  x [px]  y [px]  z [px] value\n  1  0\t0   1.5\n  0  0  1  -2\n");
        row("padded, with signs and exponents", "x, y, z, value\n+1, 0, 0, 15E-1\n0, 0, 1., \u22122\n");
        row("titles", "Run 4, x and y\nsep=,\nPixels,100\n\n" + plain);
        row("NumPy's header", "# x,y,z,value\n1 0 0 1.5\n0 0 1 -2\n");
        row("comments are counted", "x,y,z,value\n#9,9,9,9\n1,0,0,1.5\n# later\n0,0,1,-2\n", "2, from line 2");
        row("two lists joined", "x,y,z,value\n1,0,0,1.5\nx,y,z,value\n0,0,1,-2\n");
        row("carriage returns alone", QByteArray(plain).replace('\n', '\r'));
        row("UTF-16", encoded(plain, QStringConverter::Utf16BE, QStringConverter::Flag::WriteBom));
        row("UTF-16 without a mark", encoded(plain, QStringConverter::Utf16LE));
        row("gzip", gzip(plain));
        row("a NaN value", plain + "9,9,9,nan\n", "NaN or infinite: 1");
        row("a NaN coordinate", plain + "nan,9,9,1\n", "outside the grid: 1");
    }

    void formsGiveTheSameGrid() {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, warning);
        const OpenedVolume grid = open(text);
        QCOMPARE(describe(grid.volume), "2x1x2 float64, ? ? ? mm: 0 1.5 -2 0");
        QVERIFY(warnsOf(grid.report, warning));
    }

    void doubtIsRefused_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const QByteArray& text, const char* cause) {
            QTest::newRow(name) << text << cause;
        };
        row("a word", "x,y,z\r\n\r\n1,2,3\r\n1,two,3\r\n", "line 4 cannot be read: y");
        row("a damaged first row is no title", "1,2,three\n1,2,3\n", "line 1 cannot");
        row("a spreadsheet's error is no comment", "x,y,z\n1,2,3\n#N/A,2,3\n", "line 3");
        row("an empty value", "x,y,z,value\n1,2,3,\n", "line 2 cannot be read: the value is missing");
        row("a short row", "1 2 3 4\n1 2 3\n", "line 2");
        row("decimal commas between commas", "x,y,z\n1,5,2,5,3,5\n", "6 columns");
        row("a total", "x,y,z\n1,2,3\nTotal,2,3\n", "line 3");
        row("far down", "x,y,z\n" + QByteArray("1,2,3\n").repeated(300'000) + "1,2\n", "line 300002");
        row("a million quotes after a million blanks",
            QByteArray("1,2,3\n").repeated(300) + QByteArray(1'000'000, ' ') + 'a' + QByteArray(1'000'000, '"'),
            "line 301");
        row("many columns without names", "1,2,3,4,5\n", "no header");
        row("two of a name", "x,y,X [nm]\n1,2,3\n", "could both be x");
        row("names against the order", "z,b,c\n1,2,3\n", "which columns");
        row("rows above the header", "1,2,3\nx,y,z\n1,2,3\n", "line 1 holds numbers");
        row("both marks", "x;y;z\n1.234;0;0\n1,5;0;0\n", "one decimal mark");
        row("perhaps thousands", "x\ty\tz\n1,234\t0\t0\n", "decimals or thousands");
        row("a header alone", "x,y,z\n", "no points");
        row("nothing", "", "no rows");
    }

    void doubtIsRefused() {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, cause);
        const QString message = refusalOf(text);
        QVERIFY2(message.contains(cause) && message.contains("points.csv"), qPrintable(message));
    }

    void flatListCountsItsPoints() {
        QCOMPARE(describe(open("y,x\n5,3\n5,3\n5,4\n").volume), "2x1x1 int32, ? ? ? mm: 2 1");
        QCOMPARE(describe(open("3 5\n3 5\n4 5\n").volume), "2x1x1 int32, ? ? ? mm: 2 1");
    }

    void spacingIsGivenInTheListsUnits() {
        for (const char* header : {"x [nm],y_um,Z (cm)\n", "x,y,z\nnm,\u00b5m,cm\n", "X [NM],Y [\u039cM],Z [CM]\n",
                                   "x [nm],y [\xb5m],z [cm]\n"}) {
            const OpenedVolume grid = open(QByteArray(header) + "0,0,0\n500,0,0\n", {.spacingMm = Vec3{500, 2, 3}});
            QCOMPARE(describe(grid.volume), "2x1x1 int32, 0.0005 0.002 30 mm: 1 1");
        }
    }

    void viewGetsASpacingButTheCommandDoesNot() {
        const TempFiles temp({{"a.TXT", "x [nm],y [nm]\n100.5,0\n40100.5,300\n"}});
        const SourceSettings source{.path = temp.path("a.TXT")};
        const OpenedVolume viewed = openVolume(source, {}, ignoreProgress);
        QVERIFY(viewed.volume.size() == (Size3{401, 4, 1}) && warnsOf(viewed.report, "spacing of 100,100,100"));
        QVERIFY(openGrid(source, {}, ignoreProgress).volume.size() == (Size3{40001, 301, 1}));
        QVERIFY(open("0 0 0\n0.00004 0 0\n").volume.size() == (Size3{401, 1, 1}));
    }

    void spacingThatIsNoLengthStaysUnknown() {
        const OpenedVolume grid = open("0 0 0\n4e200 0 0\n");
        QVERIFY(grid.volume.size() == (Size3{401, 1, 1}) && !grid.volume.geometry.spacingKnown.x);
    }

    void volumeUnderSuchANameIsBinnedAsAVolume() {
        const QByteArray nrrd = "NRRD0004\ntype: uint8\ndimension: 3\nsizes: 3 1 1\nencoding: text\n\n1 2 4\n";
        QCOMPARE(describe(open(nrrd, {.bin = 2}).volume), "2x1x1 int32, ? ? ? mm: 3 4");
    }
};

QTEST_GUILESS_MAIN(PointListTest)
#include "PointListTest.moc"
