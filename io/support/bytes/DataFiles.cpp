#include "io/support/bytes/DataFiles.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/MessageText.h"

#include <QRegularExpression>

namespace raysum {
namespace {

DataFile dataFileBeside(const Path& header, const QString& name) {
    const std::optional<Path> path = findBeside(header, name);
    if (!path) {
        throw Error(formatted("its data file {} is missing", quoted(name)));
    }
    return {.path = *path, .detached = true};
}

} // namespace

std::vector<DataFile> dataFilesBeside(const Path& header, const QStringList& names) {
    std::vector<DataFile> files;
    for (const QString& name : names) {
        files.push_back(dataFileBeside(header, name));
    }
    return files;
}

std::vector<DataFile> dataFilesNamedBy(const Path& header, const QString& text, std::int64_t defaultCount) {
    constexpr std::int64_t mostFiles = 1'000'000;
    static const QRegularExpression pattern(
        R"(^(?<before>[^%]*)%(?<pad>0|\.|0\.)?(?<width>\d{0,2})[diu](?<after>[^%]*?))"
        R"((?:\s+(?<first>-?\d{1,9})\s+(?<last>-?\d{1,9})(?:\s+(?<step>-?\d{1,9})(?:\s+\d)?)?)?$)");
    const QRegularExpressionMatch match = pattern.match(text);
    if (!match.hasMatch()) {
        return {dataFileBeside(header, text)};
    }
    const auto numberOr = [&](const char* name, std::int64_t fallback) -> std::int64_t {
        return match.hasCaptured(name) ? match.captured(name).toLongLong() : fallback;
    };
    const std::int64_t first = numberOr("first", 1);
    const std::int64_t step = numberOr("step", 1);
    const std::int64_t count = step == 0 ? 0 : (numberOr("last", defaultCount) - first) / step + 1;
    if (count < 1 || count > mostFiles) {
        throw Error(formatted("its header numbers the data files in an impossible way: {}", quoted(text)));
    }
    const QChar pad = match.hasCaptured("pad") ? '0' : ' ';
    // Each is looked for at once, since a million long names would fill the memory.
    std::vector<DataFile> files;
    for (std::int64_t index = 0; index < count; ++index) {
        const QString number = QString("%1").arg(first + index * step, match.captured("width").toInt(), 10, pad);
        files.push_back(dataFileBeside(header, match.captured("before") + number + match.captured("after")));
    }
    return files;
}

} // namespace raysum
