#include "operations/OutputPath.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/ImageWriter.h"
#include "io/formats/tiff/SliceWriter.h"
#include "io/media/MovieWriter.h"
#include "io/support/AtomicFile.h"
#include "io/support/FileNames.h"
#include "operations/settings/OptionParser.h"

#include <QFile>

#include <algorithm>
#include <filesystem>

namespace raysum {
namespace {

bool isNamedAsItsFormat(const std::string& path, const OutputFile& output) {
    return std::ranges::any_of(output.extensions, [&](const auto& each) { return hasExtension(path, each); });
}

bool isFolderOfFrames(const OutputFile& output) {
    return output.mayBeFrames && !isNamedAsItsFormat(output.path, output);
}

bool takesValues(const OutputFile& output) {
    return std::ranges::count(output.extensions, valueFileExtensions().front()) > 0;
}

bool isFolderOfSlices(const OutputFile& output) {
    return namesSliceFolder(output.path) && takesValues(output);
}

void requireKnownExtension(const OutputFile& output) {
    const bool mayBeAnyName = output.option.empty() || !output.signature.empty() || isFolderOfSlices(output) ||
                              (output.mayBeFrames && !std::filesystem::path(output.path).has_extension());
    if (!mayBeAnyName && !isNamedAsItsFormat(output.path, output)) {
        throw UsageError(formatted("{} takes a name that ends in {}{}, not '{}'", output.option,
                                   listOfAlternatives(output.extensions),
                                   takesValues(output) ? ", or in / for a folder of TIFF slices" : "", output.path));
    }
}

std::vector<std::filesystem::path> filesReplacedWithin(const OutputFile& output) {
    std::vector<std::filesystem::path> files;
    if (isFolderOfFrames(output) || isFolderOfSlices(output)) {
        const std::filesystem::path folder = linkTarget(output.path);
        for (const QString& name :
             output.mayBeFrames ? movieFramesIn(QString::fromStdString(folder)) : writtenSlicesIn(output.path)) {
            files.push_back(folder / name.toStdString());
        }
    }
    return files;
}

void requireWrittenOnce(const OutputFile& output, std::span<const OutputFile> others) {
    std::error_code missing;
    if (std::filesystem::equivalent(output.path, "/dev/stdout", missing)) {
        throw UsageError(formatted("{} is the standard output too; choose another name", output.path));
    }
    for (const OutputFile& other : others) {
        if (linkTarget(other.path) == linkTarget(output.path) ||
            std::filesystem::equivalent(other.path, output.path, missing)) {
            throw UsageError(formatted("{} and {} both name {}, and one would overwrite the other", other.option,
                                       output.option, output.path));
        }
    }
}

/// The last extension, in its short spelling.
QString formatNamedBy(const std::filesystem::path& path) {
    return QString::fromStdString(path.extension())
        .toLower()
        .replace("tiff", "tif")
        .replace("jpeg", "jpg")
        .replace("hdf5", "h5");
}

/// A link may lead to a file with another extension than its own.
void requireNoOtherFormat(const OutputFile& output) {
    const std::filesystem::path target = linkTarget(output.path);
    if (std::error_code missing; file_size(target, missing) == 0 || missing) {
        return;
    }
    QFile file(target);
    const QByteArray signature = QByteArray::fromStdString(output.signature);
    const bool isOwnFormat = signature.isEmpty()
                                 ? formatNamedBy(target) == formatNamedBy(output.path)
                                 : isNamedAsItsFormat(target, output) ||
                                       (file.open(QIODevice::ReadOnly) && file.read(signature.size()) == signature);
    if (!isOwnFormat) {
        const std::string format =
            signature.isEmpty() ? formatNamedBy(output.path).toStdString() : output.extensions[0];
        throw UsageError(formatted("{} would overwrite {}, which is not named as a {} file; choose another name",
                                   output.option.empty() ? output.path : output.option + ' ' + output.path,
                                   target.string(), format));
    }
}

} // namespace

bool hasExtension(const std::string& path, const std::string& extension) {
    return QString::fromStdString(path).endsWith(QString::fromStdString(extension), Qt::CaseInsensitive);
}

std::vector<std::string> valueOrPictureExtensions() {
    std::vector<std::string> extensions = valueFileExtensions();
    extensions.emplace_back(".png");
    return extensions;
}

void requireSafeOutputs(const FileUse& files) {
    for (std::size_t index = 0; index < files.outputs.size(); ++index) {
        const OutputFile& output = files.outputs[index];
        requireUtf8Name(output.path);
        requireKnownExtension(output);
        const std::vector<std::filesystem::path> replaced = filesReplacedWithin(output);
        for (const InputFile& input : files.inputs) {
            if (isFolderOfSlices(output)) {
                requireOutside(input.path, output.path, input.noun);
            }
            requireOtherThan(input.path, output.path, input.noun, replaced);
        }
        requireWrittenOnce(output, std::span(files.outputs).first(index));
        if (isFolderOfSlices(output)) {
            const StagedFolder trial(output.path);
        } else if (!isFolderOfFrames(output)) {
            requireWritable(output.path);
            requireNoOtherFormat(output);
            requireRoom(output.path, 1);
        }
    }
}

} // namespace raysum
