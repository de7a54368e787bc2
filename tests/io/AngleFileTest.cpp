#include "io/AngleFile.h"
#include "core/Error.h"

#include <QTemporaryFile>
#include <QTest>

using namespace raysum;

class AngleFileTest : public QObject {
    Q_OBJECT

private slots:
    void reads_data() {
        QTest::addColumn<QByteArray>("contents");
        QTest::addColumn<QString>("outcome");
        const auto row = [](const char* name, const char* contents, const char* outcome) {
            QTest::newRow(name) << QByteArray(contents) << outcome;
        };
        row("from Windows, with comments", "\xef\xbb\xbf# tilts\r\n-60\r\n\r\n12.5 # last\r\n", "-60 12.5");
        row("decimal commas", "-60,0\n12,5\n", "-60 12.5");
        row("decimal commas in steps of one", "0,5\n1,5\n2,5\n", "0.5 1.5 2.5");
        row("quotes and empty columns", "\"-60\",\n12.5;;\n", "-60 12.5");
        row("decimal commas past the largest int", "2147483647,0\n-2147483648,5\n", "2.14748e+09 -2.14748e+09");
        row("decimal commas and empty columns", ";-60,5;\n,,\n12,5,,\n", "-60.5 12.5");
        row("a quoted comment", "\"# tilts, in degrees\"\n\"12.5 # first, and last\"\n", "12.5");
        row("no-break spaces in Latin-1", "-60\xa0\n12.5\xa0\n", "-60 12.5");
        QTest::newRow("UTF-16") << QByteArray::fromHex("fffe 1222 3600 0d00 0a00 3700") << "-6 7";
        row("two columns with semicolons", "0\n1;30\n", "line 2");
        row("a column of indices", "0,0\n1,30\n2,60\n", "two columns");
        row("two angles on the only line", "0,90\n", "two columns");
        row("a spreadsheet's error", "0\n#DIV/0!\n60\n", "line 2");
        row("a long gap within a line", QByteArray("1" + QByteArray(4'000'000, ' ') + "2"), "1 2");
        row("nothing", "\n", "no angles");
        row("a header", "angle\n0\n30.5\n", "0 30.5");
        row("a title with a number", "Tilt series 4\r\n\r\nAngle (deg)\r\n0\r\n30,5\r\n", "0 30.5");
        row("a date as a title", "2024-03-01\n0\n30\n", "0 30");
        row("a header with a comma, above decimal commas", "Angle, degrees\n10,5\n30,5\n", "10.5 30.5");
        row("one row", "0,30.5,60", "0 30.5 60");
        row("one row with decimal commas", "0;30,5;60;\n", "0 30.5 60");
        row("one row under a title", "Angles for scan\n0 30 60\n", "0 30 60");
        row("one row after its name", "angle (rad)\t0\t3.14159265\n", "0 180");
        row("a list from Python", "[0, -30, 6e1]\n", "0 -30 60");
        row("an index beside the angle", "index,angle\n0,10\n1,20\n", "10 20");
        row("an index without a name", ",theta\n0,10\n1,20\n", "10 20");
        row("a table of one row", "No.;Tilt angle [°];Angle step\n1;10,5;2\n", "10.5");
        row("rows that start with a name", "file\tTiltAngle\tdose\na.tif\t-3\t7\nb.tif\t3\t7\n", "-3 3");
        row("NumPy's header", "# index,angle_rad\n0 0\n1 1.57079633\n", "0 90");
        row("a line of units", "image,angle\n,rad\n1,0\n2,1.57079633\n", "0 90");
        row("radians in a comment", "# unit: radians\n0\n1.57079633\n", "0 90");
        row("the nearest unit counts", "Logged in radians\nangle (deg)\n1\n2\n", "1 2");
        row("a unit after each", "10°\n20 deg\n", "10 20");
        row("radians that may not be the unit", "# converted from radians\n0\n1\n", "unit in doubt");
        row("another unit", "angle [mrad]\n0\n1\n", "other than degrees or radians");
        row("two units", "10\n1 rad\n", "line 2");
        row("two angle columns", "tilt,rotation\n0,1\n2,3\n", "could be the angle");
        row("columns of which none is the angle", "a;b\n0;10\n1;20\n", "several columns");
        row("a title that could name columns", "Angles for scan\n0 30 60\n90 120 150\n", "title or the names");
        row("decimal commas between commas", "index,angle\n0,10\n1,20,5\n", "line 3");
        row("decimal commas in a row with commas", "0,5, 30,5, 60,5\n", "decimal marks");
        row("a damaged first angle is no title", "3O\n60\n90\n", "line 1");
        row("nor is a missing one", "NaN\n60\n90\n", "line 1");
        row("a gap in a row", "0,,60\n", "is not an angle");
        row("a row of quoted angles", R"("0","30,5","60")", "0 30.5 60");
        row("a spreadsheet's error in a row", "0,#DIV/0!,60\n", "is not an angle");
        row("a word before the first angle", "angle\nabout 5\n60\n90\n", "line 2");
        row("a missing value from pandas", "angle\n\"\"\n60\n90\n", "line 2");
        row("wide digits", "５\n60\n90\n", "line 1");
        row("the indices alone", "index\n0\n1\n", "not the name of an angle");
        row("a table's total", "index,angle\n0,10\n1,20\nTotal,30\n", "line 4");
        row("a total", "0\n30\nTotal\n", "line 3");
    }

    void reads() {
        QFETCH(QByteArray, contents);
        QFETCH(QString, outcome);
        QTemporaryFile file;
        QVERIFY(file.open() && file.write(contents) > 0 && file.flush());
        try {
            QStringList angles;
            for (const double angleDeg : readAngleFile(file.fileName().toStdString())) {
                angles << QString::number(angleDeg);
            }
            QCOMPARE(angles.join(' '), outcome);
        } catch (const Error& error) {
            const bool namesCause = outcome.front().isLetter(); // A message may quote the angles.
            QVERIFY2(namesCause && QString(error.what()).contains(outcome), error.what());
        }
    }
};

QTEST_APPLESS_MAIN(AngleFileTest)
#include "AngleFileTest.moc"
