#include "operations/settings/FigureSettings.h"

#include "core/Format.h"
#include "core/NumberText.h"
#include "io/media/RasterWriter.h"

#include <QStringList>

namespace raysum {
namespace {

OptionParser<Annotations> annotationsParser() {
    // In the order of annotationKinds.
    const std::vector<std::string> names{"scale-bar", "color-bar", "orientation", "title", "marks", "rulers"};
    const OptionParser<std::int64_t> kind = parser::wordIndex(names);
    const auto parse = [kind](std::string_view text) -> std::optional<Annotations> {
        if (text == "all" || text == "none") {
            return text == "all" ? allAnnotations : Annotations();
        }
        Annotations annotations;
        for (const QString& word : QString::fromUtf8(text).split(',')) {
            const std::optional<std::int64_t> index = kind.parse(word.trimmed().toStdString());
            if (!index) {
                return std::nullopt;
            }
            annotations.setFlag(annotationKinds.at(*index));
        }
        return annotations;
    };
    const auto format = [names](const Annotations& annotations) -> std::string {
        if (annotations == allAnnotations) {
            return "all";
        }
        std::string text;
        for (std::size_t index = 0; index < names.size(); ++index) {
            if (annotations.testFlag(annotationKinds.at(index))) {
                text += (text.empty() ? "" : ",") + names[index];
            }
        }
        return text.empty() ? "none" : text;
    };
    return {"LIST", formatted("all, none, or a list of {}", kind.expected), parse, format};
}

OptionParser<FigureLength> figureLengthParser() {
    const OptionParser<FigureLength::Unit> units = parser::choice<FigureLength::Unit>({"px", "cm", "in"});
    const auto parse = [units](std::string_view text) -> std::optional<FigureLength> {
        if (text.size() < 3) {
            return std::nullopt;
        }
        const std::string_view ending = text.substr(text.size() - 2);
        const auto unit = units.parse(ending == "mm" ? "cm" : ending);
        const auto value = parser::positive({}).parse(text.substr(0, text.size() - 2));
        return unit && value ? std::optional(FigureLength{ending == "mm" ? *value / 10 : *value, *unit}) : std::nullopt;
    };
    return {"LENGTH", "a length in cm, mm, in or px, such as 8.5cm", parse,
            [units](const FigureLength& length) { return formatNumber(length.value) + units.format(length.unit); }};
}

OptionParser<double> fontPointsParser() {
    static constexpr Interval limits = FigureSettings::fontLimits;
    return {"POINTS", formatted("a number from {} to {}", limits.low, limits.high),
            [](std::string_view text) {
                const std::optional<double> points = parseFiniteNumber(text);
                return points && *points >= limits.low && *points <= limits.high ? points : std::nullopt;
            },
            formatNumber};
}

} // namespace

double FigureLength::pixelsAt(int dpi) const {
    return unit == Unit::Pixels ? value : value * dpi / (unit == Unit::Inches ? 1 : 2.54);
}

std::optional<int> FigureSettings::resolvedDpi() const {
    const auto isPrinted = [](const std::optional<FigureLength>& side) {
        return side && side->unit != FigureLength::Unit::Pixels;
    };
    return !dpi && (isPrinted(width) || isPrinted(height)) ? printDpi : dpi;
}

std::vector<std::string> figureFileExtensions() {
    std::vector<std::string> extensions = imageFileExtensions();
    extensions.emplace_back(".pdf");
    extensions.emplace_back(".svg");
    return extensions;
}

void addOptions(OptionList& list, FigureSettings& figure) {
    const bool isMovie = list.isFor({Command::Movie});
    list.add("annotations", figure.annotations, annotationsParser(),
             "Draw only these: scale-bar, color-bar, orientation, title, marks, rulers; with --plain, over the image");
    std::vector<std::string> backgrounds{"white", "black"};
    if (!isMovie) {
        backgrounds.emplace_back("clear");
    }
    list.add("background-color", figure.background, parser::choice<FigureBackground>(backgrounds),
             "What lies around the image (default: the theme's colour)");
    if (isMovie) {
        return;
    }
    list.add("width", figure.width, figureLengthParser(), "The figure's width, such as 8.5cm, 3.5in or 1200px")
        .excludes({"size"});
    list.add("height", figure.height, figureLengthParser(), "Its height (default: fitted to the image)")
        .needs({"width"});
    list.add("dpi", figure.dpi, parser::integer("N", FigureSettings::leastDpi, FigureSettings::mostDpi),
             "Pixels to the inch (default 300 for a width in cm or inches)");
    list.add("font-size", figure.fontPoints, fontPointsParser(),
             "The size of the text (default 8 where there is a resolution)");
    list.add("sheet", figure.sheet.count, parser::integer("N", 2, SheetSettings::mostPanels),
             "Draw the view at N angles, slices or time points, side by side");
    list.add("sheet-columns", figure.sheet.columns, parser::integer("N", 1, SheetSettings::mostPanels),
             "Start a new row after N panels")
        .needs({"sheet"});
    list.add("sheet-range", figure.sheet.range, parser::indexRange(), "Spread the panels from step A to step B - 1")
        .needs({"sheet"});
}

} // namespace raysum
