#include "operations/settings/CommandLineWriter.h"

#include "core/phantoms/Phantoms.h"
#include "operations/settings/OptionList.h"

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

/// Passes the source, and the values of those options, through `change`.
std::string lineOf(CommandInvocation invocation, std::initializer_list<std::string_view> pathOptions,
                   const std::function<std::string(const std::string&)>& change) {
    const auto path = [&](const std::string& text) { return isPhantom(text) ? text : change(text); };
    const std::string_view command = commandSpec(invocation.command).name;
    std::string line =
        "raysum " + std::string(command) + (command.empty() ? "" : " ") + shellWord(path(invocation.source));
    for (auto& [name, value] : invocation.options) {
        if (std::ranges::count(pathOptions, name) > 0) {
            value = path(value);
        }
        if (name != "json") {
            line += (name == "output" ? " -o" : " --" + name) + (value.empty() ? "" : " " + shellWord(value));
        }
    }
    return line;
}

} // namespace

std::string commandText(CommandInvocation invocation) {
    return lineOf(std::move(invocation), {"mask"}, [](const std::string& path) { return absolutePath(path).string(); });
}

std::string sharedCommandText(CommandInvocation invocation) {
    return lineOf(std::move(invocation), {"mask", "output"}, nameOnly);
}

} // namespace raysum
