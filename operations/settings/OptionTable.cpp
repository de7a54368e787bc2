#include "operations/settings/OptionTable.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/NumberText.h"
#include "operations/settings/OptionParser.h"

#include <algorithm>

namespace raysum {
namespace {

using enum Command;
using Commands = std::vector<Command>;

constexpr std::int64_t mostAngles = 1'000'000;
constexpr std::int64_t mostBins = 1 << 24;
constexpr std::int64_t largestIndex = (std::int64_t{1} << 31U) - 1;

template <typename T>
T valueIn(const T& field) {
    return field;
}

template <typename T>
T valueIn(const std::optional<T>& field) {
    return field.value();
}

/// Collects options that the same commands take. A field is a member of Options, or a function that finds one.
struct Group {
    std::vector<OptionSpec>& table;
    Commands commands;

    template <typename Field, typename T>
    void add(const std::string& name, Field field, const OptionParser<T>& parser, std::string help) const {
        const auto parse = [=](Options& options, std::string_view text) {
            const std::optional<T> value = parser.parse(text);
            if (!value) {
                throw UsageError(formatted("--{} takes {}, not '{:.60}'", name, parser.expected, text));
            }
            auto& target = std::invoke(field, options);
            target = static_cast<std::remove_cvref_t<decltype(valueIn(target))>>(*value);
        };
        const auto format = [=](const Options& options) {
            const Options defaults;
            const auto& value = std::invoke(field, options);
            return value == std::invoke(field, defaults) ? std::nullopt : std::optional(parser.format(valueIn(value)));
        };
        table.push_back({name, parser.placeholder, std::move(help), commands, parse, format});
    }
};

template <typename T>
auto ofSource(T SourceSettings::* member) {
    return [member](auto& options) -> auto& { return options.source.*member; };
}

void addSourceOptions(std::vector<OptionSpec>& table) {
    const Group reading{table, {Viewer, Info, Stats, Remap, Project, Sinogram, Screenshot}};
    reading.add("frame", ofSource(&SourceSettings::frame), parser::integer("N", 0, largestIndex),
                "Time point or channel, from 0");
    reading.add("series", ofSource(&SourceSettings::series), parser::integer("N", 0, largestIndex),
                "Series of a DICOM folder, from 0, largest first");
    reading.add("spacing", ofSource(&SourceSettings::spacingMm), parser::spacing(),
                "Voxel size in mm, in place of the file's");
    reading.add("dataset", ofSource(&SourceSettings::dataset), parser::text("PATH"),
                "Dataset of an HDF5 file (default: the largest)");
    reading.add("raw", ofSource(&SourceSettings::raw), parser::rawLayout(), "Read a file that has no header");
    reading.add("crop", ofSource(&SourceSettings::crop), parser::box(), "Read only this box of x, y and z");
    reading.add("downsample", ofSource(&SourceSettings::downsample), parser::integer("N", 1, 4096),
                "Read the means of blocks of N x N x N voxels, after any crop");
    reading.add("as-stored", ofSource(&SourceSettings::asStored), parser::flag(),
                "Do not resample tilted or unevenly spaced slices");
}

void addBinningOptions(std::vector<OptionSpec>& table) {
    const Group opening{table, {Viewer, Info, Project, Sinogram, Screenshot, Stats, Movie}};
    opening.add("grid-size", ofSource(&SourceSettings::gridSize), parser::volumeSize(),
                "The voxels of a point list's grid (default: it fits the points)");
    opening.add("grid-origin", ofSource(&SourceSettings::gridOrigin), parser::position(),
                "The middle of that grid's first voxel");

    const Group remap{table, {Remap}};
    remap.add("matrix", &Options::matrix, parser::numberList("M"),
              "Twelve numbers, row by row; voxel (x, y, z) goes to the one nearest M (x, y, z, 1)");
    remap.add("size", ofSource(&SourceSettings::gridSize), parser::volumeSize(), "The result's voxels, with --matrix");

    const Group grid{table, {Grid}};
    grid.add("size", ofSource(&SourceSettings::gridSize), parser::volumeSize(),
             "The grid's voxels (default: it fits the points)");
    grid.add("origin", ofSource(&SourceSettings::gridOrigin), parser::position(),
             "The middle of the first voxel (default: 0 with --size, else the lowest coordinates)");
    grid.add("spacing", ofSource(&SourceSettings::spacingMm), parser::spacing(),
             "Voxel size in the units of the points (default 1)");

    const Group sending{table, {Viewer, Info, Project, Sinogram, Screenshot, Stats, Movie, Remap, Grid}};
    sending.add("bin", ofSource(&SourceSettings::bin), parser::integer("N", 1, largestIndex),
                "Make one voxel of each block of N x N x N");
    sending.add("collisions", ofSource(&SourceSettings::collisions),
                parser::choice<Aggregation>({"sum", "mean", "max", "min", "first", "last", "count"}),
                "What a voxel gets that several values are sent to (default sum)");
}

void addGeometryOptions(std::vector<OptionSpec>& table) {
    const auto axis = parser::choice<Axis>({"x", "y", "z"});

    const Group projection{table, {Viewer, Project, Screenshot}};
    projection.add("axis", &Options::axis, axis, "Project along this axis");
    projection.add("angle", &Options::angleDeg, parser::number("DEG"), "Project at this angle");
    projection.add(
        "from", &Options::from,
        parser::choice<AnatomicalDirection>({"anterior", "posterior", "left", "right", "superior", "inferior"}),
        "Look from this side of the patient");

    projection.add("depth", &Options::depthMm, parser::risingInterval("A:B"),
                   "At an angle, only the samples from depth A to B, in mm from the centre");

    const Group rays{table, {Viewer, Project, Sinogram, Screenshot}};
    rays.add("about", &Options::rotationAxis, axis, "The axis that the rays turn about (default z)");
    rays.add("slab", &Options::slab, parser::indexRange(), "Only the slices from A up to, but without, B");
    rays.add("mode", &Options::mode,
             parser::choice<ProjectionMode>({"sum", "integral", "mean", "max", "min", "std", "median", "xray"}),
             "How a ray's values become one (default sum)");
    rays.add("background", &Options::background, parser::background(),
             "Sums and integrals use max(value - V, 0); or none");
    rays.add("bins", &Options::columnCount, parser::integer("N", 1, mostBins),
             "Detector bins (default: enough for the whole slice)");
    rays.add("pitch", &Options::pitchMm, parser::positive("MM"), "Bin width (default: the slice's finer spacing)");
    rays.add("centre", &Options::centerOffset, parser::number("BINS"), "How far the axis lies from the middle bin");

    const Group sweep{table, {Viewer, Sinogram, Screenshot}};
    sweep.add("slice", &Options::slice, parser::integer("K", 0, largestIndex),
              "The sinogram's slice (default: the middle one)");
    sweep.add("sum-slices", &Options::summedSlices, parser::integer("N", 1, largestIndex),
              "Add up N slices around that one for the sinogram");
    sweep.add("angles", &Options::angleCount, parser::integer("N", 1, mostAngles), "Number of angles (default 180)");
    sweep.add("range", &Options::rangeDeg, parser::angleRange(), "The angles run from A up to B (default 0:180)");
    sweep.add("angle-file", &Options::angleFile, parser::text("FILE"), "A file of angles in degrees, one a line");
    sweep.add("angle-list", &Options::listedAnglesDeg, parser::numberList("A,B,..."), "The angles in degrees");
    Group{table, {Sinogram}}.add("all", &Options::allSlices, parser::flag(), "A sinogram for every slice");
}

void addScannerOptions(std::vector<OptionSpec>& table) {
    const Group scanner{table, {Viewer, Project, Sinogram, Screenshot, Movie}};
    scanner.add("units", &Options::units, parser::choice<Units>({"hu", "mu"}),
                "For an X-ray, the values are Hounsfield units, or attenuation per mm");
    scanner.add("mu-water", &Options::muWaterPerMm, parser::positive("MU"),
                "The attenuation of water per mm (default 0.02)");
    scanner.add("beam", &Options::beam, parser::choice<BeamKind>({"parallel", "fan", "cone"}),
                "The shape of the beam at an angle (default parallel)");
    scanner.add("source-distance", &Options::sourceDistanceMm, parser::positive("MM"),
                "From the isocentre to the source (default: 1.5 diagonals of the slice)");
    scanner.add("detector-distance", &Options::detectorDistanceMm, parser::positive("MM"),
                "From the isocentre to the detector (default: 0.75 diagonals)");
    scanner.add("rows", &Options::rowCount, parser::integer("N", 1, mostBins),
                "A cone's detector rows (default: enough for the whole volume)");
    scanner.add("isocentre", &Options::isocenter, parser::point(),
                "The voxel that a fan or a cone turns about and aims at (default: the centre)");
}

void addReconstructionOptions(std::vector<OptionSpec>& table) {
    const auto ofArtifacts = [](auto member) {
        return [=](auto& options) -> auto& { return options.artifacts.*member; };
    };
    const Group scanning{table, {Viewer, Sinogram, Screenshot, Movie}};
    scanning.add("photons", ofArtifacts(&ScanArtifacts::photons), parser::positive("N"),
                 "Add the noise of this many photons a ray to the sinogram");
    scanning.add("seed", ofArtifacts(&ScanArtifacts::seed), parser::integer("N", 0, std::int64_t{1} << 32U),
                 "Which noise (default 1)");
    scanning.add("dead-bin", ofArtifacts(&ScanArtifacts::deadColumn), parser::integer("B", 0, mostBins - 1),
                 "This bin of the sinogram reads 0");

    Group{table, {Viewer, Screenshot, Movie, Reconstruct}}.add(
        "filter", &Options::filter, parser::choice<FilterType>({"ramp", "shepp-logan", "hann", "none"}),
        "The reconstruction's filter (default ramp)");

    const Group command{table, {Reconstruct}};
    command.add("size", &Options::reconstructionSize, parser::integer("N", 1, 1 << 16),
                "The slice's side in pixels (default: its diagonal spans the detector)");
    command.add("angles", &Options::angleCount, parser::integer("N", 1, mostAngles), "Must be the number of rows");
    command.add("bins", &Options::columnCount, parser::integer("N", 1, mostBins), "Must be the number of columns");
    command.add("pitch", &Options::pitchMm, parser::positive("MM"), "Bin width (default: the file's, or a pixel's)");
    command.add("spacing", ofSource(&SourceSettings::spacingMm), parser::spacing(),
                "The result's voxel size in mm (default: the file's bin width, or 1)");

    const auto parseCenter = [](Options& options, std::string_view text) {
        const std::optional<double> bins = text == "auto" ? 0 : parseFiniteNumber(text);
        if (!bins) {
            throw UsageError(formatted("--centre takes a number, or auto, not '{:.60}'", text));
        }
        options.findsCenter = text == "auto";
        options.centerOffset = *bins;
    };
    const auto formatCenter = [](const Options& options) {
        const std::string text = options.findsCenter ? "auto" : formatNumber(options.centerOffset);
        return text == "0" ? std::nullopt : std::optional(text);
    };
    table.push_back({"centre", "BINS|auto", "How far the axis lies from the middle bin", command.commands, parseCenter,
                     formatCenter});
}

/// A sinogram is read, and its slice is written, with the options of the command that makes sinograms.
void shareWithReconstruct(std::vector<OptionSpec>& table) {
    constexpr std::array names{"frame",      "dataset",       "raw",      "crop",   "range", "angle-file",
                               "angle-list", "window",        "colormap", "invert", "gamma", "log",
                               "backend",    "device-memory", "json",     "output"};
    for (OptionSpec& spec : table) {
        if (spec.appliesTo(Sinogram) && std::ranges::count(names, spec.name) > 0) {
            spec.commands.push_back(Reconstruct);
        }
    }
}

void addMeasureOptions(std::vector<OptionSpec>& table) {
    const Group selection{table, {Viewer, Project, Sinogram, Screenshot, Stats}};
    selection.add("above", &Options::above, parser::number("T"), "Only the voxels with a value above T");
    selection.add("below", &Options::below, parser::number("T"), "Only the voxels with a value below T");
    selection.add("mask", &Options::maskPath, parser::text("FILE"), "Only the voxels where this volume is above 0");

    const Group stats{table, {Stats}};
    stats.add("axis", &Options::axis, parser::choice<Axis>({"x", "y", "z"}),
              "Add the total variance of the rays along this axis, which --slab also cuts");
    stats.add("box", &Options::box, parser::box(), "Only the voxels in this box of x, y and z");
    stats.add("histogram", &Options::histogramBins, parser::integer("N", 1, 1 << 20),
              "Count the values in N equal bins");
    stats.add("points", &Options::pointsOutput, parser::text("OUT.csv"), "Write x, y, z and the value of each voxel");

    constexpr std::array shared{"angle", "depth", "about", "slab"};
    for (OptionSpec& spec : table) {
        if (std::ranges::count(shared, spec.name) > 0) {
            spec.commands.push_back(Stats);
        }
    }
}

/// Without a `view`, the options go to the one that is being exported.
void addDisplayOptions(std::vector<OptionSpec>& table, const std::string& prefix, std::optional<ViewName> view) {
    const auto of = [view](auto member) {
        return [=](auto& options) -> auto& { return options.display(view.value_or(options.view)).*member; };
    };
    const auto ofColors = [colors = of(&DisplaySettings::colors)](auto member) {
        return [=](auto& options) -> auto& { return colors(options).*member; };
    };
    const auto help = [&](const char* text) { return view ? std::string() : std::string(text); };

    const Group onScreen{table, {Viewer, Screenshot}};
    const Group colors = view ? onScreen : Group{table, {Viewer, Project, Sinogram, Screenshot}};
    colors.add(prefix + "window", of(&DisplaySettings::window), parser::risingInterval("LO:HI"),
               help("The values at the ends of the colour map (default: automatic)"));
    colors.add(prefix + "colormap", ofColors(&ColorMapping::colorMap),
               parser::choice<ColorMap>({"gray", "viridis", "magma", "bone", "diverging"}), help("The colour map"));
    colors.add(prefix + "invert", ofColors(&ColorMapping::inverted), parser::flag(), help("Reverse the colour map"));
    colors.add(prefix + "gamma", ofColors(&ColorMapping::gamma), parser::positive("G"),
               help("Below 1 brightens the dark values"));
    colors.add(prefix + "log", ofColors(&ColorMapping::logarithmic), parser::flag(),
               help("Spread the colours over three decades of the window"));
    onScreen.add(prefix + "nearest", of(&DisplaySettings::nearest), parser::flag(), help("Show pixels as squares"));
    onScreen.add(prefix + "lock", of(&DisplaySettings::locked), parser::flag(),
                 help("Keep the window when the mode changes"));
    onScreen.add(prefix + "line", of(&DisplaySettings::line), parser::segment(),
                 help("Plot the values along this line"));
    onScreen.add(prefix + "zoom", of(&DisplaySettings::zoom), parser::zoom(),
                 help("Magnify by F about a point, in fractions of the picture"));
}

void addDisplayOptions(std::vector<OptionSpec>& table) {
    const std::vector<std::string> viewNames{"projection", "sinogram", "slice", "volume", "window", "reconstruction"};
    const Group screenshot{table, {Screenshot}};
    screenshot.add("view", &Options::view, parser::choice<ViewName>(viewNames), "What to draw (default window)");
    screenshot.add("size", &Options::size, parser::pixelSize(), "The picture's size in pixels");
    screenshot.add("plain", &Options::plain, parser::flag(), "The image alone, with no annotation");

    addDisplayOptions(table, "", std::nullopt);
    addDisplayOptions(table, "slice-", ViewName::Slice);
    addDisplayOptions(table, "sinogram-", ViewName::Sinogram);
    addDisplayOptions(table, "reconstruction-", ViewName::Reconstruction);

    const Group onScreen{table, {Viewer, Screenshot}};
    onScreen.add("point", &Options::point, parser::point(), "Mark this voxel in every view");
    onScreen.add("box", &Options::box, parser::box(), "Draw this box");
    onScreen.add("tint-only", &Options::tintOnly, parser::flag(), "Mark the selection, but project everything");
    onScreen.add("region", &Options::region, parser::choice<Region>({"volume", "slab", "box"}),
                 "Where the Measure page counts");
    onScreen.add("ray", &Options::rayMm, parser::number("MM"), "Mark the ray at this detector position");
    onScreen.add("maximise", &Options::maximized, parser::choice<ViewName>(viewNames), "Give one view all the room");
    onScreen.add("preset", &Options::preset, parser::choice<VolumePreset>({"bone", "soft-tissue", "general"}),
                 "What the 3D view shows");
    onScreen.add("camera", &Options::camera, parser::camera(), "The 3D view's azimuth, elevation and zoom");
    onScreen.add("theme", &Options::theme, parser::choice<Theme>({"dark", "light"}), "The window's colours");
}

void addTeachingOptions(std::vector<OptionSpec>& table) {
    const Group onScreen{table, {Viewer, Screenshot}};
    onScreen.add("reconstruct", &Options::reconstructs, parser::flag(), "Show the reconstruction beside the slice");
    onScreen.add("difference", &Options::showsDifference, parser::flag(), "Show its difference from the true slice");
    onScreen.add("build-up", &Options::buildsUp, parser::flag(), "Reconstruct from the angles up to the current one");

    const Group viewer{table, {Viewer}};
    viewer.add("duration", &Options::sweepSeconds, parser::positive("SECONDS"), "How long a sweep plays (default 6)");
    viewer.add("present", &Options::presenting, parser::flag(), "Full screen, with large labels and a looping sweep");
    viewer.add("demo", &Options::demo, parser::flag(), "Present the lessons, one after another");
    Group{table, {Movie}}.add("fps", &Options::framesPerSecond, parser::positive("N"), "Frames a second (default 30)");
}

void addRunOptions(std::vector<OptionSpec>& table) {
    const Group bench{table, {Bench}};
    bench.add("only", &Options::benchOnly, parser::text("NAME"), "Only the workloads whose names start with this");
    bench.add("size", &Options::benchSize, parser::volumeSize(), "Another size for the workloads' volumes");

    Group{table, {Viewer, Info, Stats, Project, Sinogram, Remap, Grid, Screenshot, Bench}}.add(
        "backend", &Options::backend, parser::choice<BackendKind>({"auto", "cuda", "cpu"}),
        "Where to compute; cuda never falls back to the CPU");
    Group{table, {Viewer, Stats, Project, Sinogram, Remap, Grid, Screenshot, Bench}}.add(
        "device-memory", &Options::deviceMemoryMib, parser::integer("MIB", 1, largestIndex),
        "The most GPU memory to use; a larger volume is streamed");
    Group{table, {Info, Stats, Project, Sinogram, Remap, Grid, Screenshot, Bench, Doctor}}.add(
        "json", &Options::json, parser::flag(), "Print one JSON object");
    Group{table, {Project, Sinogram, Remap, Grid, Screenshot}}.add("output", &Options::output, parser::text("OUT"),
                                                                   "The file to write; its extension picks the format");
}

constexpr auto commandSpecs = std::to_array<CommandSpec>({
    {Viewer, "", "[SOURCE]", "Open the viewer"},
    {Info, "info", "SOURCE", "Describe a volume as it is stored"},
    {Project, "project", "SOURCE (--axis A | --angle DEG | --from SIDE) -o OUT", "Project a volume in one direction"},
    {Sinogram, "sinogram", "SOURCE -o OUT", "Make the sinogram of a slice, a slab or all slices"},
    {Reconstruct, "reconstruct", "SOURCE -o OUT", "Get the slices back from a sinogram, or from a stack of them"},
    {Stats, "stats", "SOURCE", "Measure, count and list the selected voxels"},
    {Remap, "remap", "SOURCE (--bin N | --matrix M --size X,Y,Z) -o OUT", "Bin a volume, or send it through a matrix"},
    {Grid, "grid", "POINTS.csv -o OUT", "Make a volume of a list of points"},
    {Screenshot, "screenshot", "[SOURCE] -o OUT", "Draw the window, or one of its views, into a picture"},
    {Movie, "movie", "[SOURCE] -o OUT", "Record a sweep of the window, or of one of its views"},
    {Bench, "bench", "", "Time the projector and check its results"},
    {Doctor, "doctor", "", "Say which GPU, driver and display path were found, and what to try"},
});

} // namespace

bool OptionSpec::appliesTo(Command command) const {
    // A movie is a run of screenshots.
    return std::ranges::count(commands, command) > 0 || (command == Movie && appliesTo(Screenshot));
}

const std::vector<OptionSpec>& optionTable() {
    static const std::vector<OptionSpec> table = [] {
        std::vector<OptionSpec> specs;
        addSourceOptions(specs);
        addBinningOptions(specs);
        addGeometryOptions(specs);
        addScannerOptions(specs);
        addReconstructionOptions(specs);
        addMeasureOptions(specs);
        addDisplayOptions(specs);
        addTeachingOptions(specs);
        addRunOptions(specs);
        shareWithReconstruct(specs);
        return specs;
    }();
    return table;
}

std::span<const CommandSpec> commandTable() {
    return commandSpecs;
}

const CommandSpec& commandSpec(Command command) {
    return *std::ranges::find(commandSpecs, command, &CommandSpec::command);
}

Options defaultOptions(Command command) {
    Options options;
    if (command == Sinogram) {
        options.view = ViewName::Sinogram;
    }
    if (command == Reconstruct) {
        options.angleCount = 0; // As many as the sinogram has rows.
    }
    return options;
}

Options parseOptions(Command command, const std::vector<OptionText>& given) {
    return parseOptions(command, given, defaultOptions(command));
}

Options parseOptions(Command command, const std::vector<OptionText>& given, Options options) {
    for (const OptionText& option : given) {
        const auto named = [&](const OptionSpec& spec) { return spec.name == option.name && spec.appliesTo(command); };
        if (std::ranges::none_of(optionTable(), named)) {
            const std::string_view name = command == Viewer ? "the viewer" : commandSpec(command).name;
            throw UsageError(formatted("{} has no option --{:.60}", name, option.name));
        }
    }
    for (const OptionSpec& spec : optionTable()) {
        for (const OptionText& option : given) {
            if (option.name == spec.name && spec.appliesTo(command)) {
                spec.parse(options, option.value);
            }
        }
    }
    return options;
}

std::vector<OptionText> formatOptions(Command command, const Options& options) {
    std::vector<OptionText> texts;
    Options said = defaultOptions(command);
    for (const OptionSpec& spec : optionTable()) {
        const auto text = spec.appliesTo(command) ? spec.format(options) : std::nullopt;
        // Two options can reach the same field, as --window and --slice-window do.
        if (text && spec.format(said) != text) {
            spec.parse(said, *text);
            texts.push_back({spec.name, *text});
        }
    }
    return texts;
}

} // namespace raysum
