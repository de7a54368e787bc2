#include "operations/settings/ScanSettings.h"

#include "core/NumberText.h"

namespace raysum {
namespace {

/// The alternative that a variant holds, if it is a T.
template <typename T, typename Variant>
std::optional<T> held(const Variant& variant) {
    const T* found = std::get_if<T>(&variant);
    return found != nullptr ? std::optional(*found) : std::nullopt;
}

OptionParser<Axis> axisParser() {
    return parser::choice<Axis>({"x", "y", "z"});
}

OptionParser<ProjectionMode> modeParser() {
    std::vector<std::string> names;
    names.reserve(allModes.size());
    for (const ModeTraits& mode : allModes) {
        names.emplace_back(mode.name);
    }
    return parser::choice<ProjectionMode>(names);
}

OptionParser<Background> backgroundParser() {
    return {"V", "a number, or none",
            [](std::string_view text) {
                const auto level = parseFiniteNumber(text);
                return level || text == "none" ? std::optional(Background{level}) : std::nullopt;
            },
            [](const Background& value) { return value.level ? formatNumber(*value.level) : "none"; }};
}

template <typename AxisOrSide>
Option& addAxisOption(OptionList& list, Direction& direction, std::string name, const OptionParser<AxisOrSide>& parser,
                      std::string help) {
    const auto get = [&direction] {
        const auto along = held<AlongAxis>(direction);
        return along ? held<AxisOrSide>(along->axis) : std::nullopt;
    };
    const auto set = [&direction](AxisOrSide axis) {
        direction = AlongAxis{axis, std::nullopt, isCArm(direction) ? std::nullopt : angleOf(direction)};
    };
    return list.add(std::move(name), parser, get, set, std::move(help));
}

/// A C-arm's angles mean nothing about a storage axis.
Orbit& makeStorageOrbit(Direction& direction) {
    if (isCArm(direction)) {
        direction = Orbit{0, std::get<Orbit>(direction).depthMm};
    }
    return makeOrbit(direction);
}

FreeView& makeFree(Orbit& orbit) {
    orbit.angleDeg = orbit.angleDeg.value_or(0);
    return orbit.freeView ? *orbit.freeView : orbit.freeView.emplace();
}

void addFreeViewOptions(OptionList& list, Direction& direction) {
    const auto view = [&direction] { return freeViewOf(direction).value_or(FreeView()); };
    Option& elevation = list.add(
        "elevation", parser::number("DEG"),
        [&direction, view] {
            return freeViewOf(direction) && !view().isCArm ? std::optional(view().elevationDeg) : std::nullopt;
        },
        [&direction](double angleDeg) { makeFree(makeStorageOrbit(direction)).elevationDeg = angleDeg; },
        "Tilt the rays by this angle towards the later slices");
    Option& cArm = list.add(
        "c-arm", parser::cArmAngles(),
        [&direction, view] {
            return view().isCArm ? std::optional(std::pair(angleOf(direction).value_or(0), view().elevationDeg))
                                 : std::nullopt;
        },
        [&direction](const std::pair<double, double>& anglesDeg) {
            Orbit& orbit = makeOrbit(direction);
            orbit.angleDeg = anglesDeg.first;
            orbit.freeView = FreeView{.elevationDeg = anglesDeg.second, .isCArm = true};
        },
        "Look from this C-arm pose; RAO and caudal are negative");
    elevation.excludes({"axis", "from"});
    cArm.excludes({"angle", "elevation", "axis", "from"});
    if (list.isFor({Command::Stats})) {
        elevation.needs({"depth"});
        cArm.needs({"depth"});
        return;
    }
    Option& roll = list.add(
        "roll", parser::number("DEG"),
        [view] { return view().rollDeg != 0 ? std::optional(view().rollDeg) : std::nullopt; },
        [&direction](double angleDeg) { makeFree(makeOrbit(direction)).rollDeg = angleDeg; },
        "Turn the detector about the rays by this angle");
    roll.excludes({"axis", "from"});
    if (list.isFor({Command::Project})) {
        for (Option* option : {&elevation, &cArm, &roll}) {
            option->excludes({"slab"});
        }
    }
}

// An angle comes first, so that an axis keeps it, and a slab last, since its meaning depends on both.
void addDirectionOptions(OptionList& list, Direction& direction) {
    list.setSubject(Subject::Direction);
    const bool measures = list.isFor({Command::Stats});
    Option& angle = list.add(
        "angle", parser::number("DEG"), [&direction] { return isCArm(direction) ? std::nullopt : angleOf(direction); },
        [&direction](double angleDeg) { makeStorageOrbit(direction).angleDeg = angleDeg; }, "Project at this angle");
    addFreeViewOptions(list, direction);
    Option& axis = addAxisOption(list, direction, "axis", axisParser(),
                                 measures ? "Add the total variance of the rays along this axis, which --slab also cuts"
                                          : "Project along this axis");
    if (measures) {
        angle.needs({"depth"});
    } else {
        addAxisOption(
            list, direction, "from",
            parser::choice<AnatomicalDirection>({"anterior", "posterior", "left", "right", "superior", "inferior"}),
            "Look from this side of the patient")
            .excludes({"axis"});
    }
    if (list.isFor({Command::Project})) {
        angle.excludes({"axis", "from", "slab"});
        axis.excludes({"about", "bins", "pitch", "centre"});
    }
    list.add(
            "depth", parser::risingInterval("A:B"),
            [&direction] { return held<Orbit>(direction).value_or(Orbit()).depthMm; },
            [&direction](const Interval& depthMm) { makeOrbit(direction).depthMm = depthMm; },
            "At an angle, only the samples from depth A to B, in mm from the centre")
        .excludes({"axis", "from"});
}

void addSlabOption(OptionList& list, ScanSettings& scan) {
    list.setSubject(Subject::Direction);
    const auto get = [&scan] {
        const auto along = held<AlongAxis>(scan.direction);
        return along ? along->slab : held<IndexRange>(scan.sinogramSlices);
    };
    const auto set = [&scan](const IndexRange& slab) {
        if (auto* along = std::get_if<AlongAxis>(&scan.direction)) {
            along->slab = slab;
        } else {
            scan.sinogramSlices = slab;
        }
    };
    Option& slab = list.add("slab", parser::indexRange(), get, set, "Only the slices from A up to, but without, B");
    if (list.isFor({Command::Stats})) {
        slab.needs({"axis"});
    } else if (list.isFor({Command::Sinogram})) {
        slab.excludes({"slice", "sum-slices"});
    }
}

void addSinogramOptions(OptionList& list, ScanSettings& scan) {
    list.setSubject(Subject::Sinogram);
    list.add("slice", scan.slice, parser::integer("K", 0, largestIndex),
             "The sinogram's slice (default: the middle one)");
    list.add(
        "sum-slices", parser::integer("N", 1, largestIndex),
        [&scan] { return held<std::int64_t>(scan.sinogramSlices); },
        [&scan](std::int64_t count) { scan.sinogramSlices = count; },
        "Add up N slices around that one for the sinogram");
    if (list.isFor({Command::Sinogram})) {
        list.add("all", scan.allSlices, parser::flag(), "A sinogram for every slice").excludes({"slice", "sum-slices"});
    }
    addOptions(list, scan.angles);
    ScanArtifacts& artifacts = scan.artifacts;
    list.add("photons", artifacts.photons, parser::positive("N"),
             "Add the noise of this many photons a ray to the sinogram");
    list.add("seed", artifacts.seed, parser::integer("N", 0, std::int64_t{1} << 32U), "Which noise (default 1)");
    list.add("dead-bin", artifacts.deadColumn, parser::integer("B", 0, mostColumns - 1),
             "This bin of the sinogram reads 0");
}

void addModeOptions(OptionList& list, ScanSettings& scan) {
    list.setSubject(Subject::Mode);
    XraySettings& xray = scan.xray;
    const auto isXray = [&scan] { return scan.mode == ProjectionMode::Xray; };
    list.add("mode", scan.mode, modeParser(), "How a ray's values become one (default sum)");
    list.add("background", scan.background, backgroundParser(), "Sums and integrals use max(value - V, 0); or none")
        .onlyIf([&scan, isXray] { return isAdditive(scan.mode) && !isXray() && scan.background->level; });
    list.add(
            "units", parser::choice<Units>({"hu", "mu"}), [&xray] { return held<Units>(xray.values); },
            [&xray](Units units) { xray.values = units; },
            "For an X-ray, the values are Hounsfield units, or attenuation per mm")
        .onlyIf(isXray);
    list.add("mu-water", xray.muWaterPerMm, parser::positive("MU"), "The attenuation of water per mm (default 0.02)")
        .onlyIf(isXray);
    list.add("bone-gain", xray.boneGain, parser::gain(),
             "In an X-ray of a CT, multiplies what bone absorbs beyond water (default 1)")
        .onlyIf(isXray, "--mode xray");
    list.add(
            "xray-scale", parser::attenuationModel(), [&xray] { return held<AttenuationModel>(xray.values); },
            [&xray](const AttenuationModel& model) { xray.values = model; },
            "For other units: the value of air, and the attenuation per mm of each 1 above it")
        .excludes({"units"})
        .onlyIf(isXray);
}

void addBeamOptions(OptionList& list, BeamSettings& beam, const Direction& direction) {
    list.setSubject(Subject::Detector);
    const auto isFree = [&direction] { return freeViewOf(direction).has_value(); };
    const auto diverges = [&beam] { return beam.kind != BeamKind::Parallel; };
    const std::string fanOrCone = "--beam fan or --beam cone";
    list.add("beam", beam.kind, parser::choice<BeamKind>({"parallel", "fan", "cone"}),
             "The shape of the beam at an angle (default parallel)");
    list.add("source-distance", beam.sourceDistanceMm, parser::positive("MM"),
             "From the isocentre to the source (default: 1.5 diagonals of the slice)")
        .onlyIf(diverges, fanOrCone);
    list.add("detector-distance", beam.detectorDistanceMm, parser::positive("MM"),
             "From the isocentre to the detector (default: 0.75 diagonals)")
        .onlyIf(diverges, fanOrCone);
    list.add("rows", beam.rowCount, parser::integer("N", 1, mostColumns),
             "The detector rows of a cone or a free view (default: enough for the whole volume)")
        .onlyIf([&beam, isFree] { return beam.kind == BeamKind::Cone || isFree(); },
                "--beam cone, --elevation, --roll or --c-arm", "geometry");
    list.add("isocentre", beam.isocenter, parser::point(),
             "The voxel that a fan, a cone or a free view turns about and aims at (default: the centre)")
        .alsoNamed("--isocenter")
        .onlyIf([diverges, isFree] { return diverges() || isFree(); },
                fanOrCone + ", or --elevation, --roll or --c-arm");
}

} // namespace

std::optional<double> angleOf(const Direction& direction) {
    const auto along = held<AlongAxis>(direction);
    return along ? along->angleDeg : held<Orbit>(direction).value_or(Orbit()).angleDeg;
}

std::optional<FreeView> freeViewOf(const Direction& direction) {
    return held<Orbit>(direction).value_or(Orbit()).freeView;
}

bool isCArm(const Direction& direction) {
    return freeViewOf(direction).value_or(FreeView()).isCArm;
}

Orbit& makeOrbit(Direction& direction) {
    return std::holds_alternative<Orbit>(direction) ? std::get<Orbit>(direction)
                                                    : direction.emplace<Orbit>(Orbit{angleOf(direction)});
}

bool hasSlab(const Direction& direction) {
    const auto along = held<AlongAxis>(direction);
    return along ? along->slab.has_value() : held<Orbit>(direction).value_or(Orbit()).depthMm.has_value();
}

void clearSlab(Direction& direction) {
    if (auto* along = std::get_if<AlongAxis>(&direction)) {
        along->slab.reset();
    } else if (auto* orbit = std::get_if<Orbit>(&direction)) {
        orbit->depthMm.reset();
    }
}

void addOptions(OptionList& list, ScanSettings& scan) {
    if (!list.isFor({Command::Sinogram})) {
        addDirectionOptions(list, scan.direction);
    }
    if (!list.isFor({Command::Project, Command::Stats})) {
        addSinogramOptions(list, scan);
    }
    addSlabOption(list, scan);
    Option& about = list.add("about", scan.rotationAxis, axisParser(), "The axis that the rays turn about (default z)");
    if (list.isFor({Command::Stats})) {
        about.needs({"depth"});
        return;
    }
    const auto ofDetector = [&scan](Option& option) {
        option.onlyIf([&scan] { return !std::holds_alternative<AlongAxis>(scan.direction); },
                      "--angle, or --from with --beam", "beam");
    };
    list.setSubject(Subject::Detector);
    DetectorSettings& detector = scan.detector;
    ofDetector(about);
    ofDetector(list.add("bins", detector.columnCount, parser::integer("N", 1, mostColumns),
                        "Detector bins (default: enough for the whole slice)"));
    ofDetector(
        list.add("pitch", detector.pitchMm, parser::positive("MM"), "Bin width (default: the slice's finer spacing)"));
    ofDetector(
        list.add("centre", detector.centerOffset, parser::number("BINS"), "How far the axis lies from the middle bin")
            .alsoNamed("--center"));
    addModeOptions(list, scan);
    addBeamOptions(list, scan.beam, scan.direction);
}

} // namespace raysum
