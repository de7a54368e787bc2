#include "tests/support/Volumes.h"
#include "tests/ui/support/Program.h"
#include "tests/ui/support/Rig.h"
#include "ui/files/OpenDialogs.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>

using namespace raysum;
using test::Rig;

namespace {

/// Each voxel holds its own indices, as the digits zyyxx.
Volume numbered() {
    return test::withSpacing(
        test::makeVolume({41, 30, 6}, ValueType::UInt16,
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
    static void initMain() { Rig::prepare(); }

private:
    QTemporaryDir m_folder;

private slots:
    void boxInACoarseCopyOpensInFull() {
        const QString path = test::writeVolume(m_folder, "numbered.nrrd", numbered());
        Rig rig(Options{.source = {.path = path.toStdString(), .downsample = 2}});
        rig.press(Qt::Key_B);
        PictureView& slice = rig.view(ViewName::Slice);
        rig.drag(slice, slice.viewport().toScreen({5, 9}), slice.viewport().toScreen({22, 3}));
        rig.press(QKeySequence("Ctrl+Shift+X"));
        rig.settle();
        QVERIFY(rig.session.volume().size() == Size3(31, 14, 6));
        QCOMPARE(rig.session.volume().voxels.valueAt(0), 610);
    }

    void detailsDescribeTheVolume() {
        const Rig rig(test::writeVolume(m_folder, "<i>numbered.nrrd", numbered()));
        rig.reveal(rig.find("detailRange"));
        QTRY_COMPARE(rig.find<QLabel>("detailRange").text(), "0 to 52,940");
        QCOMPARE(rig.find<QLabel>("detailSize").text(), "41 × 30 × 6");
        QCOMPARE(rig.find<QLabel>("detailSpacing").text(), "500 µm × 500 µm × 2 mm");
        QCOMPARE(rig.find<QLabel>("detailName").textFormat(), Qt::PlainText);
    }

    void headerlessFileIsPreviewedAndOpened() {
        const Volume volume = numbered();
        const QString path = m_folder.filePath("scan.bin");
        test::writeFile(path, QByteArray(7, 'h') + QByteArray(reinterpret_cast<const char*>(volume.voxels.bytes()),
                                                              static_cast<qsizetype>(volume.voxels.byteCount())));
        Rig rig("phantom:bead:16");
        QImage preview;
        test::onNextDialog([&](QDialog& dialog) {
            const auto close =
                qScopeGuard([&] { dialog.done(preview.isNull() ? QDialog::Rejected : QDialog::Accepted); });
            rig.choose("rawType", static_cast<int>(ValueType::UInt16));
            if (rig.find<QAbstractButton>("rawBigEndian").isChecked()) {
                rig.find<QAbstractButton>("rawBigEndian").click();
            }
            for (const auto& [id, text] :
                 {std::pair("rawX", "41"), {"rawY", "30"}, {"rawZ", "7"}, {"rawOffset", "7"}}) {
                rig.type(id, text);
            }
            QVERIFY(!openButton(dialog).isEnabled());
            rig.type("rawZ", "6");
            QVERIFY(rig.find<QLabel>("rawVerdict").text().contains("exactly"));
            QTRY_VERIFY(!rig.find<QLabel>("rawPreview").pixmap().isNull());
            preview = rig.find<QLabel>("rawPreview").pixmap().toImage();
        });
        rig.window.opener().open(path);
        QTRY_COMPARE_WITH_TIMEOUT(rig.session.volume().name, "scan.bin", 30000);
        QCOMPARE(rig.session.volume().voxels.valueAt(41 * 30 + 41 + 1), 10101);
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
        const auto source = askForReduction(parent, {.path = "stack"}, {{2000, 2000, 2000}, 2, 4, 1'500'000'000, 3});
        QVERIFY(source->crop == wholeBox({2000, 2000, 100}) && source->downsample == 1);
    }

    void chooserShowsEachPartAndGivesThePickedOne() {
        QWidget parent;
        const std::vector<SourcePart> parts{{{.series = 0}, "CT <b>bone</b>", {41, 30, 6}, numbered()},
                                            {{.series = 1}, "Localiser", {512, 512, 1}}};
        test::onNextDialog([](QDialog& dialog) {
            auto* list = dialog.findChild<QListWidget*>();
            const auto close = qScopeGuard([&] { openButton(dialog).click(); });
            QCOMPARE(list->item(0)->text(), "CT <b>bone</b>\n41 × 30 × 6");
            QCOMPARE_GT(qGray(list->item(0)->icon().pixmap(96).toImage().pixel(48, 80)), 5);
            QTest::keyClick(list, Qt::Key_Down);
        });
        QVERIFY(askForPart(parent, parts, {}) == parts[1].source);
    }
};

QTEST_MAIN(OpeningTest)
#include "OpeningTest.moc"
