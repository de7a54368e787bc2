#pragma once

#include "io/scans/ScanReader.h"
#include "operations/settings/SessionFile.h"

namespace raysum {

/// The files that a command's settings name: those in its option table, its source, and the saved view that the
/// settings came from, with the files that this names.
template <typename Settings>
FileUse filesOf(Command command, Settings settings, const std::vector<OptionText>& given = {}) {
    FileUse files = optionsOf(command, settings).files(given);
    if constexpr (requires { settings.source; }) {
        files.inputs.push_back({settings.source.path, "the source"});
        if constexpr (requires { settings.measured; }) {
            for (const std::string& path : companionFiles(settings.source)) {
                files.inputs.push_back({path, "a file of the scan"});
            }
        }
    } else if constexpr (requires { settings.state; }) {
        files.inputs.push_back({settings.state.source.path, "the source"});
        if (settings.state.measured.isProjections) {
            for (const std::string& path : companionFiles(settings.state.source)) {
                files.inputs.push_back({path, "a file of the scan"});
            }
        }
        for (const InputFile& input : filesOfSession(settings.state.sessionFile)) {
            if (std::ranges::count(files.inputs, input.path, &InputFile::path) == 0) {
                files.inputs.push_back(input);
            }
        }
    }
    return files;
}

/// requireSafeOutputs() for an export from a window in that state.
inline void requireSafeExport(const ViewerState& state, const OutputFile& output) {
    requireSafeOutputs({filesOf(Command::Viewer, ViewerSettings{state}).inputs, {output}});
}

} // namespace raysum
