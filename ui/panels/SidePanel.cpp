#include "ui/panels/SidePanel.h"

#include "ui/panels/groups/ContrastGroup.h"
#include "ui/panels/groups/Groups.h"
#include "ui/panels/layers/LayersGroup.h"
#include "ui/panels/measure/SelectionGroup.h"
#include "ui/panels/measure/StatisticsGroup.h"

#include <QScrollArea>
#include <QTabBar>
#include <QVBoxLayout>

namespace raysum {

namespace {

/// Gives the forms of all groups one column of labels.
void alignLabels(const QWidget& content) {
    QWidgetList labels;
    int widest = 0;
    for (const QFormLayout* form : content.findChildren<QFormLayout*>()) {
        for (int row = 0; row < form->rowCount(); ++row) {
            if (const QLayoutItem* label = form->itemAt(row, QFormLayout::LabelRole)) {
                labels << label->widget();
                widest = std::max(widest, label->widget()->sizeHint().width());
            }
        }
    }
    for (QWidget* label : std::as_const(labels)) {
        label->setMinimumWidth(widest);
    }
}

} // namespace

SidePanel::SidePanel(Session& session) {
    setDocumentMode(true);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 40);
    applyLabels(*tabBar(), {"pages", tr("Pages of controls")});
    tabBar()->setDrawBase(false);
    tabBar()->setExpanding(true);
    addPage("view", tr("View"),
            {new LayersGroup(session), new DirectionGroup(session), new ModeGroup(session), new SlabGroup(session),
             new ContrastGroup(session), new SweepGroup(session)});
    addPage("scanner", tr("Scanner"),
            {new BeamGroup(session), new ReconstructionGroup(session), new SweepGroup(session),
             new ArtifactsGroup(session)});
    addPage("measure", tr("Measure"),
            {new MeasuredLayersGroup(session), new SelectionGroup(session), new StatisticsGroup(session)});
    addPage("volume", tr("Volume"), {new DetailsGroup(session), new VolumeGroup(session), new GridGroup(session)});
}

void SidePanel::showPage(const QString& id) {
    if (QWidget* page = findChild<QScrollArea*>(id + "Page")) {
        setCurrentWidget(page);
    }
}

void SidePanel::addPage(const QString& id, const QString& title, const std::vector<QWidget*>& groups) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(12, 0, 12, 4);
    column->setSpacing(4);
    for (QWidget* group : groups) {
        column->addWidget(group);
    }
    column->addStretch();
    alignLabels(*content);

    auto* page = new QScrollArea;
    page->setObjectName(id + "Page");
    page->setWidget(content);
    page->setWidgetResizable(true);
    page->setFrameShape(QFrame::NoFrame);
    page->setFocusPolicy(Qt::NoFocus);
    page->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    addTab(page, title);
}

} // namespace raysum
