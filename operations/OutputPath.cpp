#include "operations/OutputPath.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/ImageWriter.h"
#include "io/media/MovieWriter.h"
#include "io/support/AtomicFile.h"
#include "operations/settings/OptionParser.h"

#include <QDir>

#include <algorithm>
#include <filesystem>

namespace raysum {

bool hasExtension(const std::string& path, const std::string& extension) {
    return QString::fromStdString(path).endsWith(QString::fromStdString(extension), Qt::CaseInsensitive);
}

std::vector<std::string> valueOrPictureExtensions() {
    std::vector<std::string> extensions = valueFileExtensions();
    extensions.emplace_back(".png");
    return extensions;
}

void requireSafeToWrite(const std::string& path, const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
        if (!input.empty()) {
            requireOtherThan(input, path);
        }
    }
    requireWritable(path);
}

void requireNoInputAmongFrames(const std::string& folder, const std::vector<std::string>& inputs) {
    const QDir frames(QString::fromStdString(folder));
    const QStringList names = movieFramesIn(frames.path());
    for (const QString& name : names) {
        const std::string frame = frames.filePath(name).toStdString();
        for (const std::string& input : inputs) {
            // Asking whether a frame is a slice of an input opens that input, so the first frame stands for all.
            std::error_code missing;
            if (!input.empty() && (name == names.front() || std::filesystem::equivalent(input, frame, missing))) {
                requireOtherThan(input, frame);
            }
        }
    }
}

void requireOutput(const std::string& path, const std::vector<std::string>& extensions,
                   const std::vector<std::string>& inputs) {
    if (std::ranges::none_of(extensions, [&](const auto& each) { return hasExtension(path, each); })) {
        throw UsageError(formatted("-o takes a name that ends in {}, not '{}'", listOfAlternatives(extensions), path));
    }
    requireSafeToWrite(path, inputs);
}

} // namespace raysum
