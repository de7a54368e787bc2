#include "io/LoadVolume.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/dialogs/SaveDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/window/Theme.h"

#include <QClipboard>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QSettings>

using namespace raysum;
using test::WindowFixture;

class DialogsTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

public:
    static void initMain() { WindowFixture::prepare(); }

private slots:
    void numbersAreTheSameInEveryLocale_data() {
        QTest::addColumn<QString>("typed");
        QTest::addColumn<QString>("shown");
        QTest::newRow("a comma groups thousands") << "1,000" << "1000.0";
        QTest::newRow("as the page prints it") << "-1,474,200.5" << "-1474200.5";
        QTest::newRow("a point comes before decimals") << "1.500" << "1.5";
        QTest::newRow("a decimal comma changes nothing") << "1,5" << "7.0";
        QTest::newRow("nor does one after a zero") << "0,500" << "7.0";
    }

    void numbersAreTheSameInEveryLocale() {
        QFETCH(const QString, typed);
        const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::c()); });
        for (const char* locale : {"en_US", "de_DE", "fr_FR", "ar_EG"}) {
            QLocale::setDefault(QLocale(locale));
            NumberBox box({"number"}, 1, {}, [](double) {});
            box.showValue(7, {-1e9, 1e9});
            box.selectAll();
            QTest::keyClicks(&box, typed);
            QTest::keyClick(&box, Qt::Key_Return);
            QTEST(box.text(), "shown");
        }
    }

    void unknownExtensionIsRefused() {
        QWidget parent;
        QString refusal;
        test::onNextDialog([&](QDialog& files) {
            test::onNextDialog([&](QDialog& message) {
                refusal = dynamic_cast<QMessageBox&>(message).text();
                test::answerFileDialog(m_folder.filePath("proj_0.5mm"));
                message.accept();
            });
            files.findChild<QLineEdit*>("fileNameEdit")->setText(m_folder.filePath("proj.dcm"));
            files.accept();
        });
        QCOMPARE(askWhereToSave(parent, "Save", "a", {".npy", ".nii.gz"}), m_folder.filePath("proj_0.5mm.npy"));
        QVERIFY2(refusal.contains(".dcm") && refusal.contains(".nii.gz"), qPrintable(refusal));
    }

    void formatIsRememberedFromRunToRun() {
        QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, m_folder.path());
        WindowFixture fixture("phantom:bead:16");
        fixture.enterPath(QKeySequence("Ctrl+E"), m_folder.filePath("first.nii.gz"));
        savePreferences(fixture.window.preferences());
        fixture.window.preferences() = loadPreferences();
        QString offered;
        test::onNextDialog([&](QDialog& dialog) {
            auto& files = dynamic_cast<QFileDialog&>(dialog);
            offered = files.selectedFiles().value(0) + ", " + files.selectedNameFilter();
            dialog.reject();
        });
        fixture.press(QKeySequence("Ctrl+E"));
        QCOMPARE(offered, m_folder.filePath("bead-16-projection.nii.gz") + ", NII.GZ (*.nii.gz)");
    }

    void rawLayoutIsOfferedAgainForAFileThatItFills() {
        const QString path = m_folder.filePath("scan.bin");
        test::writeFile(path, QByteArray(7 + 41 * 30 * 6, 'h'));
        WindowFixture fixture("phantom:bead:16");
        fixture.window.preferences().rawLayout = "41x30x6:uint8:7";
        test::onNextDialog([](QDialog& dialog) { dialog.accept(); });
        fixture.window.openController().open(path);
        QTRY_VERIFY_WITH_TIMEOUT(fixture.session.volume().size() == Size3(41, 30, 6), test::patienceMs);
    }

    void recentFileIsSavedWhileTheWindowIsOpen() {
        const QTemporaryDir folder;
        test::writeVolume(folder, "recent.nrrd", test::constantVolume({4, 4, 4}, ScalarType::UInt8, 1));
        const test::Outcome outcome = test::runLine(
            folder,
            "XDG_CONFIG_HOME=$PWD raysum recent.nrrd & "
            "for try in $(seq 600); do grep -s recent.nrrd raysum/raysum.ini && break; sleep 0.1; done; kill -9 $!");
        QVERIFY2(outcome.output.contains("recentFiles="), qPrintable(outcome.errors));
    }

    void fileDialogsButtonsAreLightInTheDarkTheme() {
        applyTheme(Theme::Dark);
        const QFileDialog dialog;
        for (const char* id : {"backButton", "forwardButton", "toParentButton", "newFolderButton", "listModeButton",
                               "detailModeButton"}) {
            const QImage icon = dialog.findChild<QToolButton*>(id)->icon().pixmap(32).toImage();
            const QPointF ink = test::centroidOfColor(icon, icon.rect(), annotationColorsOf(Theme::Dark).text);
            QVERIFY2(ink.x() > 0, id);
        }
    }

    void valuesAreExportedAsTheyLieOnScreen() {
        // x runs up the patient and y to the left, so from behind x points up and y points left.
        Volume volume = test::withSpacing(
            test::makeVolume({3, 2, 2}, ScalarType::UInt8,
                             [](const Size3& at) { return static_cast<double>(at.z * (10 * at.x + at.y)); }),
            {1, 2, 3});
        volume.geometry.direction = {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
        volume.geometry.relatesToPatient = true;
        WindowFixture fixture(test::writeVolume(m_folder, "turned.nrrd", volume));
        fixture.click("fromBack");
        fixture.find<QAction>("exportUpright").trigger();
        const QString path = m_folder.filePath("upright.nrrd");
        fixture.enterPath(QKeySequence("Ctrl+E"), path);
        fixture.settle();
        const Volume exported = loadVolume({.path = path.toStdString()}, ignoreProgress).volume;
        QList<double> values;
        for (std::int64_t index = 0; index < exported.voxels.count(); ++index) {
            values << exported.voxels.valueAt(index);
        }
        QCOMPARE(values, (QList<double>{21, 20, 11, 10, 1, 0}));
        QVERIFY(exported.size() == Size3(2, 3, 1) && exported.spacingMm().x == 2 && exported.spacingMm().y == 1);

        fixture.press(QKeySequence("Ctrl+Shift+C"));
        QCOMPARE(test::runLine(m_folder, QApplication::clipboard()->text() + " -o again.nrrd").errors, "");
        QCOMPARE(test::contentsOf(m_folder.filePath("again.nrrd")), test::contentsOf(path));
    }
};

QTEST_MAIN(DialogsTest)
#include "DialogsTest.moc"
