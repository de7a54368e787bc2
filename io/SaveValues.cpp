#include "io/SaveValues.h"

#include "core/Error.h"
#include "core/Formatted.h"
#include "io/AtomicFile.h"
#include "io/formats/Npy.h"
#include "io/formats/tiff/Writer.h"

#include <QStringList>

#include <array>

namespace raysum {
namespace {

struct ValueFormat {
    const char* extension;
    void (*write)(QIODevice& file, const Array& values, const ArraySpacingMm& spacingMm);
};

constexpr std::array valueFormats{ValueFormat{".npy", writeNpy}, ValueFormat{".tif", writeTiff},
                                  ValueFormat{".tiff", writeTiff}};

} // namespace

std::vector<std::string> valueFileExtensions() {
    std::vector<std::string> extensions;
    extensions.reserve(valueFormats.size());
    for (const ValueFormat& format : valueFormats) {
        extensions.emplace_back(format.extension);
    }
    return extensions;
}

void saveValues(const std::string& path, const Array& values, const ArraySpacingMm& spacingMm) {
    QStringList offered;
    for (const ValueFormat& format : valueFormats) {
        if (QString::fromStdString(path).endsWith(format.extension, Qt::CaseInsensitive)) {
            writeAtomically(path, [&](QIODevice& file) { format.write(file, values, spacingMm); });
            return;
        }
        offered << format.extension;
    }
    throw UsageError(formatted("cannot write {}: values are saved as {}", path, offered.join(", ").toStdString()));
}

} // namespace raysum
