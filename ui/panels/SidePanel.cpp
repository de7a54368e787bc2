#include "ui/panels/SidePanel.h"

#include "ui/panels/ContrastSection.h"
#include "ui/panels/Sections.h"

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
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(12, 0, 12, 4);
    column->setSpacing(4);
    column->addWidget(new DirectionSection(session));
    column->addWidget(new ModeSection(session));
    column->addWidget(new SlabSection(session));
    column->addWidget(new ContrastSection(session));
    column->addWidget(new SweepSection(session));
    column->addWidget(new VolumeSection(session));
    column->addStretch();

    alignLabels(*content);
    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 40);
}

} // namespace raysum
