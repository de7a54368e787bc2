#include "ui/panels/SidePanel.h"

#include "ui/panels/groups/ContrastGroup.h"
#include "ui/panels/groups/Groups.h"
#include "ui/panels/layers/LayersGroup.h"
#include "ui/panels/measure/SelectionGroup.h"
#include "ui/panels/measure/StatisticsGroup.h"
#include "ui/panels/scan/ScanGroups.h"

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

QScrollArea* makePage(const QString& id, const QString& title, const std::vector<QWidget*>& groups) {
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
    page->setWindowTitle(title);
    return page;
}

} // namespace

SidePanel::SidePanel(Session& session) : m_session(session), m_contrast(new ContrastGroup(session)) {
    setDocumentMode(true);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 40);
    applyLabels(*tabBar(), {"pages", tr("Pages of controls")});
    tabBar()->setDrawBase(false);
    tabBar()->setExpanding(true);

    m_volumePages = {
        makePage("view", tr("View"),
                 {new LayersGroup(session), new DirectionGroup(session), new ModeGroup(session), new SlabGroup(session),
                  m_contrast, new SweepGroup(session)}),
        makePage("scanner", tr("Scanner"),
                 {new BeamGroup(session), new ReconstructionGroup(session), new SweepGroup(session),
                  new ArtifactsGroup(session)}),
        makePage("measure", tr("Measure"),
                 {new MeasuredLayersGroup(session), new SelectionGroup(session), new StatisticsGroup(session)}),
        makePage("volume", tr("Volume"),
                 {new DetailsGroup(session), new VolumeGroup(session), new GridGroup(session)})};
    for (QScrollArea* page : m_volumePages) {
        addTab(page, page->windowTitle());
    }
    connect(&session, &Session::volumeChanged, this, &SidePanel::followSource);
    followSource();
}

void SidePanel::showPage(const QString& id) {
    if (QWidget* page = findChild<QScrollArea*>(id + "Page")) {
        m_lastVolumePage = page;
        if (indexOf(page) >= 0) {
            setCurrentWidget(page);
        }
    }
}

void SidePanel::followSource() {
    const bool showsScan = m_session.showsScan();
    if (showsScan == (m_scanPage != nullptr && currentWidget() == m_scanPage)) {
        return;
    }
    if (m_scanPage == nullptr) {
        m_scanPage = makePage("scan", tr("Scan"),
                              {new ScanDataGroup(m_session), new ScanAxisGroup(m_session), new ScanBeamGroup(m_session),
                               new ScanMethodGroup(m_session)});
    }
    constexpr int groupsAboveContrast = 4;
    QWidget& content = *(showsScan ? m_scanPage : m_volumePages.front())->widget();
    static_cast<QVBoxLayout*>(content.layout())->insertWidget(groupsAboveContrast, m_contrast);
    alignLabels(content);

    // The new page becomes the current one first, since a page that measures starts to when it is shown.
    if (showsScan) {
        m_lastVolumePage = m_volumePages.front();
        setCurrentIndex(addTab(m_scanPage, m_scanPage->windowTitle()));
        while (count() > 1) {
            removeTab(0);
        }
        return;
    }
    for (QScrollArea* page : m_volumePages) {
        addTab(page, page->windowTitle());
    }
    setCurrentWidget(m_lastVolumePage);
    removeTab(0);
}

} // namespace raysum
