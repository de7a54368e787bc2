#include "ui/panels/Controls.h"

#include <QHBoxLayout>

namespace raysum {
namespace {

class StateButton : public QToolButton {
protected:
    void nextCheckState() override {}
};

} // namespace

void observe(Session& session, QWidget* owner, const std::function<void()>& show) {
    const auto update = [&session, owner, show] {
        owner->setEnabled(session.hasVolume());
        if (session.hasVolume()) {
            show();
        }
    };
    QObject::connect(&session, &Session::changed, owner, update);
    update();
}

void applyNaming(QWidget& widget, const Naming& naming) {
    widget.setObjectName(naming.id);
    widget.setAccessibleName(naming.name);
    widget.setToolTip(naming.tip);
}

NumberBox::NumberBox(const Naming& naming, int decimals, const QString& suffix, std::function<void(double)> edited) {
    applyNaming(*this, naming);
    setDecimals(decimals);
    setSuffix(suffix);
    setKeyboardTracking(false);
    setAccelerated(true);
    setCorrectionMode(CorrectToNearestValue);
    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(this, &QDoubleSpinBox::valueChanged, this, std::move(edited));
}

void NumberBox::showValue(double value, const Interval& limits) {
    const QSignalBlocker blocker(this);
    const Interval wide{std::min(limits.low, value), std::max(limits.high, value)};
    if (textFromValue(minimum()) != textFromValue(wide.low) || textFromValue(maximum()) != textFromValue(wide.high)) {
        setRange(wide.low, wide.high);
    }
    if (textFromValue(value) != textFromValue(this->value())) {
        setValue(value);
    }
}

QSize NumberBox::sizeHint() const {
    // Qt's own hint makes room for the widest number allowed.
    return {fontMetrics().horizontalAdvance("0000.00") + 28, QDoubleSpinBox::sizeHint().height()};
}

QComboBox* makeChoice(const Naming& naming, const QStringList& items, std::function<void(int)> chosen) {
    auto* box = new QComboBox;
    applyNaming(*box, naming);
    box->addItems(items);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(4);
    box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QObject::connect(box, &QComboBox::activated, box, std::move(chosen));
    return box;
}

QCheckBox* makeCheckBox(const Naming& naming, std::function<void(bool)> clicked) {
    auto* box = new QCheckBox(naming.name);
    applyNaming(*box, naming);
    QObject::connect(box, &QCheckBox::clicked, box, std::move(clicked));
    return box;
}

QToolButton* makeStateButton(const Naming& naming, const QString& text, std::function<void()> clicked) {
    auto* button = new StateButton;
    applyNaming(*button, naming);
    button->setText(text);
    button->setCheckable(true);
    button->setProperty("segment", true);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(button, &QToolButton::clicked, button, std::move(clicked));
    return button;
}

QLabel* makePlainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QHBoxLayout* rowOf(const std::vector<QWidget*>& widgets) {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (QWidget* widget : widgets) {
        row->addWidget(widget);
    }
    return row;
}

Section::Section(const QString& title) : m_form(new QFormLayout(this)) {
    m_form->setContentsMargins({});
    m_form->setVerticalSpacing(5);
    m_form->setHorizontalSpacing(8);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    QLabel* heading = makePlainLabel(title);
    heading->setProperty("heading", true);
    m_form->addRow(heading);
}

} // namespace raysum
