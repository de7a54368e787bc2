#include "operations/display/WindowLevel.h"

#include "operations/display/LookupTable.h"

#include <QPointF>
#include <QTest>

#include <cmath>

using namespace raysum;

namespace {

constexpr double sevenPixels = 7.0 / 250;

int grayOf(double value, const ResolvedColorMapping& mapping, const LookupTable& colors) {
    return static_cast<int>(colors.at(mapping.fractionOf(value)) & 0xFFU);
}

ResolvedColorMapping mappingOfXray(const DisplaySettings& display, const ValueSample& values) {
    return resolveColorMapping(display, values, AxisProjectionRequest{.reduction = {ProjectionMode::Xray}}, {});
}

} // namespace

class WindowLevelTest : public QObject {
    Q_OBJECT

private slots:
    void shortDragChangesEveryGrayByLittle_data() {
        QTest::addColumn<double>("low");
        QTest::addColumn<bool>("logarithmic");
        QTest::addColumn<bool>("logOfValues");
        QTest::addColumn<double>("gamma");
        QTest::newRow("linear") << 0.0 << false << false << 1.0;
        QTest::newRow("an X-ray of six decades") << 1e-6 << false << true << 1.0;
        QTest::newRow("an X-ray of a thin object") << 0.9 << false << true << 1.0;
        QTest::newRow("three decades of the window") << 0.0 << true << false << 1.0;
        QTest::newRow("a low gamma") << 0.0 << false << false << 0.3;
    }

    void shortDragChangesEveryGrayByLittle() {
        QFETCH(const double, low);
        QFETCH(const bool, logarithmic);
        QFETCH(const bool, logOfValues);
        QFETCH(const double, gamma);
        const ResolvedColorMapping start{{low, 1},
                                         {.gamma = gamma, .logarithmic = logarithmic, .logOfValues = logOfValues}};
        const LookupTable colors(start.colors);
        const ValueSample values({static_cast<float>(low), 1});
        for (const QPointF drag : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
            const ResolvedColorMapping moved{
                draggedWindow(start, values, drag.x() * sevenPixels, drag.y() * sevenPixels), start.colors};
            int mostChange = 0;
            for (int step = 0; step <= 120; ++step) {
                const double value = low + (1 - low) * std::pow(10.0, -step / 20.0);
                mostChange =
                    std::max(mostChange, std::abs(grayOf(value, moved, colors) - grayOf(value, start, colors)));
            }
            QVERIFY2(mostChange >= 1 && mostChange <= 22, qPrintable(QString::number(mostChange)));
        }
    }

    void levelOfAnXrayMovesInDecades() {
        const Interval window = draggedWindow({{1e-6, 1e-2}, {.logOfValues = true}}, ValueSample({1e-7F, 1}), 0, 0.25);
        QCOMPARE(window.low, 1e-5);
        QCOMPARE(window.high, 0.1);
    }

    void hugeWindowNarrowsOntoTheValues() {
        const Interval window = draggedWindow({{0, 1e4}}, ValueSample({0, 10}), -4, 0);
        QVERIFY(window.low < 10 && window.high > 10 && window.width() < 30); // 10000 / e^6 is 25.
    }

    void tinyWindowCrossesTheValuesInOneDrag() {
        const ValueSample values({0, 1000});
        QVERIFY(draggedWindow({{10, 11}}, values, 0, 0.5) == Interval(10.5, 11.5));
        QVERIFY(draggedWindow({{10, 11}}, values, 0, 1.5) == Interval(1003.5, 1004.5));
    }

    void xrayScaleFollowsItsOptions() {
        const ValueSample values({1e-4F, 1e-2F, 1});
        const ResolvedColorMapping automatic = mappingOfXray({}, values);
        QVERIFY(automatic.colors.inverted && !automatic.colors.logarithmic);
        QCOMPARE_LT(std::abs(automatic.fractionOf(1e-2) - 0.5), 1e-6);
        QCOMPARE(mappingOfXray({.window = Interval{0.2, 1}}, values).fractionOf(0.4), 0.25);

        const ResolvedColorMapping log =
            mappingOfXray({.window = Interval{0.2, 1}, .colors = {.logarithmic = true}}, values);
        QVERIFY(log.colors.logarithmic && log.logGain() == 0);
        const ResolvedColorMapping fromZero =
            mappingOfXray({.window = Interval{0, 1}, .colors = {.logOfValues = true}}, values);
        QVERIFY(fromZero.colors.logarithmic && fromZero.logGain() == 0);
    }
};

QTEST_APPLESS_MAIN(WindowLevelTest)
#include "WindowLevelTest.moc"
