#include "operations/settings/CommandLineWriter.h"

#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "operations/settings/OptionList.h"

#include <QByteArrayView>

#include <filesystem>

namespace raysum {
namespace {

std::string shellWord(const std::string& word) {
    constexpr std::string_view harmless = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:,+@%-";
    if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos) {
        return word;
    }
    std::string quoted = "'";
    const bool isUtf8 = QByteArrayView(word).isValidUtf8();
    for (const char letter : word) {
        if (const int byte = static_cast<unsigned char>(letter); byte >= 0x80 && !isUtf8) {
            quoted += formatted(R"sh('"$(printf '\{:o}')"')sh", byte); // The line is kept as Unicode text.
        } else {
            quoted += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
        }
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

/// Passes the source, the inputs and perhaps the output through `change`.
std::string lineOf(CommandInvocation invocation, bool changesOutput,
                   const std::function<std::string(const std::string&)>& change) {
    const auto path = [&](const std::string& text) { return isPhantom(text) ? text : change(text); };
    const std::string_view command = commandSpec(invocation.command).name;
    std::string line =
        "raysum " + std::string(command) + (command.empty() ? "" : " ") + shellWord(path(invocation.source));
    for (auto& [name, value] : invocation.options) {
        if (std::ranges::count(invocation.inputOptions, name) > 0 || (changesOutput && name == "output")) {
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
    return lineOf(std::move(invocation), false, [](const std::string& path) { return absolutePath(path).string(); });
}

std::string sharedCommandText(CommandInvocation invocation) {
    return lineOf(std::move(invocation), true, nameOnly);
}

} // namespace raysum
