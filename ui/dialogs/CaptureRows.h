#pragma once

// The groups of rows in the dialog for screenshots and movies. Each adds itself to a form, shows its part of the
// settings, reads it back, and calls `changed` after an edit.

#include "ui/widgets/Controls.h"

#include <array>
#include <functional>

namespace raysum {

/// Pixels, or a size on paper with its resolution and the size of its text.
class SizeRows {
public:
    SizeRows(QFormLayout& form, bool isMovie, std::function<QSize()> screenSize, const std::function<void()>& changed);
    Q_DISABLE_COPY_MOVE(SizeRows)
    ~SizeRows() = default;

    /// With no size in them, that on the screen.
    void show(const CaptureSettings& capture);
    void read(CaptureSettings& capture) const;

    /// For another view, or a sheet of it. A size on paper stays.
    void resetPixels(bool isSheet);

private:
    void convertToChosenUnit();
    /// A height of 0 is fitted.
    void showSides(FigureLength::Unit unit, QSizeF sides);

    QFormLayout& m_form;
    bool m_isMovie;
    std::function<QSize()> m_screenSize;
    NumberBox* m_width;
    NumberBox* m_height;
    QComboBox* m_unit;
    NumberBox* m_dpi;
    NumberBox* m_fontPoints;
    QHBoxLayout* m_factors = nullptr;
    FigureLength::Unit m_shownUnit = FigureLength::Unit::Pixels;
};

/// The background, and a switch for each annotation.
class AnnotationRows {
public:
    AnnotationRows(QFormLayout& form, bool isMovie, const std::function<void()>& changed);

    void show(const CaptureSettings& capture);
    /// The settings must have their view.
    void read(CaptureSettings& capture) const;
    void turnOff(Annotation annotation);

private:
    [[nodiscard]] QCheckBox& switchOf(Annotation annotation) const;

    QComboBox* m_background;
    std::array<QCheckBox*, annotationKinds.size()> m_switches{};
    QCheckBox* m_overImage;
};

/// What a sheet runs over, and its panels.
class SheetRows {
public:
    /// `stepCount` is that of the view in the dialog. `chosen` follows a choice of another kind of sheet, or of none.
    SheetRows(QFormLayout& form, bool hasTime, std::function<std::int64_t(MovieAxis)> stepCount,
              const std::function<void()>& chosen, const std::function<void()>& changed);
    Q_DISABLE_COPY_MOVE(SheetRows)
    ~SheetRows() = default;

    void show(const CaptureSettings& capture);
    void read(CaptureSettings& capture) const;

    /// The window and the 3D view have no sheet.
    void followView(ViewName view);
    [[nodiscard]] bool isOn() const { return m_over->isEnabled() && m_over->currentIndex() > 0; }

private:
    [[nodiscard]] MovieAxis over() const { return static_cast<MovieAxis>(m_over->currentData().toInt()); }
    void showRows();

    QFormLayout& m_form;
    std::function<std::int64_t(MovieAxis)> m_stepCount;
    QComboBox* m_over;
    NumberBox* m_count;
    NumberBox* m_columns;
    NumberBox* m_first;
    NumberBox* m_last;
    QHBoxLayout* m_panels;
    QHBoxLayout* m_range;
};

/// Adds the angles, the slices and perhaps time, each with its MovieAxis as data.
void addMovieAxes(QComboBox& box, bool hasTime);

} // namespace raysum
