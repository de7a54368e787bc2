#include "ui/display/Formatting.h"
#include "ui/model/SourceActions.h"
#include "ui/panels/groups/Groups.h"

namespace raysum {

GridGroup::GridGroup(Session& session) : PanelGroup(tr("Binning and gridding")) {
    auto* bin =
        new NumberBox({"bin", tr("Bin"), tr("Join blocks of this many voxels along each axis; 1 is the original")}, 0,
                      "×", [&session](double factor) { edit::bin(session, qRound(factor)); });
    auto* rule = makeChoice(
        {"collisions", tr("Collisions"), tr("What a voxel gets that several values are sent to")},
        {tr("Sum"), tr("Mean"), tr("Maximum"), tr("Minimum"), tr("First"), tr("Last"), tr("Count")},
        [&session](int index) {
            session.change([=](ViewerState& state) { state.source.collisions = static_cast<Aggregation>(index); });
        });
    QLabel* counts = makePlainLabel();
    counts->setObjectName("binningCounts");
    form().addRow(tr("Bin"), bin);
    form().addRow(tr("Collisions"), rule);
    form().addRow(tr("Values"), counts);

    observe(session, this, [=, this, &session] {
        const auto& binningCounts = session.document().report().binningCounts;
        bin->showValue(session.state().source.bin, {1, 64});
        rule->setCurrentIndex(static_cast<int>(session.state().source.collisions));
        showRow(rule, binningCounts.has_value());
        showRow(counts, binningCounts.has_value());
        if (binningCounts) {
            const auto text = [](std::int64_t count) {
                return valueText(static_cast<double>(count), ScalarType::Int64);
            };
            counts->setText(tr("%1 placed\n%2 outside\n%3 collided\n%4 voxels empty")
                                .arg(text(binningCounts->placed), text(binningCounts->outside),
                                     text(binningCounts->collisions), text(binningCounts->empty)));
        }
    });
}

} // namespace raysum
