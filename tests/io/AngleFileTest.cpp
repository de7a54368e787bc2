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
        row("a long gap within a line", QByteArray("1" + QByteArray(4'000'000, ' ') + "2"), "line 1");
        row("nothing", "\n", "no angles");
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
            QVERIFY2(QString(error.what()).contains(outcome), error.what());
        }
    }
};

QTEST_APPLESS_MAIN(AngleFileTest)
#include "AngleFileTest.moc"
