#include "operations/settings/RuntimeSettings.h"

#include "io/ImageWriter.h"
#include "io/media/MovieWriter.h"
#include "operations/settings/FigureSettings.h"

namespace raysum {
namespace {

OutputFile resultOf(const OptionList& list) {
    if (list.isFor({Command::Movie})) {
        return {.extensions = movieFileExtensions(), .mayBeFrames = true};
    }
    if (list.isFor({Command::Screenshot})) {
        return {.extensions = figureFileExtensions()};
    }
    const bool draws = list.isFor({Command::Project, Command::Sinogram, Command::Reconstruct});
    return {.extensions = draws ? valueOrPictureExtensions() : valueFileExtensions()};
}

} // namespace

void addOptions(OptionList& list, RuntimeSettings& runtime) {
    list.setSubject(Subject::Running);
    list.add("backend", runtime.backend, parser::choice<BackendKind>({"auto", "cuda", "cpu"}),
             "Where to compute; cuda never falls back to the CPU");
    list.add("device-memory", runtime.deviceMemoryMib, parser::integer("MIB", 1, largestIndex),
             "The most GPU memory to use; a larger volume is streamed");
    if (list.isFor({Command::Viewer, Command::Movie})) {
        list.add("cache", runtime.cacheMib, parser::integer("MIB", 0, largestIndex),
                 "The most memory for time points (default 4096, or a quarter of what is free)");
    }
}

void addOptions(OptionList& list, OutputSettings& output) {
    list.setSubject(Subject::Output);
    list.add("json", output.json, parser::flag(), "Print one JSON object");
    if (commandSpec(list.command()).operands.ends_with("-o OUT")) {
        list.addOutput("output", output.path, "OUT", resultOf(list),
                       "The file to write; its extension picks the format")
            .alsoNamed("-o")
            .required();
    }
}

} // namespace raysum
