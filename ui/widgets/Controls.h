#pragma once

#include "ui/model/Session.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLabel>
#include <QToolButton>

namespace raysum {

/// Runs `show` whenever the session changes while it has a volume. It should only set widgets; controls made by the
/// functions below do not report that as the user's doing.
void observe(Session& session, QWidget* owner, const std::function<void()>& show);

/// Sets the object name that tests find a widget by, the name that a screen reader speaks, and the tooltip.
struct WidgetLabels {
    const char* id;
    QString name;
    QString tip;
};

void applyLabels(QWidget& widget, const WidgetLabels& labels);

/// Reports a number when typing ends, or at each step. In every locale it writes and reads numbers as the rest of the
/// window prints them: a point comes before decimals, and a comma can only group thousands.
class NumberBox : public QDoubleSpinBox {
public:
    /// For `decimals`: six significant digits, at any magnitude.
    static constexpr int significant = 30;

    NumberBox(const WidgetLabels& labels, int decimals, const QString& suffix, std::function<void(double)> edited);

    /// Leaves the text alone if nothing changed, since the user may be typing.
    void showValue(double value, const Interval& limits);

    /// Makes it a length in units of that many mm. A number that is typed with a unit, as in "5 um", is then converted.
    void setUnitMm(double unitMm) { m_unitMm = unitMm; }
    [[nodiscard]] double unitMm() const { return m_unitMm.value_or(1); }

    [[nodiscard]] QString textFromValue(double value) const override;
    [[nodiscard]] double valueFromText(const QString& text) const override;
    [[nodiscard]] QValidator::State validate(QString& text, int& position) const override;
    void fixup(QString& text) const override;
    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override { return {40, sizeHint().height()}; }

protected:
    bool event(QEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    [[nodiscard]] std::optional<double> parse(QString text) const;

    std::optional<double> m_unitMm;
    bool m_reachedByMouse = false;
};

QComboBox* makeChoice(const WidgetLabels& labels, const QStringList& items, std::function<void(int)> chosen);
QCheckBox* makeCheckBox(const WidgetLabels& labels, std::function<void(bool)> clicked);

/// A button that shows a state, which only setChecked() changes.
QToolButton* makeStateButton(const WidgetLabels& labels, const QString& text, std::function<void()> clicked);

/// A label that never reads its text as markup, as text from a file may look like.
QLabel* makePlainLabel(const QString& text = {});

/// A quiet line that says why the controls near it have no effect.
QLabel* makeHint(const char* id, const QString& text);

/// Open and Cancel, which end the dialog.
QDialogButtonBox* makeOpenButtons(QDialog& dialog);

QHBoxLayout* rowOf(const std::vector<QWidget*>& widgets);

/// A titled group of controls in the side panel.
class PanelGroup : public QWidget {
public:
    /// Without a title it continues the group above it.
    explicit PanelGroup(const QString& title = {});

protected:
    [[nodiscard]] QFormLayout& form() const { return *m_form; }

    /// `part` is a widget or a layout of the row. Lays nothing out again if the row is as wanted.
    void showRow(auto* part, bool visible) const {
        if (m_form->isRowVisible(part) != visible) {
            m_form->setRowVisible(part, visible);
        }
    }

private:
    QFormLayout* m_form;
};

} // namespace raysum
