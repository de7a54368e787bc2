#include "ui/panels/SidePanel.h"

#include "ui/sections/ContrastSection.h"
#include "ui/sections/Sections.h"
#include "ui/sections/measure/SelectionSection.h"
#include "ui/sections/measure/StatisticsSection.h"

#include <QScrollArea>
#include <QTabBar>
#include <QVBoxLayout>

namespace raysum {

namespace {

/// Gives the forms of all sections one column of labels.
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
    applyNaming(*tabBar(), {"pages", tr("Pages of controls")});
    tabBar()->setDrawBase(false);
    tabBar()->setExpanding(true);
    addPage("view", tr("View"),
            {new DirectionSection(session), new ModeSection(session), new SlabSection(session),
             new ContrastSection(session), new SweepSection(session)});
    addPage("scanner", tr("Scanner"),
            {new BeamSection(session), new ReconstructionSection(session), new SweepSection(session),
             new FaultsSection(session)});
    addPage("measure", tr("Measure"), {new SelectionSection(session), new StatisticsSection(session)});
    addPage("volume", tr("Volume"),
            {new DetailsSection(session), new VolumeSection(session), new GridSection(session)});
}

void SidePanel::showPage(const QString& id) {
    if (QWidget* page = findChild<QScrollArea*>(id + "Page")) {
        setCurrentWidget(page);
    }
}

void SidePanel::addPage(const QString& id, const QString& title, const std::vector<QWidget*>& sections) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(12, 0, 12, 4);
    column->setSpacing(4);
    for (QWidget* section : sections) {
        column->addWidget(section);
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
