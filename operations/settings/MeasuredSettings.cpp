#include "operations/settings/MeasuredSettings.h"

#include "core/NumberText.h"

namespace raysum {
namespace {

struct AxisChoice {
    std::optional<double> column;
};

void addAxisOptions(OptionList& list, MeasuredSettings& measured) {
    const OptionParser<AxisChoice> column{
        "C|auto", "a number, or auto",
        [](std::string_view text) {
            const auto number = parseFiniteNumber(text);
            return number || text == "auto" ? std::optional(AxisChoice{number}) : std::nullopt;
        },
        [](const AxisChoice& axis) { return axis.column ? formatNumber(*axis.column) : "auto"; }};
    list.add(
        "axis-column", column,
        [&measured] {
            return measured.axisColumn || measured.asksForSearch ? std::optional(AxisChoice{measured.axisColumn})
                                                                 : std::nullopt;
        },
        [&measured](const AxisChoice& axis) {
            measured.axisColumn = axis.column;
            measured.asksForSearch = !axis.column;
        },
        "The column of the rotation axis in the middle row, from 0 (default for a scan: auto)");
    list.add("axis-tilt", measured.axisTiltDeg, parser::number("DEG"),
             "The axis lies tan(DEG) columns further for each row down");
}

} // namespace

void addOptions(OptionList& list, MeasuredSettings& measured) {
    list.setSubject(Subject::Scan);
    list.add("projections", measured.isProjections, parser::flag(),
             "The source is a measured scan [angle, row, column], or one picture of a sinogram");
    list.addInput("flats", measured.flatsPath, "the flats",
                  "A file or a folder of pictures without the sample (default: the scan's own)");
    list.addInput("darks", measured.darksPath, "the darks", "The same without the beam");
    list.add("air", measured.airColumns, parser::indexRange(),
             "Divide each projection by its mean in these columns, which see only air");
    list.add("signal", measured.signal, parser::choice<Signal>({"attenuation", "transmission"}),
             "What a scan's values are without flats (default: attenuation, so they are taken as they are)")
        .excludes({"flats", "darks", "air"});
    addAxisOptions(list, measured);
    list.add("rings", measured.rings, parser::choice<Rings>({"none", "auto"}),
             "Remove the stripes that make ring artefacts (default none)");
    list.add("stripes", measured.stripeCount, parser::integer("N", 0, 1000),
             "How many faulty columns a phantom's scan has (default 0)");
}

} // namespace raysum
