#include "operations/settings/SessionFile.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/dialogs/OpenDialogs.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

using namespace raysum;
using test::WindowFixture;

namespace {

/// Each voxel holds its own indices, as the digits zyyxx.
Volume numbered() {
    return test::withSpacing(
        test::makeVolume({41, 30, 6}, ScalarType::UInt16,
                         [](const Size3& at) { return static_cast<double>(at.x + 100 * at.y + 10000 * at.z); }),
        {0.5, 0.5, 2});
}

QPushButton& openButton(const QDialog& dialog) {
    return *dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Open);
}

} // namespace

class OpeningTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private:
    QTemporaryDir m_folder;

private slots:
    void boxInACoarseCopyOpensInFull() {
        const QString path = test::writeVolume(m_folder, "numbered.nrrd", numbered());
        WindowFixture fixture(ViewerState{.source = {.path = path.toStdString(), .downsample = 2}});
        fixture.press(Qt::Key_B);
        ImageView& slice = fixture.view(ViewName::Slice);
        fixture.drag(slice, slice.viewport().toScreen({5, 9}), slice.viewport().toScreen({22, 3}));
        fixture.press(QKeySequence("Ctrl+Shift+X"));
        fixture.settle();
        QVERIFY(fixture.session.volume().size() == Size3(31, 14, 6));
        QCOMPARE(fixture.session.volume().voxels.valueAt(0), 610);
    }

    void removeTableIsASwitchForCtsOnly() {
        const auto bodyAboveTable = [](const Size3& at) {
            return std::hypot(at.x - 30, at.y - 25) < 20 ? 40 : (at.y == 55 ? 500 : -1000);
        };
        const Volume ct =
            test::withSpacing(test::makeVolume({60, 60, 4}, ScalarType::Int16, bodyAboveTable), {4, 4, 4});
        WindowFixture fixture(test::writeVolume(m_folder, "ct.nrrd", ct));
        for (const double table : {-1000, 500}) {
            fixture.click("removeTable");
            fixture.settle();
            QCOMPARE(fixture.session.volume().voxels.valueAt(55 * 60 + 30), table);
            QCOMPARE(fixture.session.volume().voxels.valueAt(25 * 60 + 30), 40);
        }
        fixture.click("removeTable");
        const std::string view = m_folder.filePath("view.json").toStdString();
        saveSession(view, fixture.session.state());
        QVERIFY(loadSession(view).source.removesTable);
        fixture.settle();
        fixture.session.setVolume(numbered(), {});
        QTRY_VERIFY(fixture.find("removeTable").isHidden());
    }

    void detailsDescribeTheVolume() {
        const WindowFixture fixture(test::writeVolume(m_folder, "<i>numbered.nrrd", numbered()));
        fixture.reveal(fixture.find("detailRange"));
        QTRY_COMPARE(fixture.find<QLabel>("detailRange").text(), "0 to 52,940");
        QCOMPARE(fixture.find<QLabel>("detailSize").text(), "41 × 30 × 6");
        QCOMPARE(fixture.find<QLabel>("detailSpacing").text(), "0.5 × 0.5 × 2 mm");
        QCOMPARE(fixture.find<QLabel>("detailName").textFormat(), Qt::PlainText);
    }

    void headerlessFileIsPreviewedAndOpened() {
        const Volume volume = numbered();
        const QString path = m_folder.filePath("scan.bin");
        test::writeFile(path, QByteArray(7, 'h') + QByteArray(reinterpret_cast<const char*>(volume.voxels.bytes()),
                                                              static_cast<qsizetype>(volume.voxels.byteCount())));
        WindowFixture fixture("phantom:bead:16");
        QImage preview;
        test::onNextDialog([&](QDialog& dialog) {
            const auto close =
                qScopeGuard([&] { dialog.done(preview.isNull() ? QDialog::Rejected : QDialog::Accepted); });
            fixture.choose("rawType", static_cast<int>(ScalarType::UInt16));
            if (fixture.find<QAbstractButton>("rawBigEndian").isChecked()) {
                fixture.find<QAbstractButton>("rawBigEndian").click();
            }
            for (const auto& [id, text] :
                 {std::pair("rawX", "41"), {"rawY", "30"}, {"rawZ", "7"}, {"rawOffset", "7"}}) {
                fixture.type(id, text);
            }
            QVERIFY(!openButton(dialog).isEnabled());
            fixture.type("rawZ", "6");
            QVERIFY(fixture.find<QLabel>("rawStatus").text().contains("exactly"));
            QTRY_VERIFY(!fixture.find<QLabel>("rawPreview").pixmap().isNull());
            preview = fixture.find<QLabel>("rawPreview").pixmap().toImage();
        });
        fixture.window.openController().open(path);
        QTRY_COMPARE_WITH_TIMEOUT(fixture.session.volume().name, "scan.bin", 30000);
        QCOMPARE(fixture.session.volume().voxels.valueAt(41 * 30 + 41 + 1), 10101);
        QCOMPARE_GT(qGray(preview.pixel(140, 230)), qGray(preview.pixel(140, 50)) + 180);
    }

    void tooLargeAVolumeIsOfferedInASizeThatFits() {
        QWidget parent;
        test::onNextDialog([](QDialog& dialog) {
            const auto close = qScopeGuard([&] { dialog.accept(); });
            QVERIFY(openButton(dialog).isEnabled());
            dialog.findChild<QDoubleSpinBox*>("downsample")->setValue(1);
            QVERIFY(!openButton(dialog).isEnabled());
            dialog.findChildren<QDoubleSpinBox*>("cropEnd").last()->setValue(100);
            QVERIFY(openButton(dialog).isEnabled());
        });
        const auto source =
            askForCropOrDownsample(parent, {.path = "stack"}, {{2000, 2000, 2000}, 2, 4, 1'500'000'000, 3});
        QVERIFY(source->crop == wholeBox({2000, 2000, 100}) && source->downsample == 1);
    }

    void chooserShowsEachSeriesAndGivesThePickedOne() {
        QWidget parent;
        const std::vector<SeriesInfo> series{{{.series = 0}, "CT <b>bone</b>", {41, 30, 6}, numbered()},
                                             {{.series = 1}, "Localiser", {512, 512, 1}}};
        test::onNextDialog([](QDialog& dialog) {
            auto* list = dialog.findChild<QListWidget*>();
            const auto close = qScopeGuard([&] { openButton(dialog).click(); });
            QCOMPARE(list->item(0)->text(), "CT <b>bone</b>\n41 × 30 × 6");
            QCOMPARE_GT(qGray(list->item(0)->icon().pixmap(96).toImage().pixel(48, 80)), 5);
            QTest::keyClick(list, Qt::Key_Down);
        });
        QVERIFY(askForSeries(parent, series, {}) == series[1].source);
    }
};

QTEST_MAIN(OpeningTest)
#include "OpeningTest.moc"
