#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"

using namespace raysum;

class BaselineTest : public QObject {
    Q_OBJECT

private slots:
    // Without text, which would depend on the machine's fonts.
    void viewLooksAsItsPicture_data() {
        QTest::addColumn<QString>("arguments");
        QTest::newRow("sum") << "phantom:head:64 --view projection --angle 30";
        QTest::newRow("radiograph")
            << "phantom:head:64 --view projection --c-arm 30,20 --mode xray --units hu --beam cone";
        QTest::newRow("composite") << "phantom:cells:64 --view projection --channel all --axis z --mode max";
        QTest::newRow("slice") << "phantom:shepp-logan:64 --view slice --angle 30 --point 40,20,32 --annotations marks";
        QTest::newRow("sinogram-of-few-angles") << "phantom:bead:64 --view sinogram --angles 8";
        QTest::newRow("reconstruction") << "phantom:shepp-logan:64 --view reconstruction --angles 24";
        QTest::newRow("missing-wedge") << "phantom:shepp-logan:64 --view fourier --range -60:60 --annotations marks";
        QTest::newRow("volume") << "phantom:head:64 --view volume";
    }

    void viewLooksAsItsPicture() {
        QFETCH(QString, arguments);
        const QTemporaryDir folder;
        QCOMPARE(test::runLine(folder, "raysum screenshot --plain --size 96x96 -o view.png " + arguments).errors, "");
        const QImage drawn(folder.filePath("view.png"));
        const QString baseline = test::sourcePath(QString("tests/ui/baselines/%1.png").arg(QTest::currentDataTag()));
        if (qEnvironmentVariableIsSet("RAYSUM_UPDATE_BASELINES")) {
            QVERIFY(drawn.save(baseline));
        }
        constexpr double tolerance = 1; // Of 255, for the rounding of another OpenGL.
        QCOMPARE_LT(test::meanDifference(drawn, QImage(baseline)), tolerance);
        QCOMPARE_GT(test::meanDifference(drawn.flipped(Qt::Vertical), QImage(baseline)) +
                        test::meanDifference(drawn.transformed(QTransform().rotate(90)), QImage(baseline)),
                    2 * tolerance);
    }
};

QTEST_GUILESS_MAIN(BaselineTest)
#include "BaselineTest.moc"
