// A new mode's reducer has no vector form at first, and then runs in the CPU's kernels through ScalarLanes.

#include "core/cpu/simd/Reducers-inl.h"

#include <QTest>

using namespace raysum;
using namespace raysum::HWY_NAMESPACE;

namespace {

struct SumOfSquares {
    using Run = SumOfSquares;
    static constexpr bool skipsMissing = true;

    double total = 0;

    void add(double value) { total += isMissing(value) ? 0 : value * value; }
    void merge(const SumOfSquares& part) { total += part.total; }
    [[nodiscard]] double result(double weight) const { return total * weight; }
};

using Tag = hn::FixedTag<float, 4>;

InLanes<SumOfSquares, Tag> twoSteps() {
    InLanes<SumOfSquares, Tag> lanes;
    lanes.add(hn::Dup128VecFromValues(Tag(), 1, 2, 3, 4));
    lanes.add(hn::Dup128VecFromValues(Tag(), 10, missingValue<float>, -10, 0));
    return lanes;
}

static_assert(LaneReducer<InLanes<SumOfSquares, Tag>>);
static_assert(std::is_same_v<InLanes<Max<double>, Tag>, SimdMax<Tag>>, "a vector form comes before the fallback");

} // namespace

class ScalarLanesTest : public QObject {
    Q_OBJECT

private slots:
    void eachLaneIsARay() {
        std::array<SumOfSquares, 4> rays{{{1000}}};
        twoSteps().mergeEachLane(rays.data());
        QCOMPARE((std::array{rays[0].total, rays[1].total, rays[2].total, rays[3].total}),
                 (std::array{1101.0, 4.0, 109.0, 16.0}));
    }

    void allLanesLieOnOneRay() {
        SumOfSquares ray{1000};
        twoSteps().mergeAllLanes(ray);
        QCOMPARE(ray.result(1), 1230.0);
    }
};

QTEST_APPLESS_MAIN(ScalarLanesTest)
#include "ScalarLanesTest.moc"
