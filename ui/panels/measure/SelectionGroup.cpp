#include "ui/panels/measure/SelectionGroup.h"

#include "core/NumberText.h"
#include "ui/display/AnnotationColors.h"

#include <QFileDialog>

#include <cmath>

namespace raysum {
namespace {

bool selectsAny(const ViewerState& state) {
    return state.selection.selects() || !state.layers.labels.picked.empty();
}

} // namespace

SelectionGroup::SelectionGroup(Session& session)
    : PanelGroup(tr("Selection")), m_session(session),
      m_bar(new RangeSlider(
          {"thresholds", tr("Thresholds"), tr("Drag an end inwards to select only the values between the two")}, 60,
          [this](const Interval& chosen) {
              // A handle at its end of the bar sets no limit.
              const Interval limits = m_bar->limits();
              const double slack = limits.width() / 1000;
              const auto rounded = [&](double value) { return std::optional(roundedFor(value, limits.width())); };
              select([&](ViewerState& state) {
                  state.selection.above = chosen.low > limits.low + slack ? rounded(chosen.low) : std::nullopt;
                  state.selection.below = chosen.high < limits.high - slack ? rounded(chosen.high) : std::nullopt;
              });
          })) {
    form().addRow(m_bar);
    addThreshold("useAbove", "above", tr("Above"), &SelectionSettings::above);
    addThreshold("useBelow", "below", tr("Below"), &SelectionSettings::below);
    addMask();
    auto* restrict = makeCheckBox(
        {"restrict", tr("Project only the selection"), tr("Leave all else out of the projection and the sinogram")},
        [&session](bool on) { session.change([=](ViewerState& state) { state.selection.tintOnly = !on; }); });
    form().addRow(restrict);
    observe(session, this, [=, this, &session] {
        restrict->setEnabled(selectsAny(session.state()));
        restrict->setChecked(selectsAny(session.state()) && !session.state().selection.tintOnly);
        showHistogram();
    });
    connect(&session.images(), &ImageScheduler::changed, this, &SelectionGroup::showHistogram);
}

void SelectionGroup::select(const Session::Edit& edit) {
    m_session.change([&](ViewerState& state) {
        state.selection.tintOnly = state.selection.tintOnly || !selectsAny(state);
        edit(state);
    });
}

void SelectionGroup::addThreshold(const char* id, const char* valueId, const QString& name,
                                  std::optional<double> SelectionSettings::* threshold) {
    const auto set = [this, threshold](std::optional<double> value) {
        select([&](ViewerState& state) { state.selection.*threshold = value; });
    };
    const QString tip = tr("Select the values %1 this one").arg(name.toLower());
    auto* value = new NumberBox({valueId, name, tip}, NumberBox::significant, {}, set);
    auto* use = makeCheckBox({id, name, tip}, [=](bool on) { set(on ? std::optional(value->value()) : std::nullopt); });
    form().addRow(use, value);
    observe(m_session, this, [=, this] {
        use->setChecked((m_session.state().selection.*threshold).has_value());
        value->showValue((m_session.state().selection.*threshold).value_or(value->value()), {-1e30, 1e30});
    });
}

void SelectionGroup::addMask() {
    auto* mask = makeStateButton(
        {"mask", tr("Mask"), tr("A volume that selects the voxels where it is above 0")}, tr("Open…"), [this] {
            const ViewerState& now = m_session.state();
            const QString path =
                !now.selection.maskPath.empty()
                    ? QString()
                    : QFileDialog::getOpenFileName(this, tr("Open a Mask"), QFileInfo(now.source.path.c_str()).path());
            select([&](ViewerState& state) { state.selection.maskPath = path.toStdString(); });
        });
    form().addRow(tr("Mask"), mask);
    observe(m_session, this, [=, this] {
        const QString name = QFileInfo(QString::fromStdString(m_session.state().selection.maskPath)).fileName();
        mask->setChecked(!name.isEmpty());
        mask->setText(
            name.isEmpty()
                ? tr("Open…")
                : tr("Remove %1").arg(fontMetrics().elidedText(name, Qt::ElideMiddle, 130).replace('&', "&&")));
    });
}

void SelectionGroup::showEvent(QShowEvent* /*event*/) {
    showHistogram();
}

void SelectionGroup::showHistogram() {
    if (isVisible() && m_session.hasVolume()) {
        const ViewerState& state = m_session.state();
        m_histogramUpdater.show(
            m_session, *m_bar, ViewName::Slice, m_session.document().activeLayer(),
            Interval{state.selection.above.value_or(-HUGE_VAL), state.selection.below.value_or(HUGE_VAL)},
            annotationColorsOf(m_session.appearance().theme).selection, ImageScheduler::JobKey::Thresholds);
    }
}

} // namespace raysum
