#include "ui/dialogs/CaptureRows.h"
#include "ui/figures/Sheet.h"

#include <QGridLayout>
#include <QHBoxLayout>

#include <algorithm>
#include <utility>

namespace raysum {
namespace {

using SideUnit = FigureLength::Unit;

constexpr double journalColumnCm = 8.5;

NumberBox* makeCaptureNumber(const WidgetLabels& labels, int decimals, const QString& suffix,
                             const std::function<void()>& changed) {
    return new NumberBox(labels, decimals, suffix, [changed](double) { changed(); });
}

double inSideUnit(const FigureLength& length, SideUnit unit, int dpi) {
    return length.unit == unit ? length.value : length.pixelsAt(dpi) / FigureLength{1, unit}.pixelsAt(dpi);
}

} // namespace

void addMovieAxes(QComboBox& box, bool hasTime) {
    box.addItem(QObject::tr("Angles"), static_cast<int>(MovieAxis::Angle));
    if (hasTime) {
        box.addItem(QObject::tr("Time"), static_cast<int>(MovieAxis::Time));
    }
    box.addItem(QObject::tr("Slices"), static_cast<int>(MovieAxis::Slice));
}

SizeRows::SizeRows(QFormLayout& form, bool isMovie, std::function<QSize()> screenSize,
                   const std::function<void()>& changed)
    : m_form(form), m_isMovie(isMovie), m_screenSize(std::move(screenSize)),
      m_width(makeCaptureNumber({"captureWidth", QObject::tr("Width")}, 0, {}, changed)),
      m_height(makeCaptureNumber({"captureHeight", QObject::tr("Height")}, 0, {}, changed)),
      m_unit(makeChoice({"captureUnit", QObject::tr("Unit of the size")},
                        {QObject::tr("pixels"), QObject::tr("cm"), QObject::tr("inches")},
                        [this, changed](int) {
                            convertToChosenUnit();
                            changed();
                        })),
      m_dpi(makeCaptureNumber({"captureDpi", QObject::tr("Resolution")}, 0, " dpi", changed)),
      m_fontPoints(makeCaptureNumber({"captureFontSize", QObject::tr("Size of the text")}, 1, " pt", changed)) {
    std::vector<QWidget*> factors;
    for (const int factor : {1, 2, 3, 4}) {
        const QString name = QObject::tr("%1 times the size on the screen").arg(factor);
        factors.push_back(
            makeStateButton({"captureFactor", name, name}, QString("%1×").arg(factor), [this, factor, changed] {
                showSides(SideUnit::Pixels,
                          (m_screenSize() * factor).boundedTo({PixelSize::longestSide, PixelSize::longestSide}));
                changed();
            }));
    }
    m_factors = rowOf(factors);
    m_unit->setMinimumContentsLength(6);
    form.addRow(QObject::tr("Size"), rowOf({m_width, makePlainLabel("×"), m_height, m_unit}));
    form.addRow(QObject::tr("Screen size"), m_factors);
    form.addRow(QObject::tr("Resolution"), m_dpi);
    form.addRow(QObject::tr("Text"), m_fontPoints);
    m_unit->setEnabled(!isMovie);
    if (!isMovie) {
        m_height->setSpecialValueText(QObject::tr("Auto"));
        m_height->setToolTip(QObject::tr("0 fits the height to the image"));
    }
}

void SizeRows::showSides(SideUnit unit, QSizeF sides) {
    const bool inPixels = unit == SideUnit::Pixels;
    const double most = inPixels ? PixelSize::longestSide : 500;
    m_shownUnit = unit;
    m_unit->setCurrentIndex(static_cast<int>(unit));
    for (NumberBox* box : {m_width, m_height}) {
        box->setDecimals(inPixels ? 0 : 2);
        box->setSingleStep(inPixels ? 1 : 0.5);
    }
    m_width->showValue(sides.width(), {inPixels ? 1 : 0.1, most});
    m_height->showValue(sides.height(), {m_isMovie ? 1.0 : 0.0, most});
    m_form.setRowVisible(m_factors, inPixels);
    m_form.setRowVisible(m_dpi, !inPixels);
    m_form.setRowVisible(m_fontPoints, !inPixels);
}

void SizeRows::convertToChosenUnit() {
    const auto unit = static_cast<SideUnit>(m_unit->currentIndex());
    const auto converted = [&](double value, SideUnit from) {
        return inSideUnit({value, from}, unit, qRound(m_dpi->value()));
    };
    if (m_shownUnit == SideUnit::Pixels && unit != SideUnit::Pixels) {
        showSides(unit, {converted(journalColumnCm, SideUnit::Centimeters), 0});
    } else {
        showSides(unit, {converted(m_width->value(), m_shownUnit), converted(m_height->value(), m_shownUnit)});
    }
}

void SizeRows::resetPixels(bool isSheet) {
    if (m_shownUnit == SideUnit::Pixels) {
        showSides(SideUnit::Pixels, isSheet ? QSizeF(defaultSheetSize.width, 0) : QSizeF(m_screenSize()));
    }
}

void SizeRows::show(const CaptureSettings& capture) {
    const FigureSettings& figure = capture.figure;
    const int dpi = figure.dpi.value_or(FigureSettings::printDpi);
    m_dpi->showValue(dpi, {FigureSettings::leastDpi, FigureSettings::mostDpi});
    m_fontPoints->showValue(figure.fontPoints.value_or(FigureSettings::defaultFontPoints), FigureSettings::fontLimits);
    if (const std::optional<FigureLength>& width = figure.width) {
        showSides(width->unit, {width->value, inSideUnit(figure.height.value_or(FigureLength()), width->unit, dpi)});
    } else {
        showSides(SideUnit::Pixels, capture.size ? QSize(capture.size->width, capture.size->height) : m_screenSize());
    }
}

void SizeRows::read(CaptureSettings& capture) const {
    FigureSettings& figure = capture.figure;
    if (m_shownUnit == SideUnit::Pixels && m_height->value() > 0) {
        capture.size = PixelSize{qRound(m_width->value()), qRound(m_height->value())};
        return;
    }
    figure.width = FigureLength{m_width->value(), m_shownUnit};
    if (m_height->value() > 0) {
        figure.height = FigureLength{m_height->value(), m_shownUnit};
    }
    if (m_shownUnit != SideUnit::Pixels) {
        figure.dpi = qRound(m_dpi->value());
        figure.fontPoints = m_fontPoints->value();
    }
}

AnnotationRows::AnnotationRows(QFormLayout& form, bool isMovie, const std::function<void()>& changed)
    : m_background(makeChoice({"captureBackground", QObject::tr("Background")},
                              {QObject::tr("As in the window"), QObject::tr("White"), QObject::tr("Black")},
                              [changed](int) { changed(); })),
      m_overImage(makeCheckBox({"captureOverImage", QObject::tr("Over the image"),
                                QObject::tr("The image fills the figure, with no margins")},
                               [changed](bool) { changed(); })) {
    if (!isMovie) {
        m_background->addItem(QObject::tr("Clear"));
    }
    form.addRow(QObject::tr("Background"), m_background);
    // In the order of annotationKinds.
    const std::array<WidgetLabels, annotationKinds.size()> labels{
        {{"captureScaleBar", QObject::tr("Scale bar")},
         {"captureColorBar", QObject::tr("Colour bar")},
         {"captureOrientation", QObject::tr("Orientation")},
         {"captureTitle", QObject::tr("Title")},
         {"captureMarks", QObject::tr("Marks"), QObject::tr("Rays, the slice, the slab, points and rulers")},
         {"captureRulers", QObject::tr("Rulers"),
          QObject::tr("Rulers, angles and the profile's line, without the other marks")}}};
    auto* grid = new QGridLayout;
    for (int index = 0; index < std::ssize(labels); ++index) {
        m_switches.at(index) = makeCheckBox(labels.at(index), [changed](bool) { changed(); });
        grid->addWidget(m_switches.at(index), index / 2, index % 2);
    }
    QCheckBox* rulers = &switchOf(Annotation::Rulers);
    QObject::connect(&switchOf(Annotation::Marks), &QCheckBox::toggled, rulers, [rulers](bool includesThem) {
        rulers->setDisabled(includesThem);
        rulers->setChecked(includesThem);
    });
    grid->addWidget(m_overImage, 3, 0, 1, 2);
    form.addRow(QObject::tr("Annotations"), grid);
}

void AnnotationRows::show(const CaptureSettings& capture) {
    const FigureSettings& figure = capture.figure;
    m_background->setCurrentIndex(figure.background ? static_cast<int>(*figure.background) + 1 : 0);
    Annotations shown = figure.annotations.value_or(capture.plain ? Annotations() : allAnnotations);
    shown.setFlag(Annotation::Rulers, shown.testAnyFlags({Annotation::Marks, Annotation::Rulers}));
    for (std::size_t index = 0; index < m_switches.size(); ++index) {
        m_switches.at(index)->setChecked(shown.testFlag(annotationKinds.at(index)));
    }
    m_overImage->setChecked(capture.plain && shown != Annotations());
}

void AnnotationRows::read(CaptureSettings& capture) const {
    if (m_background->currentIndex() > 0) {
        capture.figure.background = static_cast<FigureBackground>(m_background->currentIndex() - 1);
    }
    Annotations chosen;
    for (std::size_t index = 0; index < m_switches.size(); ++index) {
        chosen.setFlag(annotationKinds.at(index), m_switches.at(index)->isChecked());
    }
    capture.plain = m_overImage->isChecked() || !chosen;
    const bool isAsOnScreen = capture.view == ViewName::Window && !capture.plain && chosen == allAnnotations;
    if (chosen != Annotations() && !isAsOnScreen) {
        capture.figure.annotations = chosen;
    }
}

QCheckBox& AnnotationRows::switchOf(Annotation annotation) const {
    return *m_switches.at(std::ranges::find(annotationKinds, annotation) - annotationKinds.begin());
}

void AnnotationRows::turnOff(Annotation annotation) {
    switchOf(annotation).setChecked(false);
}

SheetRows::SheetRows(QFormLayout& form, bool hasTime, std::function<std::int64_t(MovieAxis)> stepCount,
                     const std::function<void()>& chosen, const std::function<void()>& changed)
    : m_form(form), m_stepCount(std::move(stepCount)),
      m_over(
          makeChoice({"captureSheet", QObject::tr("Sheet"), QObject::tr("Several pictures of one view, side by side")},
                     {QObject::tr("One picture")},
                     [this, chosen](int) {
                         showRows();
                         chosen();
                     })),
      m_count(makeCaptureNumber({"capturePanels", QObject::tr("Panels")}, 0, {}, changed)),
      m_columns(makeCaptureNumber({"captureColumns", QObject::tr("Panels in a row")}, 0, {}, changed)),
      m_first(makeCaptureNumber({"captureFirst", QObject::tr("The first panel's step")}, 0, {}, changed)),
      m_last(makeCaptureNumber({"captureLast", QObject::tr("The last panel's step")}, 0, {}, changed)),
      m_panels(rowOf({m_count, makePlainLabel(QObject::tr("in rows of")), m_columns})),
      m_range(rowOf({m_first, makePlainLabel(QObject::tr("to")), m_last})) {
    addMovieAxes(*m_over, hasTime);
    m_columns->setSpecialValueText(QObject::tr("All"));
    form.addRow(QObject::tr("Sheet"), m_over);
    form.addRow(QObject::tr("Panels"), m_panels);
    form.addRow(QObject::tr("From"), m_range);
}

void SheetRows::showRows() {
    m_form.setRowVisible(m_panels, isOn());
    m_form.setRowVisible(m_range, isOn() && over() != MovieAxis::Angle);
    if (isOn()) {
        const auto count = static_cast<double>(m_stepCount(over()));
        m_first->showValue(0, {0, count - 1});
        m_last->showValue(count - 1, {0, count - 1});
        m_count->showValue(std::max(2.0, std::min(m_count->value(), count)), {2, SheetSettings::mostPanels});
    }
}

void SheetRows::followView(ViewName view) {
    m_over->setEnabled(view != ViewName::Window && view != ViewName::Volume);
    if (!m_over->isEnabled()) {
        m_over->setCurrentIndex(0);
    }
    showRows();
}

void SheetRows::show(const CaptureSettings& capture) {
    const SheetSettings& sheet = capture.figure.sheet;
    m_over->setCurrentIndex(sheet.count ? std::max(0, m_over->findData(static_cast<int>(capture.over))) : 0);
    m_count->showValue(sheet.count.value_or(4), {2, SheetSettings::mostPanels});
    m_columns->showValue(sheet.columns.value_or(0), {0, SheetSettings::mostPanels});
    followView(capture.view);
}

void SheetRows::read(CaptureSettings& capture) const {
    if (!isOn()) {
        return;
    }
    SheetSettings& sheet = capture.figure.sheet;
    capture.over = over();
    sheet.count = qRound(m_count->value());
    if (m_columns->value() > 0) {
        sheet.columns = qRound(m_columns->value());
    }
    if (m_first->value() > 0 || m_last->value() < m_last->maximum()) {
        const auto [first, last] = std::minmax({qRound(m_first->value()), qRound(m_last->value())});
        sheet.range = IndexRange{first, last + 1};
    }
}

} // namespace raysum
