#pragma once

#include "operations/settings/OptionList.h"

#include <QFlags>

#include <array>
#include <cstdint>
#include <optional>

namespace raysum {

/// The marks include the rulers.
enum class Annotation : std::uint8_t {
    ScaleBar = 1,
    ColorBar = 2,
    Orientation = 4,
    Title = 8,
    Marks = 16,
    Rulers = 32
};
using Annotations = QFlags<Annotation>;

inline constexpr std::array annotationKinds{Annotation::ScaleBar, Annotation::ColorBar, Annotation::Orientation,
                                            Annotation::Title,    Annotation::Marks,    Annotation::Rulers};
inline constexpr Annotations allAnnotations{Annotation::ScaleBar, Annotation::ColorBar, Annotation::Orientation,
                                            Annotation::Title,    Annotation::Marks,    Annotation::Rulers};

enum class FigureBackground : std::uint8_t { White, Black, Clear };

/// A side of a figure.
struct FigureLength {
    enum class Unit : std::uint8_t { Pixels, Centimeters, Inches };

    double value = 0;
    Unit unit = Unit::Pixels;

    /// Not rounded.
    [[nodiscard]] double pixelsAt(int dpi) const;
};

/// Several steps of one view, side by side.
struct SheetSettings {
    std::optional<int> count;        ///< There is no sheet without one.
    std::optional<int> columns;      ///< One row without it.
    std::optional<IndexRange> range; ///< Of the steps that a movie would have.

    static constexpr int mostPanels = 64;
};

/// How a screenshot is made up for a page or a slide. With nothing set it looks as on the screen.
struct FigureSettings {
    std::optional<Annotations> annotations;
    std::optional<FigureBackground> background;
    std::optional<FigureLength> width;
    std::optional<FigureLength> height; ///< Fitted to the image without one.
    std::optional<int> dpi;
    std::optional<double> fontPoints;
    SheetSettings sheet;

    static constexpr int screenDpi = 96;
    static constexpr int printDpi = 300;
    static constexpr int leastDpi = 10;
    static constexpr int mostDpi = 9600;
    static constexpr double defaultFontPoints = 8;
    static constexpr Interval fontLimits{2, 100};

    /// The given one, or that of print for a width in cm or inches. None where only pixels count.
    [[nodiscard]] std::optional<int> resolvedDpi() const;
};

/// What `screenshot` writes: those of pictures, ".pdf" and ".svg".
std::vector<std::string> figureFileExtensions();

void addOptions(OptionList& list, FigureSettings& figure);

} // namespace raysum
