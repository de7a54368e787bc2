#include "app/commands/Output.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/AtomicFile.h"
#include "operations/settings/OptionParser.h"

#include <algorithm>

namespace raysum {

bool hasExtension(const std::string& path, const std::string& extension) {
    return QString::fromStdString(path).endsWith(QString::fromStdString(extension), Qt::CaseInsensitive);
}

void requireOutput(const Options& options, const std::vector<std::string>& extensions) {
    if (std::ranges::none_of(extensions, [&](const auto& each) { return hasExtension(options.output, each); })) {
        throw UsageError(
            formatted("-o takes a name that ends in {}, not '{}'", listOfAlternatives(extensions), options.output));
    }
    requireSafeToWrite(options, options.output);
}

void requireSafeToWrite(const Options& options, const std::string& path) {
    requireOtherThan(options.source.path, path);
    if (!options.maskPath.empty()) {
        requireOtherThan(options.maskPath, path);
    }
    requireWritable(path);
}

QJsonArray jsonShape(const Shape& shape) {
    QJsonArray array;
    for (const std::int64_t count : shape) {
        array.append(static_cast<qint64>(count));
    }
    return array;
}

QJsonArray jsonStrings(const std::vector<std::string>& strings) {
    QJsonArray array;
    for (const std::string& string : strings) {
        array.append(QString::fromStdString(string));
    }
    return array;
}

} // namespace raysum
