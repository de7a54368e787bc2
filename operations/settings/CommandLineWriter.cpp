#include "operations/settings/CommandLineWriter.h"

#include "core/phantoms/Phantoms.h"
#include "operations/settings/OptionTable.h"

#include <filesystem>

namespace raysum {
namespace {

std::string shellWord(const std::string& word) {
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:,+@%-";
    if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos) {
        return word;
    }
    std::string quoted = "'";
    for (const char letter : word) {
        quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    }
    return quoted + "'";
}

std::filesystem::path absolutePath(const std::string& path) {
    const std::filesystem::path whole = std::filesystem::absolute(path);
    return whole.has_filename() ? whole : whole.parent_path();
}

/// A bare name that would read as an option or a phantom gets "./".
std::string nameOnly(const std::string& path) {
    const std::filesystem::path normal = absolutePath(path).lexically_normal();
    const std::string name = (normal.has_filename() ? normal : normal.parent_path()).filename().string();
    return name.starts_with('-') || isPhantom(name) ? "./" + name : name;
}

std::string lineOf(const CommandInvocation& call) {
    const std::string_view command = commandSpec(call.command).name;
    std::string line = "raysum " + std::string(command) + (command.empty() ? "" : " ");
    line += shellWord(call.options.source.path);
    for (const auto& [name, value] : formatOptions(call.command, call.options)) {
        if (name != "json") {
            line += (name == "output" ? " -o" : " --" + name) + (value.empty() ? "" : " " + shellWord(value));
        }
    }
    return line;
}

} // namespace

CommandInvocation valuesCall(const Options& state, const ResolvedScan& scan, ViewName view) {
    CommandInvocation call{view == ViewName::Sinogram ? Command::Sinogram : Command::Project};
    Options& options = call.options;
    options = defaultOptions(call.command);
    options.source = state.source;
    options.backend = state.backend;
    options.deviceMemoryMib = state.deviceMemoryMib;

    if (!state.tintOnly && view != ViewName::Slice) {
        options.above = state.above;
        options.below = state.below;
        options.maskPath = state.maskPath;
    }

    const ProjectionRequest request = scan.request(view);
    options.mode = reductionOf(request).mode;
    if (options.mode == ProjectionMode::Xray) {
        options.units = state.units;
        options.muWaterPerMm = state.muWaterPerMm;
    } else if (const auto level = reductionOf(request).background) {
        options.background = Background{level};
    }
    if (const auto* along = std::get_if<AxisProjectionRequest>(&request)) {
        options.axis = along->axis;
        options.slab = view == ViewName::Slice ? along->slab : state.slab;
        return call;
    }
    options.rotationAxis = scan.rotationAxis;
    options.columnCount = state.columnCount;
    options.pitchMm = state.pitchMm;
    options.centerOffset = state.centerOffset;
    options.beam = scan.beam.kind;
    if (options.beam != BeamKind::Parallel) {
        options.sourceDistanceMm = state.sourceDistanceMm;
        options.detectorDistanceMm = state.detectorDistanceMm;
        options.isocenter = state.isocenter;
        options.rowCount = options.beam == BeamKind::Cone ? state.rowCount : std::nullopt;
    }
    if (view != ViewName::Sinogram) {
        options.angleDeg = scan.angleDeg;
        options.depthMm = scan.depthMm;
        return call;
    }
    if (scan.sinogramSlices.count() == 1) {
        options.slice = scan.sinogramSlices.begin;
    } else {
        options.slab = scan.sinogramSlices;
    }
    options.artifacts = state.artifacts;
    options.angleCount = state.angleCount;
    options.rangeDeg = state.rangeDeg;
    options.listedAnglesDeg = state.listedAnglesDeg;
    return call;
}

std::string commandText(CommandInvocation call) {
    for (std::string* path : {&call.options.source.path, &call.options.maskPath}) {
        if (!path->empty() && !isPhantom(*path)) {
            *path = absolutePath(*path).string();
        }
    }
    return lineOf(call);
}

std::string sharedCommandText(CommandInvocation call) {
    for (std::string* path : {&call.options.source.path, &call.options.maskPath, &call.options.output}) {
        if (!path->empty() && !isPhantom(*path)) {
            *path = nameOnly(*path);
        }
    }
    return lineOf(call);
}

} // namespace raysum
