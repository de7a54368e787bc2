#include "ui/panels/SidePanel.h"

#include "ui/panels/Sections.h"

#include <QVBoxLayout>

namespace raysum {

SidePanel::SidePanel(Session& session) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(12, 8, 12, 8);
    column->setSpacing(12);
    column->addWidget(new DirectionSection(session));
    column->addWidget(new ModeSection(session));
    column->addWidget(new SweepSection(session));
    column->addStretch();

    setWidget(content);
    setWidgetResizable(true);
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFixedWidth(fontMetrics().horizontalAdvance('0') * 38);
}

} // namespace raysum
