// The list of layers, and what acts on the selected one.

#include "io/LoadVolume.h"
#include "tests/support/Volumes.h"
#include "tests/ui/support/WindowFixture.h"
#include "ui/model/LayerExports.h"
#include "ui/model/ShownLayers.h"

#include <QApplication>
#include <QClipboard>
#include <QDropEvent>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QMimeData>

using namespace raysum;
using test::WindowFixture;

namespace {

constexpr Size3 gridSize{8, 8, 4};

ViewerState cellsInColor() {
    return {.source = {.path = "phantom:cells:32"}, .layers = {.allChannels = true}};
}

void dropFiles(WindowFixture& fixture, const QStringList& paths) {
    QList<QUrl> urls;
    std::ranges::transform(paths, std::back_inserter(urls), QUrl::fromLocalFile);
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QDropEvent release({600, 400}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QCoreApplication::sendEvent(fixture.window.windowHandle(), &enter);
    QCoreApplication::sendEvent(fixture.window.windowHandle(), &release);
}

enum class RowPart : std::uint8_t { Box, Name };

void clickRow(WindowFixture& fixture, const QString& id, int row, RowPart part) {
    auto& list = fixture.find<QListWidget>(id);
    fixture.reveal(list);
    const QRect rect = list.visualItemRect(list.item(row));
    fixture.click(*list.viewport(), QPointF(part == RowPart::Box ? 9 : 120, rect.center().y()));
    fixture.settle();
}

QStringList rowsOf(const WindowFixture& fixture, const QString& id) {
    const auto& list = fixture.find<QListWidget>(id);
    QStringList texts;
    for (int row = 0; row < list.count(); ++row) {
        texts << list.item(row)->text();
    }
    return texts;
}

} // namespace

class LayerPanelTest : public QObject {
    Q_OBJECT

public:
    static void initMain() { WindowFixture::prepare(); }

private:
    QTemporaryDir m_folder;
    QString m_base;
    QString m_overlay;
    QString m_labels;

    [[nodiscard]] ViewerState allThree() const {
        return {.source = {.path = m_base.toStdString()},
                .scan = {.direction = AlongAxis{Axis::Z}},
                .layers = {.overlays = {{m_overlay.toStdString()}}, .labels = {m_labels.toStdString()}}};
    }

private slots:
    void initTestCase() {
        const auto write = [this](const QString& name, ScalarType type, double (*valueAt)(const Size3&)) {
            return test::writeVolume(m_folder, name, test::makeVolume(gridSize, type, valueAt));
        };
        m_base = write("base.nrrd", ScalarType::UInt8, [](const Size3& at) { return static_cast<double>(at.x + 1); });
        m_overlay =
            write("pet.nrrd", ScalarType::Float32, [](const Size3& at) { return static_cast<double>(at.z) + 0.5; });
        m_labels = write("parts.nrrd", ScalarType::UInt8, [](const Size3& at) { return at.x < 4 ? 2.0 : 5.0; });
    }

    void oneLayerHasNoList() {
        WindowFixture fixture(m_base);
        QVERIFY(!fixture.find("layers").isVisible());
        QVERIFY(fixture.find("colorMap").isVisible());
        fixture.enterPath(QKeySequence("Ctrl+Shift+A"), m_overlay);
        fixture.settle();
        QVERIFY(fixture.find("layers").isVisible());
        QCOMPARE(rowsOf(fixture, "layers"), (QStringList{"base", "pet"}));
        fixture.click("removeLayer");
        fixture.settle();
        QVERIFY(!fixture.find("layers").isVisible());
        QVERIFY(fixture.find("colorMap").isVisible());
    }

    void controlsActOnTheSelectedChannelAlone() {
        WindowFixture fixture(cellsInColor());
        const auto shown = [&] { return shownLayers(fixture.session, ViewName::Projection); };
        const std::vector<ShownLayer> before = shown();
        clickRow(fixture, "layers", 1, RowPart::Name);
        fixture.choose("layerColor", 2);
        fixture.type("layerOpacity", "50");
        ImageView& view = fixture.view(ViewName::Projection);
        const QPointF middle = view.viewport().area().center();
        fixture.drag(view, middle, middle + QPointF(60, 0), Qt::RightButton);
        fixture.settle();
        QCOMPARE(shown()[1].colorMapping.colors.tint, qRgb(0, 0, 255));
        QCOMPARE(shown()[1].opacity, 0.5);
        QCOMPARE_GT(shown()[1].colorMapping.window.width(), before[1].colorMapping.window.width());
        fixture.type("window", "1000");
        QCOMPARE(shown()[1].colorMapping.window.width(), 1000.0);
        QVERIFY(shown()[0].colorMapping == before[0].colorMapping);
        QVERIFY(shown()[2].colorMapping == before[2].colorMapping);
        fixture.click("auto");
        QVERIFY(shown()[1].colorMapping.window == before[1].colorMapping.window);

        clickRow(fixture, "layers", 0, RowPart::Box);
        QCOMPARE(shown().size(), 2);
        QCOMPARE(shown()[0].name, before[1].name);
    }

    void statusBarReadsEveryLayer() {
        WindowFixture fixture(allThree());
        ImageView& view = fixture.view(ViewName::Projection);
        fixture.hover(view, view.viewport().toScreen({6, 3}));
        const QString values = ": base = 28; pet = 3.5; Label 5";
        QTRY_COMPARE(fixture.find<QLabel>("readout").text().right(values.size()), values);
    }

    void tickedLabelsAreMeasured() {
        WindowFixture fixture(allThree());
        QCOMPARE(rowsOf(fixture, "measuredLabels"), (QStringList{"Label 2", "Label 5"}));
        clickRow(fixture, "measuredLabels", 1, RowPart::Box);
        QTRY_COMPARE(fixture.find<QLabel>("count").text(), "128");
        QCOMPARE(fixture.find<QLabel>("mean").text(), "6.5");
        QCOMPARE(fixture.find<QLabel>("measuredLayer").text(), "base");
        fixture.settle();
        const ShownLayer labels = shownLayers(fixture.session, ViewName::Slice).back();
        QCOMPARE(labels.segments.size(), 1);
        QCOMPARE(labels.values->valueAt(0), 0);
        QCOMPARE(labels.values->valueAt(7), 5);
        clickRow(fixture, "measuredLabels", 0, RowPart::Box);
        QTRY_COMPARE(fixture.find<QLabel>("mean").text(), "4.5");
    }

    void fixingTheProjectionsWindowsLeavesTheSlice() {
        WindowFixture fixture(allThree());
        const auto overlayWindow = [&] {
            return shownLayers(fixture.session, ViewName::Slice).at(1).colorMapping.window;
        };
        const Interval before = overlayWindow();
        fixture.session.change([&](ViewerState& state) { fixWindows(fixture.session, ViewName::Projection, state); });
        QVERIFY(overlayWindow() == before);
    }

    void exportsHoldTheSelectedLayer() {
        WindowFixture fixture(allThree());
        clickRow(fixture, "layers", 1, RowPart::Name);
        const QString path = m_folder.filePath("values.npy");
        fixture.enterPath(QKeySequence("Ctrl+E"), path);
        fixture.settle();
        QCOMPARE(loadVolume({.path = path.toStdString()}, ignoreProgress).volume.voxels.valueAt(9), 3.5);
        fixture.press(QKeySequence("Ctrl+Shift+C"));
        QVERIFY(QApplication::clipboard()->text().contains("--layer overlay"));

        fixture.session.open(cellsInColor());
        fixture.settle();
        clickRow(fixture, "layers", 2, RowPart::Name);
        fixture.press(QKeySequence("Ctrl+Shift+C"));
        QVERIFY(QApplication::clipboard()->text().contains("--channel 2"));
    }

    void droppedFilesOpenTogether() {
        WindowFixture fixture("phantom:bead:16");
        dropFiles(fixture, {m_labels, m_base, m_overlay});
        fixture.settle();
        QCOMPARE(rowsOf(fixture, "layers"), (QStringList{"base", "pet", "parts"}));
        QVERIFY(fixture.session.document().layer(labelsLayer) != nullptr);
    }

    void fileDroppedOnAnotherOpensOrIsAdded_data() {
        QTest::addColumn<int>("entry");
        QTest::addColumn<QStringList>("rows");
        QTest::newRow("open") << 0 << QStringList{"parts"};
        QTest::newRow("add") << 1 << QStringList{"base", "parts"};
    }

    void fileDroppedOnAnotherOpensOrIsAdded() {
        QFETCH(int, entry);
        QFETCH(QStringList, rows);
        WindowFixture fixture(m_base);
        dropFiles(fixture, {m_labels});
        auto& menu = fixture.find<QMenu>("dropMenu");
        menu.setActiveAction(menu.actions().at(entry));
        QTest::keyClick(&menu, Qt::Key_Return);
        fixture.settle();
        QCOMPARE(rowsOf(fixture, "layers"), rows);
    }
};

QTEST_MAIN(LayerPanelTest)
#include "LayerPanelTest.moc"
