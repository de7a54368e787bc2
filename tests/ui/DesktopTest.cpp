#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/Rig.h"

#include <QMenu>
#include <QScrollArea>
#include <QScrollBar>
#include <QSemaphore>
#include <QSettings>
#include <QTreeWidget>

using namespace raysum;
using test::Rig;

class DesktopTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { Rig::prepare(); }

private slots:
    void keysWorkTheViewsAfterAClickOnAControl() {
        Rig rig("phantom:bead:32");
        rig.click("alongY");
        rig.press(Qt::Key_Left);
        rig.press(Qt::SHIFT | Qt::Key_Right);
        rig.press(Qt::Key_Up);
        QCOMPARE(rig.session.setup().angleDeg, 9);
        QCOMPARE(rig.session.setup().slice, 17);
        rig.press(Qt::Key_Space);
        QVERIFY(rig.session.isPlaying());
        rig.press(Qt::Key_X);
        QVERIFY(!rig.session.isPlaying() && rig.session.setup().axis == Axis::X);
    }

    void doubleClickMaximisesAndPicksNothing() {
        Rig rig("phantom:bead:32");
        PictureView& slice = rig.view(ViewName::Slice);
        const QSize usual = slice.size();
        const auto doubleClick = [&] {
            QTest::mouseDClick(rig.window.windowHandle(), Qt::LeftButton, {},
                               slice.mapTo(&rig.window, slice.rect().center()));
            rig.settle();
        };
        doubleClick();
        QCOMPARE(slice.size(), rig.window.views().size());
        QVERIFY(!rig.session.options().point);
        doubleClick();
        QCOMPARE(slice.size(), usual);
    }

    void tabReachesEveryControlAndEachHasAName() {
        const Rig rig("phantom:head:16");
        QStringList visited;
        do {
            rig.press(Qt::Key_Tab);
            QVERIFY2(!QApplication::focusWidget()->accessibleName().isEmpty(), qPrintable(visited.join(' ')));
            visited << QApplication::focusWidget()->objectName();
        } while (QApplication::focusWidget() != &rig.view(ViewName::Projection) && visited.size() < 200);
        qsizetype last = -1;
        for (const char* id : {"play", "angle", "slice", "open", "alongX", "fromBottom", "mode", "slab", "level",
                               "gamma", "angleCount"}) {
            QVERIFY2(visited.indexOf(id) > last, qPrintable(id + (" in " + visited.join(' '))));
            last = visited.indexOf(id);
        }
    }

    void controlsFitASmallLaptop() {
        Rig rig("phantom:head:16");
        rig.window.resize(1366, 700);
        rig.settle();
        QCOMPARE(rig.window.size(), QSize(1366, 700));
        for (const QScrollArea* page : rig.window.findChildren<QScrollArea*>()) {
            rig.reveal(*page->widget());
            QCOMPARE_LE(page->widget()->minimumSizeHint().width(), page->viewport()->width());
        }
    }

    void shortcutListComesFromTheMenus() {
        const Rig rig("phantom:bead:16");
        QStringList keys;
        test::onNextDialog([&](QDialog& dialog) {
            for (QTreeWidgetItemIterator item(dialog.findChild<QTreeWidget*>()); *item != nullptr; ++item) {
                keys << (*item)->text(1);
            }
            dialog.reject();
        });
        rig.press(Qt::Key_F1);
        QVERIFY(keys.contains("Space") && keys.contains("Ctrl+E") && keys.contains("Right-drag"));
    }

    void themeLayoutAndRecentFilesAreRemembered() {
        const QTemporaryDir folder;
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, folder.path());
        const QString path =
            test::writeVolume(folder, "R&D.nrrd", test::constantVolume({4, 4, 4}, ValueType::UInt8, 1));
        QList<int> sizes;
        {
            Rig rig(path);
            rig.press(QKeySequence("Ctrl+T"));
            QWidget& divider = *rig.window.views().handle(1);
            rig.drag(divider, {100, 1}, {100, -23});
            rig.settle();
            QCOMPARE_GT(rig.onScreen(rig.view(ViewName::Slice)).pixelColor(2, 2).lightness(), 240);
            QVERIFY(rig.window.close());
            savePreferences(rig.window.preferences());
            sizes = rig.window.views().sizes();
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
        Rig rig("phantom:bead:16");
        QSemaphore written;
        rig.session.runFileJob("Saving", [&](const Progress&) {
            written.acquire();
            return [] {};
        });
        const bool closedAtOnce = rig.window.close();
        written.release();
        QVERIFY(!closedAtOnce);
        QTRY_VERIFY(!rig.window.isVisible());
    }
};

QTEST_MAIN(DesktopTest)
#include "DesktopTest.moc"
