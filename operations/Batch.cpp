#include "operations/Batch.h"

#include "core/Error.h"
#include "core/Format.h"
#include "core/phantoms/Phantoms.h"
#include "io/LoadVolume.h"
#include "io/support/AtomicFile.h"
#include "io/support/FileNames.h"

#include <algorithm>
#include <map>
#include <set>

namespace raysum {
namespace {

/// Whether it names a format, a convention or a compression. Any other dot is a part of the name.
bool isKnownExtension(const std::string& extension) {
    std::vector<std::string> patterns = volumeFilePatterns();
    patterns.insert(patterns.end(), {"*.ome", "*.seg", "*.zarr", "*.raw", "*.gz"});
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return hasExtension(pattern, extension); });
}

bool looksLikeExtension(std::string_view extension) {
    const auto isLetter = [](char each) { return std::isalpha(static_cast<unsigned char>(each)) != 0; };
    return extension.size() > 1 && isLetter(extension[1]);
}

} // namespace

std::string sourceName(const std::string& source) {
    if (isPhantom(source)) {
        std::string name = source.substr(source.find(':') + 1);
        std::ranges::replace(name, ':', '-');
        return name;
    }
    std::error_code error;
    const std::filesystem::path path = std::filesystem::absolute(source, error).lexically_normal();
    std::filesystem::path name = (path.has_filename() ? path : path.parent_path()).filename();
    if (!is_directory(path, error) && looksLikeExtension(name.extension().string())) {
        name = name.stem();
    }
    while (name.has_extension() && isKnownExtension(name.extension())) {
        name = name.stem();
    }
    return name;
}

CommandInvocation withSourceName(CommandInvocation invocation, const OptionList& list, bool isOneOfSeveral) {
    const std::string name = sourceName(invocation.source);
    for (auto& [option, value] : invocation.options) {
        const auto row = std::ranges::find(list.options(), option, &Option::name);
        if (row == list.options().end() || !row->path) {
            continue;
        }
        std::size_t at = value.find(namePlaceholder);
        if (at == std::string::npos && row->output && isOneOfSeveral) {
            throw UsageError(formatted("with several sources, {} needs {} in it to tell their results apart, not '{}'",
                                       row->alias.empty() ? "--" + option : row->alias, namePlaceholder, value));
        }
        for (; at != std::string::npos; at = value.find(namePlaceholder, at + name.size())) {
            value.replace(at, namePlaceholder.size(), name);
        }
    }
    return invocation;
}

void requireSeparateOutputs(std::span<const BatchFiles> batch) {
    std::map<std::filesystem::path, const BatchFiles*> writers;
    std::vector<std::filesystem::path> replaced;
    for (const BatchFiles& each : batch) {
        for (const OutputFile& output : each.files.outputs) {
            const BatchFiles* first = writers.emplace(linkTarget(output.path), &each).first->second;
            if (first != &each) {
                throw UsageError(formatted("{} and {} would both be written to {}; run them one at a time",
                                           first->source, each.source, output.path));
            }
            if (std::error_code missing; std::filesystem::exists(output.path, missing)) {
                replaced.emplace_back(output.path);
            }
        }
    }
    std::set<std::string> checked;
    for (const BatchFiles& each : batch) {
        for (const InputFile& input : each.files.inputs) {
            if (!checked.insert(input.path).second) {
                continue;
            }
            // Also where there is no such file yet, since a result would then be read as an input.
            if (const auto writer = writers.find(linkTarget(input.path)); writer != writers.end()) {
                throw Error(formatted("{} is {}, and would be overwritten by the result of {}; choose another name",
                                      input.path, input.noun == "the source" ? "one of the sources" : input.noun,
                                      writer->second->source));
            }
            if (!replaced.empty()) {
                requireOtherThan(input.path, replaced.front(), formatted("{} {}", input.noun, input.path), replaced);
            }
        }
    }
}

} // namespace raysum
