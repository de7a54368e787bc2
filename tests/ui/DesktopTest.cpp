#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"

#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>
#include <QSemaphore>
#include <QSettings>
#include <QTreeWidget>

using namespace raysum;
using test::WindowFixture;

class DesktopTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void keysWorkTheViewsAfterAClickOnAControl() {
        WindowFixture fixture("phantom:bead:32");
        fixture.click("alongY");
        fixture.press(Qt::Key_Left);
        fixture.press(Qt::SHIFT | Qt::Key_Right);
        fixture.press(Qt::Key_Up);
        QCOMPARE(fixture.session.scan().angleDeg, 9);
        QCOMPARE(fixture.session.scan().slice, 17);
        fixture.press(Qt::Key_Space);
        QVERIFY(fixture.session.isPlaying());
        fixture.press(Qt::Key_X);
        QVERIFY(!fixture.session.isPlaying() && fixture.session.scan().axis == Axis::X);
    }

    void doubleClickMaximizesAndPicksNothing() {
        WindowFixture fixture("phantom:bead:32");
        ImageView& slice = fixture.view(ViewName::Slice);
        const QSize usual = slice.size();
        const auto doubleClick = [&] {
            QTest::mouseDClick(fixture.window.windowHandle(), Qt::LeftButton, {},
                               slice.mapTo(&fixture.window, slice.rect().center()));
            fixture.settle();
        };
        doubleClick();
        QCOMPARE(slice.size(), fixture.window.views().size());
        QVERIFY(!fixture.session.state().cursor.point);
        doubleClick();
        QCOMPARE(slice.size(), usual);
    }

    void tabReachesEveryControlAndEachHasAName() {
        const WindowFixture fixture("phantom:head:16");
        QStringList visited;
        do {
            fixture.press(Qt::Key_Tab);
            QVERIFY2(!QApplication::focusWidget()->accessibleName().isEmpty(), qPrintable(visited.join(' ')));
            visited << QApplication::focusWidget()->objectName();
        } while (QApplication::focusWidget() != &fixture.view(ViewName::Projection) && visited.size() < 200);
        qsizetype last = -1;
        for (const char* id : {"play", "angle", "slice", "open", "alongX", "fromBottom", "mode", "slab", "level",
                               "gamma", "angleCount"}) {
            QVERIFY2(visited.indexOf(id) > last, qPrintable(id + (" in " + visited.join(' '))));
            last = visited.indexOf(id);
        }
    }

    void controlsFitASmallLaptop() {
        WindowFixture fixture("phantom:head:16");
        fixture.window.resize(1366, 700);
        fixture.settle();
        QCOMPARE(fixture.window.size(), QSize(1366, 700));
        for (const QScrollArea* page : fixture.window.findChildren<QScrollArea*>()) {
            fixture.reveal(*page->widget());
            QCOMPARE_LE(page->widget()->minimumSizeHint().width(), page->viewport()->width());
        }
    }

    void shortcutListComesFromTheMenus() {
        const WindowFixture fixture("phantom:bead:16");
        QStringList keys;
        test::onNextDialog([&](QDialog& dialog) {
            for (QTreeWidgetItemIterator item(dialog.findChild<QTreeWidget*>()); *item != nullptr; ++item) {
                keys << (*item)->text(1);
            }
            dialog.reject();
        });
        fixture.press(Qt::Key_F1);
        QVERIFY(keys.contains("Space") && keys.contains("Ctrl+E") && keys.contains("Right-drag"));
    }

    void themeLayoutAndRecentFilesAreRemembered() {
        const QTemporaryDir folder;
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder.path());
        const QString path =
            test::writeVolume(folder, "R&D.nrrd", test::constantVolume({4, 4, 4}, ScalarType::UInt8, 1));
        QList<int> sizes;
        {
            WindowFixture fixture(path);
            fixture.press(QKeySequence("Ctrl+T"));
            QWidget& divider = *fixture.window.views().handle(1);
            fixture.drag(divider, {100, 1}, {100, -23});
            fixture.settle();
            QCOMPARE_GT(fixture.onScreen(fixture.view(ViewName::Slice)).pixelColor(2, 2).lightness(), 240);
            QVERIFY(fixture.window.close());
            savePreferences(fixture.window.preferences());
            sizes = fixture.window.views().sizes();
        }

        QVERIFY(loadPreferences().theme == Theme::Light);
        Session session(test::bestBackend());
        MainWindow next(session, loadPreferences());
        next.show();
        QVERIFY(QTest::qWaitForWindowExposed(&next));
        QCOMPARE(next.views().sizes(), sizes);
        auto* recent = next.findChild<QMenu*>("recentFiles");
        emit recent->aboutToShow();
        QVERIFY(recent->actions().first()->text().endsWith("R&&D.nrrd"));
        recent->actions().first()->trigger();
        QTRY_VERIFY(session.hasVolume());
    }

    void settingsOfVersionOneAreRead() {
        const QTemporaryDir folder;
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder.path());
        QVERIFY(QDir(folder.path()).mkdir("raysum"));
        test::writeFile(folder.filePath("raysum/raysum.ini"),
                        "[General]\nversion=1\ntheme=light\nrecentFiles=/a.nii, /b.nii\nfolder=/scans\n");
        QVERIFY(loadPreferences() == Preferences(Theme::Light, {"/a.nii", "/b.nii"}, "/scans"));
    }

    void windowClosesOnlyAfterItsExports() {
        const QTemporaryDir folder;
        QSemaphore written;
        WindowFixture fixture("phantom:bead:16");
        fixture.session.save(folder.filePath("a.npy").toStdString(), [&](const Progress&) { written.acquire(); });
        const bool closedAtOnce = fixture.window.close();
        written.release();
        QVERIFY(!closedAtOnce);
        QTRY_VERIFY(!fixture.window.isVisible());
    }
};

QTEST_MAIN(DesktopTest)
#include "DesktopTest.moc"
