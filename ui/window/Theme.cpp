#include "ui/window/Theme.h"

#include "ui/display/AnnotationColors.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPainterStateGuard>
#include <QPalette>
#include <QProxyStyle>
#include <QStyleOption>
#include <QSvgRenderer>

namespace raysum {
namespace {

QByteArray readResource(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class ThemedIconEngine : public QIconEngine {
public:
    explicit ThemedIconEngine(QByteArray svg) : m_svg(std::move(svg)) {}

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
        const QByteArray color = QApplication::palette().color(group, QPalette::ButtonText).name().toLatin1();
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", color)).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

    [[nodiscard]] QIconEngine* clone() const override { return new ThemedIconEngine(m_svg); }

private:
    QByteArray m_svg;
};

/// Fusion, but a click on a slider's groove moves the handle there, and check boxes and the file dialog's buttons can
/// be seen in the dark.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* returnData) const override {
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons) {
            return 0;
        }
        return hint == SH_Slider_AbsoluteSetButtons ? static_cast<int>(Qt::LeftButton)
                                                    : QProxyStyle::styleHint(hint, option, widget, returnData);
    }

    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override {
        for (const auto& [each, name] : {std::pair(SP_ArrowBack, "back"),
                                         {SP_ArrowForward, "forward"},
                                         {SP_FileDialogToParent, "up"},
                                         {SP_FileDialogNewFolder, "new-folder"},
                                         {SP_FileDialogListView, "list"},
                                         {SP_FileDialogDetailedView, "details"}}) {
            if (icon == each) {
                return themedIcon(name);
            }
        }
        return QProxyStyle::standardIcon(icon, option, widget);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox && !option->state.testFlag(State_HasFocus)) {
            const QPainterStateGuard guard(painter);
            painter->setPen(faded(option->palette.color(QPalette::PlaceholderText), 0.7F));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        }
    }
};

QPalette paletteOf(Theme theme) {
    const bool dark = theme == Theme::Dark;
    const AnnotationColors colors = annotationColorsOf(theme);
    QPalette palette(QColor(dark ? 0x303740 : 0xfafbfc), QColor(dark ? 0x1d2228 : 0xe9ecf0));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, colors.text);
        palette.setColor(QPalette::Disabled, role, QColor(dark ? 0x66707c : 0x9aa3ae));
    }
    palette.setColor(QPalette::Base, QColor(dark ? 0x12161b : 0xffffff));
    palette.setColor(QPalette::AlternateBase, palette.color(QPalette::Window));
    palette.setColor(QPalette::ToolTipBase, palette.color(QPalette::Button));
    palette.setColor(QPalette::Mid, QColor(dark ? 0x3c444f : 0xc3cad3));
    palette.setColor(QPalette::PlaceholderText, colors.faint);
    palette.setColor(QPalette::Highlight, QColor(0x2f74d0));
    palette.setColor(QPalette::Accent, QColor(0x2f74d0));
    palette.setColor(QPalette::Link, QColor(dark ? 0x6fb1ff : 0x1a5fb4));
    palette.setColor(QPalette::HighlightedText, Qt::white);
    return palette;
}

} // namespace

void applyTheme(Theme theme) {
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle(new Style);
    }
    QApplication::setPalette(paletteOf(theme));
    const AnnotationColors colors = annotationColorsOf(theme);
    qApp->setStyleSheet(QString::fromUtf8(readResource(":/style.qss"))
                            .replace("@faint", colors.faint.name())
                            .replace("@ray", colors.ray.name())
                            .replace("@slice", colors.slice.name()));
}

QIcon themedIcon(const QString& name) {
    return QIcon(new ThemedIconEngine(readResource(QString(":/icons/%1.svg").arg(name))));
}

} // namespace raysum
