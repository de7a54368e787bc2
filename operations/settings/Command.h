#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace raysum {

enum class Command : std::uint8_t {
    Viewer,
    Info,
    Convert,
    Project,
    Sinogram,
    Reconstruct,
    Stats,
    Remap,
    Grid,
    Screenshot,
    Movie,
    Bench,
    Doctor
};

struct CommandSpec {
    Command command;
    std::string_view name;     ///< Empty for the viewer.
    std::string_view operands; ///< For the usage line. An optional source stands in brackets.
    std::string_view summary;
};

std::span<const CommandSpec> commandTable();
const CommandSpec& commandSpec(Command command);

/// Whether a command shows or draws the viewer's own views.
constexpr bool showsViews(Command command) {
    return command == Command::Viewer || command == Command::Screenshot || command == Command::Movie;
}

} // namespace raysum
