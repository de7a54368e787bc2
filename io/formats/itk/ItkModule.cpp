#include "io/formats/itk/ItkModule.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/DirectionCosines.h"

#include <QLibrary>

namespace raysum {
namespace {

template <typename Interface>
const Interface* loadFromItkModule(const char* entryPoint, std::string_view neededBy) {
    // Commands without a window have no QCoreApplication to ask.
    const Path program = std::filesystem::read_symlink("/proc/self/exe");
    QLibrary library(QString::fromStdString(program.parent_path().parent_path() / "lib/raysum-itk.so"));
    const auto entry = reinterpret_cast<const Interface* (*)()>(library.resolve(entryPoint));
    if (entry == nullptr) {
        throw Error(formatted("{} needs a part of Raysum that is not installed properly: {}", neededBy,
                              library.errorString().toStdString()));
    }
    return entry();
}

const ItkAdapter& itkAdapterFor(const Path& path) {
    requireOnDisk(path);
    static const auto* const adapter = loadFromItkModule<ItkAdapter>("raysumItkAdapter", "its format");
    return *adapter;
}

} // namespace

std::unique_ptr<ItkImage> openWithItk(ItkFormat format, const Path& path) {
    return itkAdapterFor(path).open(format, path);
}

ItkSliceHeader readSliceHeaderWithItk(ItkFormat format, const Path& path) {
    return itkAdapterFor(path).readSliceHeader(format, path);
}

const ItkMorphology& itkMorphology() {
    static const auto* const morphology = loadFromItkModule<ItkMorphology>("raysumItkMorphology", "--remove-table");
    return *morphology;
}

ImageInfo gridOf(const ItkHeader& stated) {
    return {
        .size = stated.size,
        .spacingMm = {knownSpacing(stated.spacing.x), knownSpacing(stated.spacing.y), knownSpacing(stated.spacing.z)}};
}

} // namespace raysum
