#include "ui/widgets/Controls.h"

#include "core/NumberText.h"
#include "io/support/DirectionCosines.h"
#include "ui/display/Formatting.h"

#include <QHBoxLayout>
#include <QLineEdit>
#include <QRegularExpression>
#include <QTimer>
#include <QToolTip>
#include <QWheelEvent>

namespace raysum {
namespace {

class Choice : public QComboBox {
protected:
    void wheelEvent(QWheelEvent* event) override { event->ignore(); }
};

class StateButton : public QToolButton {
protected:
    void nextCheckState() override {}
};

std::optional<double> parseGroupedNumber(QString text) {
    static const QRegularExpression grouped(R"(^[+-]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?$)");
    if (grouped.match(text).hasMatch()) {
        text.remove(',');
    }
    return parseFiniteNumber(text.toStdString());
}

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

void applyLabels(QWidget& widget, const WidgetLabels& labels) {
    widget.setObjectName(labels.id);
    widget.setAccessibleName(labels.name);
    widget.setToolTip(labels.tip);
}

NumberBox::NumberBox(const WidgetLabels& labels, int decimals, const QString& suffix,
                     std::function<void(double)> edited) {
    applyLabels(*this, labels);
    setLocale(QLocale::c());
    setDecimals(decimals);
    setSuffix(suffix);
    if (decimals == significant) {
        setStepType(AdaptiveDecimalStepType);
    }
    setKeyboardTracking(false);
    setAccelerated(true);

    setFocusPolicy(Qt::StrongFocus);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(this, &QDoubleSpinBox::valueChanged, this, std::move(edited));
    connect(this, &QDoubleSpinBox::editingFinished, this, [this] { lineEdit()->setModified(false); });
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

QString NumberBox::textFromValue(double value) const {
    if (decimals() != significant) {
        return QDoubleSpinBox::textFromValue(value);
    }
    return QString::number(value, 'g', std::abs(value) < 1e6 ? 6 : 9);
}

std::optional<double> NumberBox::parse(QString text) const {
    text = text.remove(suffix().trimmed()).trimmed().replace(u'−', '-');
    static const QRegularExpression lastWord(R"(\p{L}+$)");
    const QString unit = m_unitMm ? lastWord.match(text).captured() : QString();
    const std::optional<double> number = parseGroupedNumber(text.chopped(unit.size()).trimmed());
    if (!number || unit.isEmpty()) {
        return number;
    }
    const std::optional<double> typedUnitMm = millimetresPer(unit);
    return typedUnitMm ? std::optional(inUnit(*number * *typedUnitMm, unitMm())) : std::nullopt;
}

double NumberBox::valueFromText(const QString& text) const {
    // Unchanged text keeps the digits that it does not show.
    const std::optional<double> typed = parse(text);
    return typed && typed != parse(textFromValue(value())) ? std::clamp(*typed, minimum(), maximum()) : value();
}

QValidator::State NumberBox::validate(QString& text, int& /*position*/) const {
    return parse(text) || text == specialValueText() ? QValidator::Acceptable : QValidator::Intermediate;
}

void NumberBox::fixup(QString& text) const {
    // Qt's own would drop the comma, and so read 0,5 as 5.
    if (text.contains(',')) {
        // Later, since the change of focus that ends the typing would hide the tip.
        QTimer::singleShot(0, this, [this] {
            QToolTip::showText(mapToGlobal(QPoint(0, height() / 2)),
                               tr("Not changed. Write decimals with a point, as in 0.5. A comma groups thousands."));
        });
    }
}

bool NumberBox::event(QEvent* event) {
    // With no typing to take back, Undo and Redo are the window's.
    if (event->type() == QEvent::ShortcutOverride && !lineEdit()->isModified()) {
        if (const auto* key = static_cast<QKeyEvent*>(event);
            key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) {
            return false;
        }
    }
    return QDoubleSpinBox::event(event);
}

void NumberBox::focusInEvent(QFocusEvent* event) {
    m_reachedByMouse = event->reason() == Qt::MouseFocusReason;
    QDoubleSpinBox::focusInEvent(event);
}

void NumberBox::keyPressEvent(QKeyEvent* event) {
    const bool wasEdited = lineEdit()->isModified();
    QDoubleSpinBox::keyPressEvent(event);
    if (wasEdited && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        event->accept(); // It ends the typing, not the dialog.
    }
    // The keys go back to the views, but someone who tabs through the controls keeps their place.
    if (m_reachedByMouse && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        window()->setFocus(); // With none, Qt would pick a control when the window is next activated.
    }
}

void NumberBox::wheelEvent(QWheelEvent* event) {
    // Scrolling the panel must not change the numbers that pass under the cursor.
    if (hasFocus()) {
        QDoubleSpinBox::wheelEvent(event);
    } else {
        event->ignore();
    }
}

QSize NumberBox::sizeHint() const {
    // Qt's own hint makes room for the widest number allowed.
    return {fontMetrics().horizontalAdvance("0000.00") + 28, QDoubleSpinBox::sizeHint().height()};
}

QComboBox* makeChoice(const WidgetLabels& labels, const QStringList& items, std::function<void(int)> chosen) {
    // The mouse gives no control the focus, so that Space and the arrows go on working the views.
    auto* box = new Choice;
    box->setFocusPolicy(Qt::TabFocus);
    applyLabels(*box, labels);
    box->addItems(items);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(4);
    box->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    QObject::connect(box, &QComboBox::activated, box, std::move(chosen));
    return box;
}

QCheckBox* makeCheckBox(const WidgetLabels& labels, std::function<void(bool)> clicked) {
    auto* box = new QCheckBox(labels.name);
    box->setFocusPolicy(Qt::TabFocus);
    applyLabels(*box, labels);
    QObject::connect(box, &QCheckBox::clicked, box, std::move(clicked));
    return box;
}

QToolButton* makeStateButton(const WidgetLabels& labels, const QString& text, std::function<void()> clicked) {
    auto* button = new StateButton;
    applyLabels(*button, labels);
    button->setText(text);
    button->setCheckable(true);
    button->setProperty("segment", true);
    button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    button->setMinimumWidth(button->fontMetrics().horizontalAdvance(text) + 6);
    QObject::connect(button, &QToolButton::clicked, button, std::move(clicked));
    return button;
}

QLabel* makePlainLabel(const QString& text) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel* makeHint(const char* id, const QString& text) {
    QLabel* label = makePlainLabel(text);
    label->setObjectName(id);
    label->setProperty("quiet", true);
    label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return label;
}

QDialogButtonBox* makeOpenButtons(QDialog& dialog) {
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return buttons;
}

QHBoxLayout* rowOf(const std::vector<QWidget*>& widgets) {
    auto* row = new QHBoxLayout;
    row->setSpacing(4);
    for (QWidget* widget : widgets) {
        row->addWidget(widget);
    }
    return row;
}

PanelGroup::PanelGroup(const QString& title) : m_form(new QFormLayout(this)) {
    m_form->setContentsMargins({});
    m_form->setVerticalSpacing(4);
    m_form->setHorizontalSpacing(8);
    m_form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    if (!title.isEmpty()) {
        QLabel* heading = makePlainLabel(title);
        heading->setProperty("heading", true);
        m_form->setContentsMargins(0, 7, 0, 0);
        m_form->addRow(heading);
    }
}

} // namespace raysum
