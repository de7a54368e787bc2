#include "io/formats/itk/ItkModule.h"

#include "core/Error.h"
#include "core/Format.h"
#include "io/support/DirectionCosines.h"

#include <QLibrary>

namespace raysum {
namespace {

const ItkAdapter* loadItkAdapter() {
    // Commands without a window have no QCoreApplication to ask.
    const Path program = std::filesystem::read_symlink("/proc/self/exe");
    QLibrary library(QString::fromStdString(program.parent_path().parent_path() / "lib/raysum-itk.so"));
    const auto entry = reinterpret_cast<decltype(&raysumItkAdapter)>(library.resolve("raysumItkAdapter"));
    if (entry == nullptr) {
        throw Error(formatted("its format needs a part of Raysum that is not installed properly: {}",
                              library.errorString().toStdString()));
    }
    return entry();
}

const ItkAdapter& itkAdapterFor(const Path& path) {
    requireOnDisk(path);
    static const ItkAdapter* const adapter = loadItkAdapter();
    return *adapter;
}

} // namespace

std::unique_ptr<ItkImage> openWithItk(ItkFormat format, const Path& path) {
    return itkAdapterFor(path).open(format, path);
}

ItkSliceHeader readSliceHeaderWithItk(ItkFormat format, const Path& path) {
    return itkAdapterFor(path).readSliceHeader(format, path);
}

ImageInfo gridOf(const ItkHeader& stated) {
    return {
        .size = stated.size,
        .spacingMm = {knownSpacing(stated.spacing.x), knownSpacing(stated.spacing.y), knownSpacing(stated.spacing.z)}};
}

} // namespace raysum
