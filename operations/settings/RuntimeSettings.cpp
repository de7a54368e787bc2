#include "operations/settings/RuntimeSettings.h"

namespace raysum {

void addOptions(OptionList& list, RuntimeSettings& runtime) {
    list.add("backend", runtime.backend, parser::choice<BackendKind>({"auto", "cuda", "cpu"}),
             "Where to compute; cuda never falls back to the CPU");
    list.add("device-memory", runtime.deviceMemoryMib, parser::integer("MIB", 1, largestIndex),
             "The most GPU memory to use; a larger volume is streamed");
}

void addOptions(OptionList& list, OutputSettings& output) {
    list.add("json", output.json, parser::flag(), "Print one JSON object");
    if (commandSpec(list.command()).operands.ends_with("-o OUT")) {
        list.add("output", output.path, parser::text("OUT"), "The file to write; its extension picks the format")
            .alsoNamed("-o")
            .required();
    }
}

} // namespace raysum
