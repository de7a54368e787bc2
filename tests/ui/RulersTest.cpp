#include "operations/settings/SessionFile.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"

using namespace raysum;
using test::WindowFixture;

class RulersTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;
    QString m_source;

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void initTestCase() {
        m_source =
            test::writeVolume(m_folder, "flat.nrrd",
                              test::withSpacing(test::constantVolume({40, 20, 4}, ScalarType::UInt8, 1), {1, 2, 1}));
    }

    void textIsInMillimetres_data() {
        QTest::addColumn<QList<QPointF>>("points");
        QTest::addColumn<QString>("text");
        QTest::newRow("3 by 4 mm is 5 mm") << QList<QPointF>{{1, 1}, {4, 3}} << "5 mm";
        QTest::newRow("two columns for a row are 45 degrees") << QList<QPointF>{{9, 1}, {1, 1}, {3, 2}} << "45.0°";
        QTest::newRow("an angle is at most 180 degrees") << QList<QPointF>{{3, 4}, {5, 5}, {3, 6}} << "90.0°";
    }

    void textIsInMillimetres() {
        QFETCH(const QList<QPointF>, points);
        Ruler ruler;
        for (const QPointF& point : points) {
            ruler.points.push_back({point.x(), point.y()});
        }
        test::SessionFixture fixture(m_source);
        QTEST(rulerText(fixture.image(ImageRole::Slice), ruler), "text");
    }

    void rulersAreDrawnMovedSavedAndDeleted() {
        WindowFixture fixture(m_source);
        ImageView& view = fixture.view(ViewName::Slice);
        const auto drag = [&](const QPointF& from, const QPointF& to) {
            fixture.drag(view, view.viewport().toScreen(from), view.viewport().toScreen(to));
        };
        const auto roundedPoints = [&] {
            QList<QPoint> points;
            for (const Ruler& ruler : fixture.session.state().views.rulers.at(ViewName::Slice)) {
                for (const Ruler::Point& point : ruler.points) {
                    points << QPointF(point.column, point.row).toPoint();
                }
            }
            return points;
        };
        fixture.press(Qt::Key_R);
        drag({2, 2}, {12, 2});
        drag({2, 6}, {12, 8});
        fixture.press(Qt::SHIFT | Qt::Key_R);
        drag({20, 16}, {26, 12});
        fixture.press(Qt::Key_Escape);
        QCOMPARE(roundedPoints(), (QList<QPoint>{{2, 2}, {12, 2}, {2, 6}, {12, 8}, {30, 16}, {20, 16}, {26, 12}}));

        drag({30, 16}, {34, 18});
        drag({7, 2}, {27, 3});
        QCOMPARE(roundedPoints(), (QList<QPoint>{{22, 3}, {32, 3}, {2, 6}, {12, 8}, {34, 18}, {20, 16}, {26, 12}}));
        QVERIFY(!fixture.session.state().cursor.point);

        const std::string path = m_folder.filePath("view.json").toStdString();
        saveSession(path, fixture.session.state());
        QVERIFY(loadSession(path).views.rulers == fixture.session.state().views.rulers);

        fixture.click(view, view.viewport().toScreen({7, 7}));
        fixture.press(Qt::Key_Delete);
        QCOMPARE(roundedPoints(), (QList<QPoint>{{22, 3}, {32, 3}, {34, 18}, {20, 16}, {26, 12}}));
        fixture.press(Qt::Key_Delete);
        fixture.press(Qt::Key_Delete);
        QVERIFY(fixture.session.state().views.rulers.empty());
    }

    void screenshotDrawsThem() {
        const QString line = "raysum screenshot flat.nrrd --view slice --size 400x400 ";
        QCOMPARE(test::runLine(m_folder, line + "--rulers 2,2,12,2/4,5,2,5,4,7 -o a.png").errors, "");
        const QImage image(m_folder.filePath("a.png"));
        const QRect leftOfColorBar(0, 30, 300, 340);
        const QPointF mark = test::centroidOfColor(image, leftOfColorBar, annotationColorsOf(Theme::Dark).measure);
        QVERIFY(mark.x() < 200 && mark.y() < 200);

        const auto drawn = [&](const QString& options) {
            test::runLine(m_folder, line + "--plain -o c.png " + options);
            return QImage(m_folder.filePath("c.png"));
        };
        const QImage rulersAlone = drawn("--rulers 2,2,12,2 --annotations rulers");
        QVERIFY(rulersAlone != drawn("--rulers 2,2,12,2"));
        QVERIFY(rulersAlone != drawn("--rulers 2,2,12,2 --annotations marks"));
        QCOMPARE(drawn("--annotations rulers"), drawn({}));

        for (const QString wrong : {"--rulers 1,2,3", "--rulers 1,2,3,4/", "--sinogram-rulers 1,2,3,4,5,6"}) {
            const test::Outcome outcome = test::runLine(m_folder, line + wrong + " -o b.png");
            QVERIFY2(outcome.status == 2 && outcome.errors.contains("rulers takes"), qPrintable(outcome.errors));
        }
    }
};

QTEST_MAIN(RulersTest)
#include "RulersTest.moc"
